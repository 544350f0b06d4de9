package jit

import (
	"cmp"
	"math"

	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/ir"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

const (
	// hotCalls is how many calls make a method worth compiling.
	hotCalls = 1500
	// So many of the interpreter's reports of a loop make its method worth compiling, and the loop worth entering.
	hotMethodReports = 24
	hotLoopReports   = 160

	// A version is made again after so many exits. The number doubles each time, so that compiling comes to an end.
	toleratedExits = 40
	maxDoublings   = 16

	// smallestEntered is the size in bytes of the least code that is worth the way there from the interpreter.
	smallestEntered = 220
)

// Countdown implements machine.Compiler.
func (c *Compiler) Countdown() int32 {
	if c.Eager {
		return 0
	}
	return int32(cmp.Or(c.Calls, hotCalls))
}

func (c *Compiler) canCompile(body *heap.Code, counts code.Counts) bool {
	return !counts.Refused && body.Member != nil && body.Hooks == 0 && c.selects(body)
}

// versionFor is for code whose countdown has run out. It returns nil if that is not compiled yet.
func (c *Compiler) versionFor(body *heap.Code) *code.Version {
	if body.Member == nil {
		body.SetCountdown(math.MaxInt32)
		return nil
	}
	history := code.HistoryOf(body)
	if v := history.Entry(); v != nil {
		return v
	}
	counts := history.Update(nil)
	if !c.canCompile(body, counts) {
		body.SetCountdown(math.MaxInt32)
		return nil
	}
	body.SetCountdown(max(c.Countdown()/4, 1) << min(counts.Compilations, maxDoublings))
	c.request(job{code: body})
	return history.Entry()
}

// Called implements machine.Compiler.
func (c *Compiler) Called(t *machine.Thread) error {
	body := t.Stack.Top.Code
	v := c.versionFor(body)
	if v == nil || t.MustInterpret() {
		return nil
	}
	if v.Entry == v.Body && v.Size < smallestEntered && !v.HasLoop && !c.Eager && c.Calls == 0 {
		body.SetCountdown(math.MaxInt32)
		return nil
	}
	return c.runnerOf(t).begin(v, t.Stack.Registers.Values(body.Method.Args), body.Method.Params)
}

// Looped implements machine.Compiler.
func (c *Compiler) Looped(t *machine.Thread) error {
	body, loop := t.Stack.Top.Code, t.Stack.Top.In
	history := code.HistoryOf(body)
	if history.Version(loop) == nil {
		counts := history.Update(func(counts *code.Counts) { counts.LoopReports++ })
		switch n := counts.LoopReports; {
		case !c.canCompile(body, counts):
		case n%hotLoopReports == 0 || (c.Eager || c.Calls > 0) && n > 1<<min(counts.Compilations, maxDoublings):
			c.request(job{body, loop})
		case n%hotMethodReports == 0 && history.Entry() == nil && body.Method.Def.Name() != "<clinit>":
			body.SetCountdown(0)
		}
	}
	v := history.Version(loop)
	if v == nil || t.Stack.PollRequested() {
		return t.Poll()
	}
	args, kinds := make([]heap.Value, len(v.Inputs)), make([]ir.Kind, len(v.Inputs))
	for i, input := range v.Inputs {
		args[i], kinds[i] = *t.Stack.Registers.Slot(input.Reg), input.Kind
	}
	return c.runnerOf(t).begin(v, args, kinds)
}

// noteExit records the bet that has been lost, and has the version made again if that keeps happening.
func (c *Compiler) noteExit(v *code.Version, site *code.Site, reason code.Reason) {
	if reason == code.Stress || v.IsInvalid() {
		return
	}
	place, exits := v.Scopes[site.Scope].Code, v.Exits.Add(1)
	if reason != code.Unreached {
		code.HistoryOf(place).NoteFailure(site.Instr, reason)
	}
	if exits == 1 && c.Log != nil {
		c.logf("%s exits in %s: %s", nameOf(v.Code, v.Loop), nameOf(place, &place.Instrs[site.Instr]), reason)
	}
	history, tolerated := code.HistoryOf(v.Code), int32(toleratedExits)
	if c.Eager || c.Calls > 0 {
		tolerated = 1
	}
	if exits%tolerated != 0 || history.Version(v.Loop) != v {
		return
	}
	if counts := history.Update(nil); exits >= tolerated<<min(counts.Compilations-1, maxDoublings) && !counts.Refused {
		if c.Eager || c.Calls > 0 {
			c.vm.Versions.Withdraw(v) // the next call compiles it, once the interpreter has linked more
		} else {
			c.request(job{v.Code, v.Loop})
		}
	}
}
