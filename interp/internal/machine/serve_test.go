//go:build linux

package machine_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/interp/internal/callers"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// A pooled thread that stayed tied would keep its caller locked to a thread of the system, and not lock the next.
func TestEveryCallFromGoUntiesItsThread(t *testing.T) {
	vm, _, method := bootSites(t)
	all, tied := method("Sites", "all", "()I"), false
	stub := machine.NewStub(all, func(thread *machine.Thread, _ machine.Args) (heap.Value, error) {
		tied = true
		thread.Tie(func(bool) { tied = false })
		return heap.Int(1), nil
	})
	vm.Decorate(map[*heap.Method]machine.Decorator{all: func(*machine.Thread, *heap.Code) (*heap.Code, error) { return stub, nil }})

	pool := callers.NewPool(vm)
	for call := range 3 { // the first makes the thread, and the others take the short way
		v, err := pool.CallMethod(context.Background(), all, nil, func(_ *machine.Thread, err error) error { return err })
		require.NoError(t, err)
		require.EqualValues(t, 1, v.Int())
		require.False(t, tied, "call %d", call)
	}
}
