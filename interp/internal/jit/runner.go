package jit

import (
	"unsafe"

	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/goruntime"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/ir"
	"github.com/gojvm/gojvm/interp/internal/jit/back"
	"github.com/gojvm/gojvm/interp/internal/jit/front"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/stack"
)

// A runner is the Go side of one thread's compiled code.
type runner struct {
	*stack.Compiled
	c *Compiler
	t *machine.Thread
	// registers is how many arguments are passed in them.
	registers int
	// entered is the interpreter's frame that the run which is about to begin has replaced.
	entered stack.Frame
	// args holds the arguments of the calls that Go is making for compiled code.
	args []heap.Value
	// err is why Serve has said no more.
	err error
}

func (c *Compiler) runnerOf(t *machine.Thread) *runner {
	if frames := t.Stack.Compiled(); frames != nil && frames.Host() != nil {
		return frames.Host().(*runner)
	}
	r := &runner{c: c, t: t, registers: len(c.target.Convention().Arguments)}
	r.Compiled = t.Stack.AddCompiled(&c.vm.Versions.World, r)
	return r
}

// run goes on in compiled code, until that needs the interpreter.
func (r *runner) run() (err error) {
	r.Budget, r.Thread = *r.t.Budget(), r.t.Object
	r.Enter()
	err, r.err = r.err, nil
	return err
}

// begin runs a version in the place of the interpreter's top frame, unless there is no room.
func (r *runner) begin(v *code.Version, args []heap.Value, kinds []ir.Kind) error {
	if !r.BeginRun(v, max(len(args)-r.registers, 0)) {
		return nil
	}
	r.pass(args, kinds)
	r.entered, r.Resume = *r.t.Stack.Top, r.c.stubs.Begin[heap.Bool(v.Code.Method.Result == ir.Ref).Bits]
	r.t.Stack.Bridge(r.c.bridge)
	return r.run()
}

// pass puts arguments where a call has them.
func (r *runner) pass(args []heap.Value, kinds []ir.Kind) {
	for i, arg := range args {
		if kinds[i] == ir.Ref {
			arg = inBothWords(arg.Ref)
		}
		if i < r.registers {
			r.Saved[i] = arg
		} else {
			r.Arguments(len(args) - r.registers)[i-r.registers] = arg
		}
	}
}

// receive undoes pass, onto the end of r.args. The caller must drop them again.
func (r *runner) receive(kinds []ir.Kind) []heap.Value {
	start := len(r.args)
	for i := range min(len(kinds), r.registers) { // word by word, as they have just been written
		r.args = append(r.args, heap.Value{Bits: r.Saved[i].Bits, Ref: r.Saved[i].Ref})
	}
	if len(kinds) > r.registers {
		r.args = append(r.args, r.Arguments(len(kinds)-r.registers)...)
	}
	args := r.args[start:]
	extendSigns(args, kinds)
	return args
}

func extendSigns(args []heap.Value, kinds []ir.Kind) {
	for i, kind := range kinds {
		if kind == ir.Int || kind == ir.Float {
			args[i].Bits = int64(int32(args[i].Bits))
		}
	}
}

func (r *runner) drop(args []heap.Value) {
	start := len(r.args) - len(args)
	for i := start; i < len(r.args); i++ {
		r.args[i].Ref = nil
	}
	r.args = r.args[:start]
}

func inBothWords(o *heap.Object) heap.Value { return heap.Value{Bits: int64(o.Address()), Ref: o} }

// Resume implements machine.Compiler.
func (c *Compiler) Resume(t *machine.Thread) error {
	r := c.runnerOf(t)
	if v, caught := t.Stack.ResumeBridge(); caught {
		top := r.Top()
		r.Result, r.Target, r.Resume = inBothWords(v.Ref), top.Version.Start+uintptr(top.Site.Handler), c.stubs.Handle
	} else {
		r.returnWith(v, r.Top().Site.Result == ir.Ref)
	}
	return r.run()
}

// returnWith ends the top frame's call.
func (r *runner) returnWith(result heap.Value, isRef bool) bool {
	if isRef {
		r.Result.Ref, result.Bits = result.Ref, int64(result.Ref.Address())
	}
	r.Result.Bits, r.Resume = result.Bits, r.c.stubs.Return
	return true
}

// fail throws at the top frame's call.
func (r *runner) fail(err error) bool {
	r.err = err
	return false
}

