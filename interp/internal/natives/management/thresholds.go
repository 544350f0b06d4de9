//go:build linux

package management

import (
	"sync/atomic"
	"time"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// Go tells of no allocation and no collection, so thresholds are polled, once a program has set one.
const thresholdInterval = 100 * time.Millisecond

// A threshold is a limit on a pool, and the sun.management.Sensor that is told when it is reached.
type threshold struct {
	bytes  atomic.Int64 // 0 for none
	sensor atomic.Pointer[heap.Object]
	on     bool
}

func bindThresholds(b *machine.Bindings) {
	vm, m := b.VM, machine.Shared[memory](b.VM)
	bind := func(setSensor, setBytes string, of func(*pool) *threshold) {
		chosen := func(a machine.Args) *threshold { return of(poolOf(vm, b.Field("isHeap").Get(a.Ref(0)).Bool())) }
		b.Native(setSensor, func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
			chosen(a).sensor.Store(a.Ref(1))
			m.polling.Do(func() { go m.pollThresholds(vm) })
			return heap.Value{}, nil
		})
		b.Native(setBytes, func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
			chosen(a).bytes.Store(a.Long(2))
			return heap.Value{}, nil
		})
	}
	bind("setPoolUsageSensor", "setUsageThreshold0", func(p *pool) *threshold { return &p.usage })
	bind("setPoolCollectionSensor", "setCollectionThreshold0", func(p *pool) *threshold { return &p.afterCollection })
}

func (m *memory) pollThresholds(vm *machine.VM) {
	const ofHeap = true
	for ticks, collections := time.Tick(thresholdInterval), int64(0); ; {
		select {
		case <-vm.Done():
			return
		case <-ticks:
		}
		m.objects.usage.check(vm, ofHeap, measure(vm, ofHeap), false)
		m.classes.usage.check(vm, !ofHeap, measure(vm, !ofHeap), false)
		if now := gcStats().NumGC; now != collections {
			collections = now
			m.objects.afterCollection.check(vm, ofHeap, vm.HeapLive(), true)
		}
	}
}

// check tells the sensor when the limit is crossed either way and, if it repeats, whenever it is reached.
func (l *threshold) check(vm *machine.VM, isHeap bool, used int64, repeats bool) {
	const sensorClass = "sun/management/Sensor"
	limit, sensor, was := l.bytes.Load(), heap.Ref(l.sensor.Load()), l.on
	if l.on = limit > 0 && used >= limit; l.on == was && (!l.on || !repeats) {
		return
	}
	t, err := vm.Attach("Notification Thread", true)
	if err != nil {
		return // the VM is ending
	}
	var usage heap.Value
	if !l.on {
		_, err = t.CallMethod(sensorClass, "clear", "()V", sensor)
	} else if usage, err = newUsage(t, isHeap, used); err == nil {
		_, err = t.CallMethod(sensorClass, "trigger", "(ILjava/lang/management/MemoryUsage;)V", sensor, heap.Int(1), usage)
	}
	t.End(err)
}
