//go:build !(go1.26 && !go1.27 && goexperiment.greenteagc && linux && (amd64 || arm64) && !portable && !asan && !msan)

package goruntime

import (
	"errors"
	"runtime"
	"unsafe"
)

// Check says why generated code cannot run in this build. Nothing else here is reached.
func Check() error {
	return errors.New("this build does not know the runtime of " + runtime.Version() + " on " + runtime.GOARCH)
}

type processor struct{}

// Init needs a known release.
func (*Context) Init(*World, Host) { panic(Check()) }

// Enter needs a known release.
func (*Context) Enter() { panic(Check()) }

// AcceptPoll needs a known release.
func (*Context) AcceptPoll() { panic(Check()) }

// Refresh needs a known release.
func (*Context) Refresh() Staleness { panic(Check()) }

// Epoch needs a known release.
func Epoch() uint32 { panic(Check()) }

// Interrupt needs a known release.
func (*World) Interrupt() { panic(Check()) }

// Refill needs a known release.
func (*World) Refill(*Shape) unsafe.Pointer { panic(Check()) }
