package classfile_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gojvm/gojvm/classfile"
)

// FuzzParse asks that whatever parses can be read and written back, and that
// the two ways to check a class agree.
func FuzzParse(f *testing.F) {
	for _, b := range []*Builder{newClass(Java1), everything(Java4), everything(Java17), everyInstruction(), everyAnnotation(), moduleInfo()} {
		f.Add(write(f, b))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		opts := CheckOptions{Release: 17 + 8*(len(data)%2)}
		_, checkErr := ParseChecked(data, opts)
		if e, ok := errors.AsType[*FormatError](checkErr); ok {
			require.True(t, 0 <= e.Offset && e.Offset <= len(data), "offset %d", e.Offset)
		}
		c, err := Parse(data)
		if err != nil {
			require.Error(t, checkErr)
			return
		}
		require.Equal(t, checkErr, c.Check(opts))
		require.Equal(t, data, write(t, c.Edit()))

		_ = readAll(c) // malformed attributes are expected
		for i := -1; i <= c.Pool.Len(); i++ {
			p := c.Pool
			_ = []any{p.String(i), p.ClassName(i), p.Long(i), p.Float(i), p.MemberRef(i), p.MethodHandle(i), p.Dynamic(i)}
		}
		edited := c.Edit()
		edited.SetSourceFile("Fuzz.java")
		if data, err := edited.Bytes(); err == nil {
			c, err := Parse(data)
			require.NoError(t, err)
			// A wild index may come to point at an added constant, and so rename an attribute.
			if checkErr == nil {
				require.Equal(t, "Fuzz.java", c.SourceFile())
			}
		}
	})
}

func FuzzText(f *testing.F) {
	for _, s := range []string{"(J[La/B;)V", "<T:La;:Lb<-TT;*>.C;>([TT;)V^TE;", "a\xc0\x80\xed\xa0\xbd\xed\xb8\x80"} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		if d, err := ParseMethodDescriptor(s); err == nil {
			assert.Equal(t, s, d.String())
			assert.Equal(t, ParamSlots(s), d.Slots())
		}
		if typ, err := ParseFieldSignature(s); err == nil {
			assert.NotEmpty(t, typ.String())
		}
		_, classErr := ParseClassSignature(s)
		_, methodErr := ParseMethodSignature(s)
		assert.False(t, classErr == nil && methodErr == nil)
		_ = Type(s).String()
		units := DecodeUTF16(s)
		assert.Equal(t, units, DecodeUTF16(EncodeUTF16(units)))
	})
}
