package interp

import (
	"context"
	"time"

	"github.com/gojvm/gojvm/interp/internal/machine"
)

// WithGrace returns a context whose calls get a chance to end by themselves. When ctx is done
// during one, stop runs on another goroutine, unless it is nil, and can ask the library to give
// up, as with Statement.cancel. Only once the period is over is the call interrupted and ended.
//
// A call that ends in time has its own result, or an error that wraps both its own and that
// of ctx. It waits for stop, whose context is done when the period is over.
func WithGrace(ctx context.Context, period time.Duration, stop func(context.Context)) context.Context {
	return context.WithValue(ctx, machine.GraceKey{}, &machine.Grace{Period: period, Stop: stop})
}

// Stats are what one VM uses, apart from other VMs and the Go program.
type Stats struct {
	// Threads counts those that are alive and not virtual, with the ones that serve calls from Go.
	Threads int
	// Classes counts those that are loaded.
	Classes int
	// Allocated is the bytes allocated since the start, garbage included.
	Allocated int64
	// CPUTime is the processor time since the start. Go keeps none for goroutines,
	// so it is an estimate, from a sample every 10 ms.
	CPUTime time.Duration
}

// Stats returns the VM's figures. It stops each thread for a moment, so
// Config.ClassLoaded and the writers of the standard streams must not call it.
func (vm *VM) Stats() Stats {
	m := vm.machine
	stats := Stats{Threads: m.ThreadCounts(false).Live, Allocated: m.Allocated(), CPUTime: m.CPUTime()}
	for range m.System.Classes() {
		stats.Classes++
	}
	return stats
}
