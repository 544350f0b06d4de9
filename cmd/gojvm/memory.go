package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// The headroom is how much may be allocated between collections, however small the live heap.
// Java programs make garbage far faster than Go's pacing expects. One that keeps collecting gets more.
const (
	leastHeadroom = 64 << 20
	mostHeadroom  = 128 << 20
	busyInterval  = 400 * time.Millisecond // between collections

	// analysisHeadroom is for the commands that build a call graph, of which little is garbage.
	analysisHeadroom = 256 << 20
)

// tuneMemory makes the settings of the whole process, which a library must leave
// alone. A user who sets GOGC gets Go's own behavior.
func tuneMemory(args []string) {
	if os.Getenv("GOGC") != "" {
		return
	}
	preferHugePages()
	if len(args) > 0 && (args[0] == "check" || args[0] == "why") {
		paceCollector(analysisHeadroom)
	} else {
		paceCollector(leastHeadroom)
	}
}

// paceCollector keeps the headroom by setting GOGC anew after each collection.
func paceCollector(headroom int64) {
	const smallestHeap = 4 << 20 // Go's first goal, at GOGC=100
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	var pace func(int64)
	pace = func(bytes int64) {
		debug.SetGCPercent(int(max(100, 100*headroom/max(bytes, smallestHeap))))
		started := time.Now()
		runtime.AddCleanup(new(*byte), func(struct{}) {
			if time.Since(started) < busyInterval {
				headroom = min(headroom+headroom/8, mostHeadroom)
			} else {
				headroom = max(headroom-headroom/8, leastHeadroom)
			}
			metrics.Read(live)
			pace(int64(live[0].Value.Uint64()))
		}, struct{}{})
	}
	pace(0)
}
