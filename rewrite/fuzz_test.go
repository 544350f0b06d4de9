package rewrite_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	cf "github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/internal/test/verifytest"
	"github.com/gojvm/gojvm/rewrite"
	"github.com/gojvm/gojvm/verifier"
)

// FuzzRewrite checks that what verified before a rewrite which changes nothing verifies after it, and that no class causes a panic.
func FuzzRewrite(f *testing.F) {
	base := javaBase(f)
	for _, name := range []string{"java/util/StringJoiner", "java/util/Base64$DecInputStream", "java/io/FilterOutputStream", "java/util/function/Predicate"} {
		data, err := base.ReadFile(name + ".class")
		require.NoError(f, err)
		f.Add(data)
	}
	f.Add(verifytest.Class{Code: "jsr sub, return, sub: astore 1, iconst_0, tableswitch end end, end: ret 1"}.Assemble(f, cf.Java5))
	f.Add(either("[Ljava/lang/Long;", "[[I", "aload 3, arraylength, pop, return").Assemble(f, cf.Java6))

	verify, opts := newVerifier(f), rewrite.Options{Hierarchy: rewrite.NewHierarchy(base.ReadFile)}
	swap := rewrite.NewRemapper(rewrite.Renames{
		Packages: map[string]string{"java/util": "x"}, Strings: true, Hierarchy: opts.Hierarchy,
		Members: map[rewrite.Member]string{{Class: "java/io/Closeable", Name: "close", Descriptor: "()V"}: "shut"},
	})
	f.Fuzz(func(t *testing.T, data []byte) {
		class, err := cf.Parse(data)
		if err != nil {
			return
		}
		if renamed, err := swap.Remap(class); err == nil {
			_, err = cf.Parse(renamed)
			require.True(t, err == nil || verify(data) != nil, err)
		}
		same, err := rewrite.Write(class.Edit(), opts)
		require.NoError(t, err)
		require.Equal(t, data, same)

		b := class.Edit()
		for _, m := range b.Methods {
			if m.Code != nil {
				m.Code.AtEntry() // so that it is laid out and computed anew
			}
		}
		rewritten, err := rewrite.Write(b, opts)
		if _, lacking := errors.AsType[*verifier.MissingClassError](err); lacking || verify(data) != nil {
			return
		}
		require.NoError(t, err)
		require.NoError(t, verify(rewritten))
	})
}
