// Package profiler samples the Java stacks of a VM, for "go tool pprof".
package profiler

import (
	"io"
	"path"
	"slices"
	"sync"
	"time"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/internal/printable"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/pprof"
	"github.com/gojvm/gojvm/interp/internal/sysinfo"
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

// Start samples the Java stacks until the VM ends. After that, the result writes the profile.
func Start(vm *machine.VM) (write func(io.Writer) error) {
	p, start := &profiler{}, time.Now()
	vm.SetSampler(p.record)
	go requestSamples(vm)
	return func(w io.Writer) error {
		p.Lock()
		defer p.Unlock()
		return p.Write(w, start)
	}
}

func requestSamples(vm *machine.VM) {
	ticker := time.NewTicker(samplingPeriod)
	defer ticker.Stop()
	for before := sysinfo.ProcessTime(); ; {
		select {
		case <-vm.Done():
			return
		case <-ticker.C:
		}
		now, running := sysinfo.ProcessTime(), slices.DeleteFunc(vm.Threads(), (*machine.Thread).IsBlocked)
		for _, t := range running {
			t.RequestSample((now - before) / time.Duration(len(running)))
		}
		before = now
	}
}

func (p *profiler) record(t *machine.Thread, used time.Duration) {
	var stack []pprof.Location
	for _, f := range t.Backtrace(maxSampleDepth) {
		def := f.Method().Class.Def
		stack = append(stack, pprof.Location{
			Function: printable.String(def.String() + "." + classfile.DecodeString(f.Method().Def.Name())),
			File:     printable.String(path.Join(def.Package(), def.File().SourceFile())),
			Line:     f.Line(),
		})
	}
	p.Lock()
	defer p.Unlock()
	p.Add(stack, used)
}
