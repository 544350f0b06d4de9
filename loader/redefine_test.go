package loader_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	cf "github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/loader"
)

const givesObject = "()Ljava/lang/Object;"

func TestRedefineKeepsMembersAndReplacesThePool(t *testing.T) {
	first := plain("A").method(public, "a", givesObject).method(public, "b", givesObject)
	c := load(t, newSystem(t, loader.Options{}).NewLoader("l", nil, loader.ParentFirst(pathOf("l", first))), "A")
	a, oldPool := c.DeclaredMethod("a", givesObject), c.Pool()

	second := plain("A").method(public, "b", givesObject).with(func(b *cf.Builder) { b.AddMethod(public|cf.AccNative, "a", givesObject) }).bytes()
	r, err := c.Redefine(t.Context(), second, nil)
	require.NoError(t, err)
	assert.Same(t, oldPool, c.Pool())
	r.Commit()

	assert.Same(t, a, c.DeclaredMethod("a", givesObject))
	assert.Same(t, c.File().Method("a", givesObject), a.Member())
	assert.True(t, a.Flags().Has(cf.AccNative))
	assert.Same(t, oldPool.File().Method("a", givesObject), oldPool.Declaration(a))
	assert.Equal(t, second, c.Basis())

	_, err = c.Redefine(t.Context(), plain("A").method(public, "b", givesObject).bytes(), nil)
	assert.Contains(t, requireKind(t, loader.UnsupportedOperationException, err).Message, "delete a method")
	assert.NotErrorIs(t, err, loader.ErrLinkage)
	_, err = c.ArrayOf().Redefine(t.Context(), second, nil)
	requireKind(t, loader.UnsupportedOperationException, err)
}

func TestBasisIsWhatTheLastHookWasGiven(t *testing.T) {
	lasting, undoable := plain("A").field(public, "x", "I").bytes(), plain("A").field(public, "y", "I").bytes()
	giving := func(data []byte) func(context.Context, *loader.Loader, string, []byte, loader.DefineOptions) ([]byte, error) {
		return func(_ context.Context, _ *loader.Loader, name string, _ []byte, _ loader.DefineOptions) ([]byte, error) {
			if name != "A" {
				return nil, nil
			}
			return data, nil
		}
	}
	s := newSystem(t, loader.Options{Hooks: loader.Hooks{Transform: giving(lasting), Retransform: giving(undoable)}})
	c := load(t, s.NewLoader("l", nil, loader.ParentFirst(pathOf("l", plain("A")))), "A")
	assert.Equal(t, undoable, c.File().Bytes())
	assert.Equal(t, lasting, c.Basis())
}
