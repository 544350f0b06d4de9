package machine

import (
	"io"
	"path"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/internal/printable"
	"github.com/gojvm/gojvm/interp/internal/pprof"
)

const (
	samplingPeriod = 2 * time.Millisecond
	maxSampleDepth = 128
)

// A profiler shares out the process's processor time among the threads that are
// running. Each records its own stack, at its next poll.
type profiler struct {
	sync.Mutex
	pprof.Profile
}

// StartProfile samples the Java stacks until the VM ends. After that, the result writes the profile.
func (vm *VM) StartProfile() (write func(io.Writer) error) {
	start := time.Now()
	go vm.requestSamples()
	return func(w io.Writer) error {
		p := Shared[profiler](vm)
		p.Lock()
		defer p.Unlock()
		return p.Write(w, start)
	}
}

func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func (vm *VM) requestSamples() {
	ticker := time.NewTicker(samplingPeriod)
	defer ticker.Stop()
	for before := processorTime(); ; {
		select {
		case <-vm.done:
			return
		case <-ticker.C:
		}
		now, running := processorTime(), slices.DeleteFunc(vm.Threads(), (*Thread).isBlocked)
		for _, t := range running {
			t.unsampled.Add(int64(now-before) / int64(len(running)))
			t.limit.Store(0)
		}
		before = now
	}
}

// sample records the stack if the profiler has asked for it.
func (t *Thread) sample() {
	if t.unsampled.Load() != 0 {
		t.recordSample()
	}
}

func (t *Thread) recordSample() {
	var stack []pprof.Location
	for _, f := range t.Backtrace(maxSampleDepth) {
		def := f.Method().Class.Def
		stack = append(stack, pprof.Location{
			Function: printable.String(def.String() + "." + classfile.DecodeString(f.Method().Def.Name())),
			File:     printable.String(path.Join(def.Package(), def.File().SourceFile())),
			Line:     f.Line(),
		})
	}
	p := Shared[profiler](t.vm)
	p.Lock()
	defer p.Unlock()
	p.Add(stack, time.Duration(t.unsampled.Swap(0)))
}
