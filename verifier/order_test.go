package verifier_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/internal/test/testjdk"
)

// Each method needs an interface of its own, so the classes that are asked for show the order.
// One name is new to HotSpot, and one is from its class-data archive: the order of two such would be chance.
func TestMethodsAreVerifiedInHotSpotsOrder(t *testing.T) {
	const most = 16
	library := testjdk.Files{}
	for i := range most {
		name := fmt.Sprint("p/I", i)
		data, err := classfile.NewBuilder(classfile.Java8, classfile.AccPublic|classfile.AccInterface|classfile.AccAbstract, name, "java/lang/Object").Bytes()
		require.NoError(t, err)
		library[name+".class"] = string(data)
	}
	r := rand.New(rand.NewPCG(*seed, 0))
	var classes [][]byte
	for range 100 * *scale {
		b := classfile.NewBuilder(classfile.Java8, classfile.AccPublic, "T", "java/lang/Object")
		for i := range 1 + r.IntN(most) {
			name := pick(r, "finalize", "equals", "toString", "hashCode", "clone", "flatMap", "flatMap", "unheardOf", "unheardOf")
			b.AddMethod(0, name, fmt.Sprintf("()Lp/I%d;", i)).NewCode(1, 1).Op(classfile.OpAload0).Op(classfile.OpAreturn)
		}
		data, err := b.Bytes()
		require.NoError(t, err)
		classes = append(classes, data)
	}
	forEachJDK(t, func(t *testing.T, jdk testjdk.JDK) {
		k := newLinker(t, jdk, library)
		for i, theirs := range k.hotSpots(t, classes) {
			ours, _ := k.ours(t, classes[i])
			require.Equal(t, theirs, ours, "class %d", i)
		}
	})
}
