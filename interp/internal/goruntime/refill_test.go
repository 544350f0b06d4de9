//go:build go1.26 && !go1.27 && goexperiment.greenteagc && linux && (amd64 || arm64) && !portable && !asan && !msan

package goruntime

import (
	"math/bits"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"
)

func TestTheAssumptionsHold(t *testing.T) { require.NoError(t, Check()) }

// take does what generated code does.
//
//go:nocheckptr
func take(w *World, s *Shape) unsafe.Pointer {
	a := &w.pin().allocators[s.Index]
	if a.Free == 0 {
		procUnpin()
		return w.Refill(s)
	}
	object := at(a.Base + uintptr(bits.TrailingZeros64(a.Free))*a.Stride)
	a.Free &= a.Free - 1
	procUnpin()
	return object
}

func TestClaimedObjectsAreZeroedAndScanned(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(5))
	var w World
	for _, words := range []uintptr{2, 3, 5, 7, 24, 63, 64} {
		shape, link := w.Shape(words*8, 1<<(words-1)), (words-1)*8
		var list unsafe.Pointer
		const length = 20_000
		for i := range uintptr(length) {
			take(&w, shape) // garbage, so that spans are reused with holes
			o := take(&w, shape)
			if slices.Max(unsafe.Slice((*byte)(o), words*8)) != 0 {
				require.FailNow(t, "an object is not zeroed")
			}
			*(*uintptr)(o), *(*unsafe.Pointer)(unsafe.Add(o, link)), list = i, list, o
		}
		runtime.GC()
		n := uintptr(length)
		for ; list != nil && *(*uintptr)(list) == n-1; n-- {
			list = *(*unsafe.Pointer)(unsafe.Add(list, link))
		}
		require.Zero(t, n, "objects of %d words", words)
	}
}

func TestACollectionEndsAnEpoch(t *testing.T) {
	before := Epoch()
	runtime.GC()
	require.NotZero(t, before)
	require.NotEqual(t, before, Epoch())
}
