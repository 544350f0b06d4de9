//go:build linux && (amd64 || arm64)

package main

import (
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"syscall"

	"github.com/gojvm/gojvm/interp"
)

// This file holds the settings of the whole process, which a library must leave alone.

// collectorHeadroom is how much may be allocated between collections, however
// small the live heap. Java programs make garbage far faster than Go's pacing expects.
const collectorHeadroom = 64 << 20

// paceCollector keeps the headroom by setting GOGC anew after each collection, unless the user has set it.
func paceCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	const smallestHeap = 4 << 20 // Go's first goal, at GOGC=100
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	var pace func(int64)
	pace = func(bytes int64) {
		debug.SetGCPercent(int(max(100, 100*collectorHeadroom/max(bytes, smallestHeap))))
		runtime.AddCleanup(new(*byte), func(struct{}) {
			metrics.Read(live)
			pace(int64(live[0].Value.Uint64()))
		}, struct{}{})
	}
	pace(0)
}

// A signalRelay gives the process's signals to a VM.
type signalRelay struct{ received chan os.Signal }

func newSignalRelay() signalRelay { return signalRelay{received: make(chan os.Signal, 16)} }

func (r signalRelay) change(s os.Signal, action interp.SignalAction) {
	switch {
	case action == interp.SignalDefault:
		signal.Reset(s)
	case action == interp.SignalIgnore:
		signal.Ignore(s)
	case !signal.Ignored(s): // as under nohup
		signal.Notify(r.received, s)
	}
}

func (r signalRelay) deliverTo(vm *interp.VM) {
	signal.Notify(r.received, syscall.SIGPIPE) // a write to a closed pipe is an IOException, not the end
	for s := range r.received {
		if s != syscall.SIGPIPE {
			_ = vm.Signal(s) // it fails only if the VM is ending anyway
		}
	}
}
