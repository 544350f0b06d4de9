//go:build linux

package management

import (
	"time"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// bindInternals serves HotSpot's own beans, such as HotspotRuntimeMBean. Go's pauses for the collector stand for safepoints.
func bindInternals(b *machine.Bindings) {
	vm, classes := b.VM, machine.Shared[classCounts](b.VM)
	const pausesPerCollection = 2
	gauge(b, "getSafepointCount", func() int64 { return pausesPerCollection * gcStats().NumGC })
	gauge(b, "getTotalSafepointTime", func() int64 { return gcStats().PauseTotal.Milliseconds() })
	gauge(b, "getTotalApplicationNonStoppedTime", func() int64 { return max(time.Since(vm.Started)-gcStats().PauseTotal, 0).Milliseconds() })
	gauge(b, "getLoadedClassSize", classes.loadedBytes.Load)
	gauge(b, "getUnloadedClassSize", classes.unloadedBytes.Load)
	gauge(b, "getInitializedClassCount", func() (n int64) {
		for def := range vm.System.Classes() {
			if c, ok := def.Peer().(*heap.Class); ok && c.Initialized.Load() {
				n++
			}
		}
		return n
	})
	// These are not measured. HotSpot says so in the same way, under -XX:-UsePerfData.
	b.Constant("getSafepointSyncTime getMethodDataSize getClassLoadingTime getClassVerificationTime getClassInitializationTime", heap.Long(undefined))
}

// bindInternalThreads reports none: the goroutines of Go's runtime have no names and no times.
func bindInternalThreads(b *machine.Bindings) {
	b.Constant("getInternalThreadCount getInternalThreadTimes0", heap.Int(0))
}
