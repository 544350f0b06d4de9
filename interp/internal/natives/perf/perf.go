// Package perf has the natives of jdk.internal.perf.Perf. The library keeps its
// counters in them, but no tool outside can read those.
package perf

import (
	"encoding/binary"
	"sync"
	"time"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// Register adds the package's natives.
func Register(r *machine.Registry) { r.Class("jdk/internal/perf/Perf", bind) }

func bind(b *machine.Bindings) {
	var counters sync.Map // by name; it keeps their memory alive
	create := func(t *machine.Thread, name *heap.Object, content []byte) (heap.Value, error) {
		if name == nil {
			return machine.Void(t.ThrowNull())
		}
		memory, exists := counters.LoadOrStore(b.VM.GoString(name), content)
		if exists {
			return machine.Void(t.Throw(machine.IllegalArgumentException, "PerfLong name already exists"))
		}
		return machine.Result(t.NewDirectBuffer(memory.([]byte)))
	}
	b.Native("createLong", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		return create(t, a.Ref(1), binary.NativeEndian.AppendUint64(nil, uint64(a.Long(4))))
	})
	b.Native("createByteArray", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		if a.Ref(4) == nil {
			return machine.Void(t.ThrowNull())
		}
		content := make([]byte, max(a.Int(5), 0))
		copy(content, a.Ref(4).Bytes())
		return create(t, a.Ref(1), content)
	})
	b.Native("attach attach0", func(t *machine.Thread, _ machine.Args) (heap.Value, error) {
		return machine.Void(t.Throw(machine.IllegalArgumentException, "gojvm shares no performance counters"))
	})
	b.Nothing("registerNatives detach")
	b.Constant("highResFrequency", heap.Long(time.Second))
	b.Leaf("highResCounter", func(*machine.Thread, machine.Args) heap.Value { return heap.Long(time.Since(b.VM.Started)) })
}
