//go:build linux && (amd64 || arm64)

package interp_test

import (
	"context"
	"io"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/interp"
)

// cancelSoon returns a context, and a function after which the context is soon cancelled.
func cancelSoon(parent context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancel(parent)
	return ctx, func() { time.AfterFunc(5*time.Millisecond, cancel) }
}

// runnableJDKs runs a test on each installed JDK that a VM can use.
func runnableJDKs(t *testing.T, test func(*testing.T, testjdk.JDK)) {
	jdks := testjdk.Runnable()
	if testing.Short() && len(jdks) > 1 {
		jdks = jdks[len(jdks)-1:]
	}
	for _, jdk := range jdks {
		t.Run(jdk.Version, func(t *testing.T) { test(t, jdk) })
	}
}

func TestCancellation(t *testing.T) {
	runnableJDKs(t, func(t *testing.T, jdk testjdk.JDK) {
		silent, feed := io.Pipe()
		defer feed.Close()
		vm := startVM(t, interp.Config{JavaHome: jdk.Home, Stdin: silent})
		stuck := classIn(t, vm, "Stuck")
		cancel := func(t *testing.T, method string) {
			ctx, ready := cancelSoon(t.Context())
			require.Equal(t, context.Canceled, failure(stuck.Call(ctx, method, ready)))
		}
		usable := func(t *testing.T) { require.Equal(t, true, natural(stuck.Call(t.Context(), "locksWork"))) }

		for _, method := range []string{
			"spin", "sleep", "await", "park", "take", "join", "read", "spinInLibrary",
			"spinLocked", "swallow", "swallowInFinally", "awaitUninterruptibly",
		} {
			t.Run(method, func(t *testing.T) {
				cancel(t, method)
				usable(t)
			})
		}

		t.Run("anywhere in a loop that takes locks", func(t *testing.T) {
			for polls := range 24 {
				ctx, stop := context.WithCancel(t.Context())
				require.Equal(t, context.Canceled, failure(stuck.Call(ctx, "churnLocksAfter", polls, stop)))
				usable(t)
			}
		})

		t.Run("queued for a lock", func(t *testing.T) {
			held, release, err := vm.Hold(t.Context())
			require.NoError(t, err)
			defer release()
			lock := must(stuck.Get(held, "LOCK"))
			must(lock.Call(held, "lock"))
			cancel(t, "lock")
			assert.Equal(t, false, natural(lock.Call(held, "hasQueuedThreads")))
			must(lock.Call(held, "unlock"))
			must(stuck.Call(held, "inMonitor", func() { cancel(t, "enter") }))
			usable(t)
		})

		t.Run("class initializer", func(t *testing.T) {
			ctx, ready := cancelSoon(t.Context())
			slow := classIn(t, vm, "Stuck$Slow")
			require.NoError(t, stuck.Set(ctx, "initializing", ready))
			require.NoError(t, stuck.Set(ctx, "hang", true))
			require.Equal(t, context.Canceled, failure(slow.Get(ctx, "runs")))
			require.NoError(t, stuck.Set(t.Context(), "hang", false))
			assert.Equal(t, int32(1), natural(slow.Get(t.Context(), "runs")), "it starts afresh")
		})

		t.Run("a nested call alone", func(t *testing.T) {
			var nested error
			must(stuck.Call(t.Context(), "inMonitor", func(ctx context.Context) {
				short, stop := context.WithTimeout(ctx, 5*time.Millisecond)
				defer stop()
				nested = failure(stuck.Call(short, "swallowInFinally", func() {}))
				must(classIn(t, vm, "java.lang.Thread").Call(ctx, "sleep", 1))
			}))
			assert.Equal(t, context.DeadlineExceeded, nested)
			usable(t)
		})

		t.Run("through a Go function", func(t *testing.T) {
			ctx, ready := cancelSoon(t.Context())
			assert.Equal(t, context.Canceled, failure(stuck.Call(ctx, "spinLocked", func(ctx context.Context) {
				_, _ = stuck.Call(ctx, "spin", ready)
			})))
			usable(t)
			assert.Equal(t, context.Canceled, failure(stuck.Call(ctx, "spin", func() { t.Error("a call ran with a context that was done") })))
		})
	})
}

func TestCancellingAMainThatGoesOn(t *testing.T) {
	vm := startVM(t, interp.Config{})
	stuck := classIn(t, vm, "Stuck")
	ctx, ready := cancelSoon(t.Context())
	require.NoError(t, stuck.Set(ctx, "starting", ready))
	assert.Equal(t, context.Canceled, vm.RunMain(ctx, interp.Program{Class: "Stuck"}))
	assert.Equal(t, true, natural(stuck.Call(t.Context(), "locksWork")))
}

func TestCloseEndsCalls(t *testing.T) {
	vm := startVM(t, interp.Config{})
	stuck, kept := classIn(t, vm, "Stuck"), must(classIn(t, vm, "Calls").Call(t.Context(), "object", []any{"a", 1.5}))
	held, release, err := vm.Hold(t.Context())
	require.NoError(t, err)
	defer release()

	ready, results := make(chan bool), make(chan error)
	methods := []string{"spin", "sleep", "park", "swallow"}
	for _, method := range methods {
		go func() { results <- failure(stuck.Call(context.Background(), method, func() { ready <- true })) }()
		<-ready
	}
	assert.Equal(t, interp.ErrClosed, failure(stuck.Call(t.Context(), "spin", func(ctx context.Context) {
		assert.NoError(t, vm.Close())
		<-ctx.Done()
	})), "a callback may close its VM")
	for range methods {
		assert.Equal(t, interp.ErrClosed, <-results)
	}
	assert.Equal(t, interp.ErrClosed, failure(stuck.Get(held, "LOCK")))
	assert.Equal(t, interp.ErrClosed, failure(vm.Class(t.Context(), "Calls")))
	assert.Equal(t, []any{"a", 1.5}, natural(kept, nil))
	assert.Contains(t, must(interp.As[interp.Value](kept, nil)).String(), "1.5")
}
