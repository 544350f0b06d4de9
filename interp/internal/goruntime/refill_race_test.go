//go:build race && go1.26 && !go1.27 && goexperiment.greenteagc && linux && (amd64 || arm64) && !portable && !asan && !msan

package goruntime

import (
	"runtime"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
)

// writeUnordered has another goroutine write to fields, and waits for it in a way that the detector does not see.
func writeUnordered(fields []*int64) {
	done := make(chan struct{})
	go func() {
		for _, field := range fields {
			*field = 1
		}
		runtime.RaceDisable()
		defer runtime.RaceEnable()
		close(done)
	}()
	<-done
}

func TestTheRaceDetectorForgetsWhatLayInAnObjectsPlace(t *testing.T) {
	const objects = 10_000
	var w World
	shape := w.Shape(48, 1)
	newField := func() *int64 { return (*int64)(unsafe.Add(take(&w, shape), 8)) }
	garbage, freed, reused := make([]*int64, objects), map[uintptr]bool{}, 0
	for i := range garbage {
		garbage[i] = newField()
		freed[uintptr(unsafe.Pointer(garbage[i]))] = true
	}
	writeUnordered(garbage)
	runtime.GC()
	for range 10 * objects {
		field := newField()
		if *field = 2; freed[uintptr(unsafe.Pointer(field))] {
			reused++
		}
	}
	assert.Positive(t, reused)
}
