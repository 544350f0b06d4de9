//go:build linux && (amd64 || arm64)

package interp_test

import (
	"bytes"
	"context"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/interp"
	"github.com/gojvm/gojvm/loader"
)

func TestGrace(t *testing.T) {
	vm := startVM(t, interp.Config{})
	busy, stuck := classIn(t, vm, "Busy"), classIn(t, vm, "Stuck")
	var stops atomic.Int32
	ask := func(ctx context.Context) {
		stops.Add(1)
		assert.NoError(t, busy.Set(ctx, "asked", true))
	}

	ctx, ready := cancelSoon(t.Context())
	assert.Equal(t, "stopped", natural(busy.Call(interp.WithGrace(ctx, time.Hour, ask), "work", ready, false)))

	held, release, err := vm.Hold(t.Context())
	require.NoError(t, err)
	defer release()
	ctx, ready = cancelSoon(held)
	err = failure(busy.Call(interp.WithGrace(ctx, time.Hour, ask), "work", ready, true))
	assert.ErrorIs(t, err, context.Canceled)
	thrown(t, err, "java.util.concurrent.CancellationException")

	ctx, ready = cancelSoon(t.Context())
	must(stuck.Call(interp.WithGrace(ctx, time.Hour, ask), "inMonitor", func(ctx context.Context) { must(busy.Call(ctx, "work", ready, false)) }))
	assert.Equal(t, int32(3), stops.Load(), "once for a call and those nested in it")
	assert.Equal(t, false, natural(busy.Get(t.Context(), "sawInterrupt")))

	ctx, ready = cancelSoon(t.Context())
	assert.Equal(t, context.Canceled, failure(stuck.Call(interp.WithGrace(ctx, 10*time.Millisecond, nil), "swallow", ready)))
	must(classIn(t, vm, "Calls").Call(interp.WithGrace(t.Context(), time.Hour, ask), "count"))
	assert.Equal(t, int32(3), stops.Load())
}

func TestStopThreads(t *testing.T) {
	runnableJDKs(t, func(t *testing.T, jdk testjdk.JDK) {
		var stderr bytes.Buffer
		ctx, vm := t.Context(), startVM(t, interp.Config{JavaHome: jdk.Home, Stderr: &stderr})
		path := classpath.OpenPath(testjdk.Dir(t, guestClasses(t)), classpath.Options{})
		start := func() (*interp.Mount, *interp.Class, interp.Value) {
			mount := must(vm.Mount(vm.Loaders().NewLoader("plugin", vm.Loaders().App(), loader.ChildFirst(path))))
			busy := must(mount.Class(ctx, "Busy"))
			return mount, busy, must(busy.Call(ctx, "startThreads"))
		}
		mount, busy, threads := start()
		other, otherBusy, otherThreads := start()
		shared := must(busy.Call(ctx, "useCommonPool"))

		done, cancel := context.WithCancel(ctx)
		cancel()
		assert.ErrorContains(t, mount.StopThreads(done, 0), "5 threads go on")
		mount.Close()
		require.NoError(t, mount.StopThreads(ctx, 50*time.Millisecond))
		assert.Equal(t, int64(0), natural(busy.Call(ctx, "alive", threads)))
		assert.Equal(t, true, natural(busy.Get(ctx, "cleanedUp")))
		assert.Equal(t, int64(5), natural(otherBusy.Call(ctx, "alive", otherThreads)))
		assert.Equal(t, true, natural(shared.Call(ctx, "isAlive")))

		require.NoError(t, other.StopThreads(ctx, 0))
		assert.NotContains(t, natural(busy.Call(ctx, "threadNames")), "pool-", "no pool has replaced its worker")
		assert.Empty(t, stderr.String())
	})
}

func TestStats(t *testing.T) {
	ctx, vm, idle := t.Context(), startVM(t, interp.Config{}), startVM(t, interp.Config{})
	must(classIn(t, idle, "Calls").Call(ctx, "count"))
	before, idleBefore := vm.Stats(), idle.Stats()
	must(vm.ValueOf(ctx, make([]byte, 1<<20)))
	for stuck := classIn(t, vm, "Stuck"); vm.Stats().CPUTime < before.CPUTime+100*time.Millisecond; {
		short, cancel := context.WithTimeout(ctx, 50*time.Millisecond)
		assert.Error(t, failure(stuck.Call(short, "spin", func() {})))
		cancel()
	}
	must(classIn(t, vm, "java.util.Timer").New(ctx))
	after := vm.Stats()
	assert.Greater(t, after.Classes, before.Classes)
	assert.Greater(t, after.Threads, before.Threads)
	assert.InDelta(t, before.Allocated+1<<20+1<<19, after.Allocated, 1<<19)

	idleAfter := idle.Stats()
	assert.Less(t, idleAfter.CPUTime-idleBefore.CPUTime, 50*time.Millisecond)
	idleAfter.CPUTime = idleBefore.CPUTime
	assert.Equal(t, idleBefore, idleAfter)
	require.NoError(t, vm.Close())
	assert.GreaterOrEqual(t, vm.Stats().Allocated, after.Allocated)
}