// Serve implements goruntime.Host.
func (r *runner) Serve() (goesOn bool) {
	goruntime.NotePublished()
	budget := r.t.Budget()
	*budget = r.Budget
	switch r.Request {
	case back.RequestHelp:
		goesOn = r.help((*front.Helper)(r.Operand))
	case back.RequestInvoke:
		goesOn = r.invoke((*heap.Method)(r.Operand), false)
	case back.RequestDispatch:
		goesOn = r.invoke((*heap.Method)(r.Operand), true)
	case back.RequestReturned:
		r.EndRun()
		r.t.Stack.ReturnFromBridge(r.Result)
	case back.RequestDiverted:
		r.completeInInterpreter()
	case goruntime.RequestStale:
		goesOn = r.refresh()
	default:
		goesOn = r.serveSlowPath()
	}
	r.Budget = *budget
	return goesOn
}

func (r *runner) help(h *front.Helper) bool {
	if h.Body != nil {
		args := r.receive(h.Params)
		result, err := h.Body(r.t, args)
		if r.drop(args); err != nil {
			return r.fail(err)
		}
		return r.returnWith(result, h.GivesRef)
	}
	// An intrinsic runs no Java code, so its arguments can stay where they are.
	args := r.Saved[:len(h.Params)]
	if len(args) > r.registers {
		copy(args[r.registers:], r.Arguments(len(args)-r.registers))
	}
	extendSigns(args, h.Params)
	if result, done := h.Intrinsic(r.t, args); done {
		return r.returnWith(result, h.Method.Result == ir.Ref)
	}
	return r.invoke(h.Method, false)
}

// invoke makes a call that has no version to go to, or whose version has found the stack short or a poll due.
func (r *runner) invoke(m *heap.Method, isVirtual bool) (goesOn bool) {
	args := r.receive(m.Params)
	var err error
	if isVirtual {
		m, err = r.t.Select(args[0].Ref, m)
	}
	if err != nil {
		r.fail(err)
	} else {
		goesOn = r.call(m, args)
	}
	r.drop(args)
	return goesOn
}

func (r *runner) call(m *heap.Method, args []heap.Value) bool {
	t := r.t
	mayRun := r.poll()
	body, err := t.CodeOf(m)
	if err != nil {
		return r.fail(err)
	}
	if body.IsStub() && mayRun {
		result, err := t.RunNative(body, args)
		if err != nil {
			return r.fail(err)
		}
		return r.returnWith(result, m.Result == ir.Ref)
	}
	var v *code.Version
	if body.CountCall() {
		v = r.c.versionFor(body)
	} else if m.Entry.Load() != r.c.stubs.Interpreter && body.Member != nil {
		v = code.HistoryOf(body).Entry()
	}
	switch {
	case v != nil && mayRun && r.Reserve(v.FrameSlots):
		r.pass(args, m.Params)
		r.Entering, r.Target, r.Operand, r.Resume = v, v.Body, unsafe.Pointer(m), r.c.stubs.Call
		return true
	case v != nil && mayRun, !t.Stack.PushAboveBridge(body, args):
		return r.fail(t.ThrowStackOverflow())
	}
	return false
}

// refresh answers RequestStale, which comes instead of going on at r.Resume.
func (r *runner) refresh() bool {
	stale := r.Refresh()
	if r.t.Stack.PollRequested() {
		r.RequestPoll()
	}
	if stale.Collection {
		r.ShadeAll()
	}
	stubs := &r.c.stubs
	if stale.Change {
		r.Divert(func(site *code.Site) uintptr { return stubs.Diverted[heap.Bool(site.Result == ir.Ref).Bits] })
	}
	if r.c.closed.Load() {
		return r.fail(machine.ErrHalted)
	}
	return r.mayGoOn()
}

// mayGoOn finds another way unless the code at r.Resume is valid.
func (r *runner) mayGoOn() bool {
	switch stubs := &r.c.stubs; r.Resume {
	case stubs.Begin[0], stubs.Begin[1]:
		if r.Entering.IsInvalid() {
			r.EndRun()
			*r.t.Stack.Top = r.entered
			return false
		}
	case stubs.Call:
		if r.Entering.IsInvalid() {
			return r.invoke((*heap.Method)(r.Operand), false)
		}
	case stubs.Handle:
		if r.Top().Version.IsInvalid() {
			return r.fail(r.t.Raise(r.Result.Ref))
		}
	case stubs.Restore:
		if top := r.Top(); top.Version.IsInvalid() {
			if r.t.Stack.Deoptimize(); top.Site.Kind == code.After {
				r.t.Stack.Top.In = r.t.Stack.Top.In.Next()
			}
			return false
		}
	}
	return true
}

// completeInInterpreter is for a call that has returned to an invalid version.
func (r *runner) completeInInterpreter() {
	frames, result, site := &r.t.Stack, r.Result, r.Top().Site
	switch frames.Deoptimize(); site.Kind {
	case code.Throwing:
		r.fail(r.t.Raise(result.Ref))
	case code.AfterCall:
		frames.Complete(frames.Top.In, result)
	}
}
