//go:build linux

package machine_test

import (
	"bytes"
	"runtime"
	"slices"
	"testing"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/ir"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/loader"
)

func TestUndoingARedefinitionLeavesNoTrace(t *testing.T) {
	vm, main, method := bootSites(t)
	all, sqrt := method("Sites", "all", "()I"), method("java/lang/Math", "sqrt", "(D)D")
	sum := func() int32 {
		result, err := main.Call(all)
		require.NoError(t, err)
		return result.Int()
	}
	redefine := func(c *heap.Class, data []byte) {
		r, err := c.Def.Redefine(main.Context, data, nil)
		require.NoError(t, err)
		vm.Redefine([]loader.Redefinition{r})
	}
	original := sqrt.Class.Def.Basis()
	identity := bytes.Clone(original)
	code, _ := sqrt.Def.Member().Code()
	clear(identity[code.Offset+1 : code.Offset+4]) // the call of StrictMath.sqrt becomes nops
	require.EqualValues(t, classfile.OpInvokestatic, code.Bytecode[1])

	require.EqualValues(t, 12, sum())
	before := operationsOf(all)
	require.Contains(t, before, ir.Sqrt)

	var pools []weak.Pointer[loader.Pool]
	decorated := 0
	for round := range 20 {
		if round == 10 { // a decorator outlasts redefinitions, and is given each body
			vm.Decorate(map[*heap.Method]machine.Decorator{sqrt: func(_ *machine.Thread, plain *heap.Code) (*heap.Code, error) {
				decorated++
				return plain, nil
			}})
		}
		redefine(sqrt.Class, identity)
		assert.EqualValues(t, 14, sum())
		assert.Contains(t, operationsOf(all), ir.CallIntrinsic, "Math.pow has not changed")
		redefine(all.Class, all.Class.Def.Basis())
		assert.EqualValues(t, 14, sum())
		pools = append(pools, weak.Make(sqrt.Class.Def.Pool()), weak.Make(all.Class.Def.Pool()))
		redefine(sqrt.Class, original)
		redefine(all.Class, all.Class.Def.Basis())
		assert.EqualValues(t, 12, sum())
	}
	assert.Equal(t, 20, decorated)
	vm.Decorate(map[*heap.Method]machine.Decorator{sqrt: nil})
	assert.Equal(t, before, operationsOf(all))

	redefine(sqrt.Class, identity)
	redefine(sqrt.Class, original)
	assert.Equal(t, before, operationsOf(all))

	main.Collect()
	runtime.GC()
	assert.Empty(t, slices.DeleteFunc(pools, func(p weak.Pointer[loader.Pool]) bool { return p.Value() == nil }))
}
