package machine

import (
	"slices"
	"sync"
	"unsafe"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/goruntime"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/ir"
)

// An observed method runs a second translation of its bytecode, which has hooks.
// It takes the one frame that it always does, so stack traces, caller-sensitive
// methods and the depth of recursion stay as they were.

// An Outcome is how an invocation ends: with Err, or else with Value.
type Outcome struct {
	Value heap.Value
	Err   error
}

// An Observer is told that a method has been called, and may change args. It
// returns who follows the invocation, if anyone, and an outcome to skip the body with.
type Observer func(t *Thread, args Args) (Follower, *Outcome)

// A Follower is told of one invocation. It may run Java code, which no one observes.
type Follower interface {
	Line(line int)
	Call(callee classfile.MemberRef)
	// Called gets what the call threw, or nil.
	Called(thrown error)
	// End returns the outcome that the caller gets. The method's monitor is free by then.
	End(Outcome) Outcome
}

// watched is the part of a thread that serves observers.
type watched struct {
	observing    bool
	observations []*observation // innermost last
}

type observation struct {
	follower Follower
	depth    int
	calling  bool
}

// Observing returns a Decorator that reports to observe. A method written in Go has neither lines nor calls.
func Observing(hooks ir.Hooks, observe Observer) Decorator {
	return func(_ *Thread, plain *heap.Code) (*heap.Code, error) {
		if plain.IsStub() {
			body := observedBody(*(*Native)(plain.Entry.P), observe) // not for NewStub, which would lock around it
			return &heap.Code{Method: plain.Method, Body: ir.NewStub(ir.CallNative, unsafe.Pointer(&body), plain.Method.Args)}, nil
		}
		translator := ir.Translator{Hooks: hooks | ir.AtEnds}
		body, err := translator.Translate(plain.Pool.File().Pool, plain.Member)
		if err != nil {
			return nil, err
		}
		body.Entry.P = unsafe.Pointer(&observe)
		return &heap.Code{Body: body, Method: plain.Method, Member: plain.Member, Pool: plain.Pool}, nil
	}
}

func observedBody(body Native, observe Observer) Native {
	return func(t *Thread, _ Args) (heap.Value, error) {
		follower, outcome := t.begin(observe)
		if outcome == nil {
			v, err := body(t, t.Stack.Registers.Values(t.Stack.Top.Code.Method.Args))
			outcome = &Outcome{v, t.AsException(err)}
		}
		if follower != nil {
			t.unobserved(func() { *outcome = follower.End(*outcome) })
		}
		return outcome.Value, outcome.Err
	}
}

// unobserved runs a follower. Its Java code must not use up an interrupt that is meant for the program.
func (t *Thread) unobserved(tell func()) {
	interrupted := t.isInterrupted()
	t.observing = true
	t.vm.followers.enter()
	defer func() {
		t.vm.followers.leave()
		if t.observing = false; interrupted {
			t.vm.known.threadInterrupted.Set(t.Object, heap.Bool(true))
		}
	}()
	tell()
}

// followers are the goroutines that are running a Follower. One that calls the VM with a
// context of its own gets another thread, whose calls must go unobserved too.
type followers struct {
	sync.Mutex
	depths map[uintptr]int
}

func (f *followers) enter() {
	f.Lock()
	defer f.Unlock()
	if f.depths == nil {
		f.depths = map[uintptr]int{}
	}
	f.depths[goruntime.Goroutine()]++
}

func (f *followers) leave() {
	f.Lock()
	defer f.Unlock()
	g := goruntime.Goroutine()
	if f.depths[g]--; f.depths[g] == 0 {
		delete(f.depths, g)
	}
}

func (f *followers) includeCaller() bool {
	f.Lock()
	defer f.Unlock()
	return f.depths[goruntime.Goroutine()] > 0
}

// begin reports the top frame's start. A thread that is still being made has no one to report as.
func (t *Thread) begin(observe Observer) (follower Follower, outcome *Outcome) {
	if t.observing || !t.alive.Load() || t.caller != nil && t.vm.followers.includeCaller() {
		return nil, nil
	}
	n := t.Stack.Top.Code.Method.Args
	args := slices.Clone(t.Stack.Registers.Values(n)) // the stack may move
	t.unobserved(func() { follower, outcome = observe(t, args) })
	copy(t.Stack.Registers.Values(n), args)
	return follower, outcome
}

// observed returns the observation of the top frame, or nil.
func (t *Thread) observed() *observation {
	if n := len(t.observations); n > 0 && t.observations[n-1].depth == t.Stack.Depth() {
		return t.observations[n-1]
	}
	return nil
}

func (t *Thread) stepOnHook(in *ir.Instr, op ir.Op) error {
	switch o := t.observed(); {
	case op == ir.HookEnter:
		follower, outcome := t.begin(*(*Observer)(in.P))
		if follower != nil {
			t.observations = append(t.observations, &observation{follower: follower, depth: t.Stack.Depth()})
		}
		if outcome != nil {
			return t.leaveObserved(*outcome)
		}
	case op == ir.HookReturn:
		result := *t.Stack.Registers.Slot(in.B)
		result.Bits &= int64(in.K)
		return t.leaveObserved(Outcome{Value: result})
	case o == nil:
	case op == ir.HookLine:
		t.unobserved(func() { o.follower.Line(int(in.K)) })
	case op == ir.HookCall:
		o.calling = true
		t.unobserved(func() { o.follower.Call(t.Stack.Top.Code.Pool.File().Pool.MemberRef(int(in.K))) })
	default:
		o.calling = false
		t.unobserved(func() { o.follower.Called(nil) })
	}
	t.Stack.Top.In = in.Next()
	if t.vm.halted.Load() {
		return ErrHalted
	}
	return nil
}

// noteThrow reports that err has reached the observed frame, if it came from a call.
func (o *observation) noteThrow(t *Thread, err error) {
	if o.calling {
		o.calling = false
		t.unobserved(func() { o.follower.Called(err) })
	}
}

// leaveObserved pops a frame that has hooks. The error is for its caller to handle.
func (t *Thread) leaveObserved(outcome Outcome) error {
	if o := t.observed(); o != nil {
		last := len(t.observations) - 1
		t.observations = slices.Delete(t.observations, last, last+1)
		t.unobserved(func() { outcome = o.follower.End(outcome) })
	}
	if t.Stack.Pop(); outcome.Err == nil {
		t.Stack.Complete(t.Stack.Top.In, outcome.Value)
	}
	return outcome.Err
}
