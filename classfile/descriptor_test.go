package classfile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/gojvm/gojvm/classfile"
)

func TestType(t *testing.T) {
	array := Type("[[La/B;")
	assert.Equal(t, "a.B[][]", array.String())
	assert.Equal(t, 2, array.Dimensions())
	assert.Equal(t, "a/B", array.Elem().Elem().ClassName())
	assert.Equal(t, array, TypeOfClass(array.ClassName()))
	assert.Equal(t, Type("La/B;"), TypeOfClass("a/B"))
	assert.Equal(t, 6, ParamSlots("(D[DJZ)J"))
}

func TestMalformedDescriptors(t *testing.T) {
	for _, s := range []string{"", "V", "[", "[V", "II", "L;", "La", "La.b;", "L/a;", "La//b;", "La/;", strings.Repeat("[", 256) + "I"} {
		_, err := ParseType(s)
		assert.Error(t, err, s)
	}
	for _, s := range []string{"", "(", "()", ")V", "I)V", "(V)V", "()VV", "()[V", "(L;)V", "(I"} {
		_, err := ParseMethodDescriptor(s)
		assert.Error(t, err, s)
	}
}

func TestSignatures(t *testing.T) {
	field, err := ParseFieldSignature("[La/Outer<TT;*>.Inner<-[I+Lb/C;>;")
	require.NoError(t, err)
	assert.Equal(t, "a.Outer<T, ?>.Inner<? super int[], ? extends b.C>[]", field.String())
	assert.Equal(t, "a/Outer", field.Elem.Outer.Name)

	class, err := ParseClassSignature("<L:Ljava/lang/Object;T::La;:Lb;U:TT;>Ls<TL;>;Li;Lj;")
	require.NoError(t, err)
	assert.Equal(t, "{[L T extends a & b U extends T] s<L> [i j]}", fmt.Sprint(class))

	method, err := ParseMethodSignature("<E:La;>(JTE;)V^TE;^Lb;")
	require.NoError(t, err)
	assert.Equal(t, "{[E extends a] [long E] void [E b]}", fmt.Sprint(method))
}

func TestMalformedSignatures(t *testing.T) {
	for signature, want := range map[string]string{
		"":                                     "expected L at offset 0",
		"La<>;":                                "expected L at offset 3",
		"La<I>;":                               "expected L at offset 3",
		"La/;":                                 "expected a name and what ends it at offset 3",
		"TT;I":                                 "expected the end at offset 3",
		strings.Repeat("La<", 20000):           "nested more than 512 deep",
		"La" + strings.Repeat(".b", 600) + ";": "nested more than 512 deep",
	} {
		_, err := ParseFieldSignature(signature)
		assert.ErrorContains(t, err, want)
	}
}

func TestIsASCII(t *testing.T) {
	for n := range 26 {
		s := strings.Repeat("\x01\x7f", n)[:n]
		assert.True(t, IsASCII(s))
		for i := range n {
			assert.False(t, IsASCII(s[:i]+"\x00"+s[i+1:]))
			assert.False(t, IsASCII(s[:i]+"\x80"+s[i+1:]))
		}
	}
}
