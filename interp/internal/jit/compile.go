package jit

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/ir"
	"github.com/gojvm/gojvm/interp/internal/jit/back"
	"github.com/gojvm/gojvm/interp/internal/jit/execmem"
	"github.com/gojvm/gojvm/interp/internal/jit/front"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

// A job is some code to compile, for calls or for one of its loops.
type job struct {
	code *heap.Code
	loop *ir.Instr
}

// compile makes a version and puts it to use. If it cannot, the method stays interpreted.
func (c *Compiler) compile(j job) {
	started, history := time.Now(), code.HistoryOf(j.code)
	c.compilations.Add(1)
	compilation := c.vm.Versions.Begin()
	v, err := c.makeVersion(j, compilation)
	// The counts come first, since another thread may enter the version and exit at once.
	history.Update(func(counts *code.Counts) {
		counts.Compilations++
		counts.LoopReports, counts.Refused = 0, err != nil && !errors.Is(err, execmem.ErrFull)
	})
	installed := compilation.End(v)
	c.spent.Add(int64(time.Since(started)))
	switch {
	case installed:
		if j.loop == nil {
			j.code.SetCountdown(0)
		}
		if c.Log != nil {
			c.logf("%s: %d bytes at %#x, %d inlined, %v", nameOf(j.code, j.loop), v.Size, v.Start, len(v.Scopes)-1, time.Since(started).Round(time.Microsecond))
		}
	case err == nil: // something that it assumed has changed meanwhile
	case c.Check && !errors.Is(err, front.ErrTooLarge) && !errors.Is(err, execmem.ErrFull):
		c.vm.Halt(fmt.Errorf("the compiler failed on %s: %w", nameOf(j.code, j.loop), err))
	default:
		c.logf("%s stays interpreted: %v", nameOf(j.code, j.loop), err)
	}
}

func (c *Compiler) makeVersion(j job, compilation *code.Compilation) (v *code.Version, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			v, err = nil, fmt.Errorf("%v\n%s", fault, debug.Stack())
		}
	}()
	f, inputs, err := front.Build(front.Unit{VM: c.vm, Compilation: compilation, Code: j.code, Loop: j.loop})
	if err != nil {
		return nil, err
	}
	listed := c.List != "" && strings.Contains(nameOf(j.code, j.loop), c.List)
	if err := c.optimize(f, listed); err != nil {
		return nil, err
	}
	v = &code.Version{Code: j.code, Loop: j.loop, Inputs: inputs}
	link := back.Generate(f, v, c.target, &c.stubs, c.shapes())
	if v.Start, err = c.space.Add(int(v.Size), link); err != nil {
		return nil, err
	}
	v.Entry, v.Body = v.Start+v.Entry, v.Start+v.Body
	// The cleanup must not hold the VM, which holds the version.
	space, size := c.space, int(v.Size)
	runtime.AddCleanup(v, func(start uintptr) { space.Remove(start, size) }, v.Start)
	if listed {
		fmt.Fprintf(c.vm.Options.Stderr, "== %s at %#x\n%x\n", f.Name, v.Start, c.space.Read(v.Start, size))
	}
	return v, nil
}

func (c *Compiler) optimize(f *ssa.Func, listed bool) error {
	changed := false
	for i := -1; i < len(c.passes); i++ {
		stage := "build"
		if i >= 0 {
			if c.passes[i].AfterChange && !changed {
				continue
			}
			stage, changed = c.passes[i].Name, c.passes[i].Run(f)
		}
		if listed {
			fmt.Fprintf(c.vm.Options.Stderr, "== %s after %s\n%s", f.Name, stage, f)
		}
		if c.Check {
			if err := f.Check(); err != nil {
				return fmt.Errorf("after %s: %w", stage, err)
			}
		}
	}
	return nil
}
