package loader_test

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	cf "github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/loader"
)

func TestCyclicDelegationFromManyGoroutines(t *testing.T) {
	const ringSize, classes = 4, 120
	var definitions atomic.Int32
	s := newSystem(t, loader.Options{Hooks: loader.Hooks{Defined: func(_ context.Context, c *loader.Class) {
		if c.Name() != object {
			definitions.Add(1)
		}
	}}})
	// Each loader asks the next before itself, and each class extends one of the previous loader's.
	ring := make([]*loader.Loader, ringSize)
	for i := range ring {
		var own []spec
		for n := i; n < classes; n += ringSize {
			super := fmt.Sprint("C", n-1)
			if n%10 == 0 {
				super = object
			}
			own = append(own, class(public, fmt.Sprint("C", n), super).method(public, "m", "(LC0;)Ljava/lang/Object;"))
		}
		path := pathOf("ring", own...)
		ring[i] = s.NewLoader(fmt.Sprint(i), nil, loader.PolicyFunc(func(q *loader.Query) {
			_ = q.Loaded() || q.Delegate(s.Bootstrap(), "") || q.Delegate(ring[(i+1)%ringSize], "") || q.Find(path, "")
		}))
	}
	var seen [classes]atomic.Pointer[loader.Class]
	var wg sync.WaitGroup
	for g := range 32 {
		wg.Go(func() {
			l := ring[g%ringSize]
			for i := range classes {
				n := (classes - 1 - i + g/8*30) % classes
				if c, err := l.Load(t.Context(), fmt.Sprint("C", n)); assert.NoError(t, err) {
					seen[n].CompareAndSwap(nil, c)
					assert.Same(t, seen[n].Load(), c)
					assert.Same(t, ring[n%ringSize], c.Loader())
					assert.NoError(t, c.Link(t.Context()))
				}
			}
			_, err := l.Load(t.Context(), "Absent")
			assert.ErrorIs(t, err, loader.ErrNotFound)
		})
	}
	wg.Wait()
	assert.EqualValues(t, classes, definitions.Load())
}

func TestRacingDefinitionsDoNotWaitAndShareTheWinner(t *testing.T) {
	var inside, done sync.WaitGroup
	inside.Add(2)
	l := newSystem(t, loader.Options{}).NewLoader("l", nil, loader.Transforming(loader.ParentFirst(pathOf("l", plain("A"))),
		func(_ string, data []byte) ([]byte, error) {
			inside.Done()
			inside.Wait()
			return data, nil
		}))
	var got [2]*loader.Class
	for i := range got {
		done.Go(func() { got[i], _ = l.Load(t.Context(), "A") })
	}
	done.Wait()
	require.NotNil(t, got[0])
	assert.Same(t, got[0], got[1])
}

func TestNothingKeepsADroppedLoaderAlive(t *testing.T) {
	const takesToken = "(LToken;)Ljava/lang/Object;"
	s := newSystem(t, loader.Options{})
	parent := s.NewLoader("parent", nil, loader.ParentFirst(pathOf("parent", plain("Token"), plain("Service").method(public, "m", takesToken))))
	base := load(t, parent, object).Module()
	dropped := func() weak.Pointer[loader.Loader] {
		child := s.NewLoader("child", parent, loader.ChildFirst(pathOf("child", plain("Token"), class(public, "Sub", "Service").method(public, "m", takesToken))))
		require.NoError(t, load(t, child, "Sub").Link(t.Context()))
		load(t, child, "[LToken;")
		base.AddReads(child.UnnamedModule())
		require.NoError(t, base.AddExports("jdk/internal/misc", child.UnnamedModule()))
		_, err := parent.Load(t.Context(), "Token")
		requireKind(t, loader.LinkageError, err)
		return weak.Make(child)
	}()
	runtime.GC()
	assert.Nil(t, dropped.Value())
	assert.Len(t, slices.Collect(s.Loaders()), 4)
	load(t, parent, "Token") // the constraint went with the child
}

func TestHiddenClassesAreCollectedUnlessStrong(t *testing.T) {
	s := newSystem(t, loader.Options{})
	for _, strong := range []bool{false, true} {
		c, err := s.App().Define(t.Context(), "", class(cf.AccFinal, "A", object).bytes(), loader.DefineOptions{Hidden: true, Strong: strong})
		require.NoError(t, err)
		pointer := weak.Make(c)
		runtime.GC()
		assert.Equal(t, strong, pointer.Value() != nil)
	}
	runtime.KeepAlive(s)
}
