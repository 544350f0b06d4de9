//go:build linux && (amd64 || arm64)

package benchmarks

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/interp"
)

// Each round of work makes a plain call, and calls that are inlined or intrinsic.
const watchedSource = `public class Work {
    private int step = 3;
    int step() { return step; }
    static int mix(int a, int b) { return a * 31 + b; }
    static void other() {}
    static int run(int rounds) {
        var work = new Work();
        int sum = 0;
        for (int i = 0; i < rounds; i++) sum = mix(sum, Math.max(i, work.step()));
        return sum;
    }
}`

const watchedRounds = 20_000

type watchedWork struct {
	*testing.B
	vm   *interp.VM
	work *interp.Class
}

func startWatchedWork(b *testing.B, classes string) watchedWork {
	vm, err := interp.New(interp.Config{ClassPath: classes})
	require.NoError(b, err)
	b.Cleanup(func() { require.NoError(b, vm.Close()) })
	work, err := vm.Class(b.Context(), "Work")
	require.NoError(b, err)
	w := watchedWork{b, vm, work}
	w.run()
	return w
}

func (w watchedWork) run() time.Duration {
	start := time.Now()
	_, err := w.work.Call(context.Background(), "run", watchedRounds)
	elapsed := time.Since(start)
	require.NoError(w, err)
	return elapsed
}

// watch checks that a run under the patterns makes so many watched calls.
func (w watchedWork) watch(calls int, patterns ...string) *interp.Module {
	module, err := w.vm.Namespace("benchmark").Load("count")
	require.NoError(w, err)
	for _, pattern := range patterns {
		_, err := module.Watch(pattern, interp.Advice{Before: func(context.Context, *interp.Invocation) error { calls--; return nil }})
		require.NoError(w, err)
	}
	require.NoError(w, module.Activate())
	w.run()
	require.Zero(w, calls)
	return module
}

// BenchmarkWatch runs the same work by turns in a VM that has never had a watch, and in one in
// the named state. x-never is the median ratio of their times, and the state "never" shows its noise.
func BenchmarkWatch(b *testing.B) {
	classes := testjdk.Compile(b, map[string]string{"Work.java": watchedSource})
	watchAll := func(w watchedWork) *interp.Module {
		return w.watch(1+3*watchedRounds, "Work", "java.lang.Math.max(II)")
	}
	for _, state := range []struct {
		name  string
		enter func(watchedWork)
	}{
		{"never", func(watchedWork) {}},
		{"another-method-watched", func(w watchedWork) { w.watch(0, "Work.other") }},
		{"frozen", func(w watchedWork) { require.NoError(w, watchAll(w).Freeze()) }},
		{"unloaded", func(w watchedWork) { watchAll(w).Unload() }},
		{"watched", func(w watchedWork) { w.watch(watchedRounds, "Work.mix") }},
	} {
		b.Run(state.name, func(b *testing.B) {
			never, subject := startWatchedWork(b, classes), startWatchedWork(b, classes)
			state.enter(subject)
			var ratios, times []float64
			for b.Loop() {
				before, after := never.run(), subject.run()
				ratios, times = append(ratios, float64(after)/float64(before)), append(times, float64(after)/watchedRounds)
			}
			slices.Sort(ratios)
			slices.Sort(times)
			b.ReportMetric(times[len(times)/2], "ns/op") // of a round
			b.ReportMetric(ratios[len(ratios)/2], "x-never")
		})
	}
}
