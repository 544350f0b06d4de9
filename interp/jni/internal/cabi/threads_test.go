//go:build linux && (amd64 || arm64)

package cabi

import (
	"runtime"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLockedThreadIsNeverTheFirst(t *testing.T) {
	// They hold their threads all at once, so every idle one is taken.
	var locked, ended sync.WaitGroup
	locked.Add(64)
	for range 64 {
		ended.Go(func() {
			LockThreadThatCanEnd()
			defer runtime.UnlockOSThread()
			assert.NotEqual(t, syscall.Getpid(), syscall.Gettid())
			locked.Done()
			locked.Wait()
		})
	}
	ended.Wait()
}
