package machine

import (
	"fmt"
	"path"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/ir"
	"github.com/gojvm/gojvm/loader"
)

// classState is what the machine keeps for a class, beyond its layout.
type classState struct {
	sync.Mutex
	initialization
	data         sync.Map // see ClassData
	constants    map[constantKey]constant
	bootstraps   []classfile.BootstrapMethod
	bootstrapsOf *loader.Pool
	originals    map[*heap.Method]*heap.Code // the bytecode of methods that Bindings.Replace has bound
	replaced     map[*heap.Method]replacement
	firstPool    atomic.Pointer[loader.Pool] // set by the first redefinition
	clinit       atomic.Pointer[heap.Code]   // while it runs
}

func stateOf(c *heap.Class) *classState {
	if c.Runtime.Load() == nil {
		c.Runtime.CompareAndSwap(nil, &classState{})
	}
	return c.Runtime.Load().(*classState)
}

// codeOf returns what a call of m runs, making it at the first call.
func (t *Thread) codeOf(m *heap.Method) (*heap.Code, error) {
	if code := m.Code(); code != nil {
		return code, nil
	}
	if err := m.Class.Def.Link(t.Context); err != nil {
		return nil, err
	}
	return t.makeCode(m)
}

// plainCode makes what a method runs when it has no Decorator.
func (t *Thread) plainCode(m *heap.Method) (*heap.Code, error) {
	if body := t.vm.goBody(m); body != nil {
		return NewStub(m, body), nil
	}
	if unbound := t.vm.Options.Natives.Unbound; unbound != nil && m.Def.Flags().Has(classfile.AccNative) && !m.Polymorphic {
		return NewStub(m, unbound(m)), nil
	}
	return t.translate(m)
}

func (t *Thread) translate(m *heap.Method) (*heap.Code, error) {
	pool := m.Class.Def.Pool()
	member := pool.Declaration(m.Def)
	if _, hasCode := member.Code(); !hasCode {
		return NewStub(m, nil), nil
	}
	if t.translator == nil {
		t.translator = &ir.Translator{}
	}
	defer t.translator.Release()
	code := &heap.Code{Method: m, Member: member, Pool: pool}
	var err error
	if code.Body, err = t.translator.Translate(code.Pool.File().Pool, code.Member); err != nil {
		return nil, t.Throw(StackOverflowError, fmt.Sprintf("%s: %v", m, err))
	}
	return t.vm.withCountdown(code), nil
}

// NewStub makes the code of a method whose body is in Go, or is missing.
func NewStub(m *heap.Method, body Native) *heap.Code {
	switch flags := m.Def.Flags(); {
	case body == nil:
		body = missingBody(m)
	case flags.Has(classfile.AccNative) && flags.Has(classfile.AccSynchronized):
		body = synchronizedBody(m, body)
	}
	return &heap.Code{Method: m, Body: ir.NewStub(ir.CallNative, unsafe.Pointer(&body), m.Args)}
}

func missingBody(m *heap.Method) Native {
	return func(t *Thread, _ Args) (heap.Value, error) {
		switch {
		case m.Def.IsSignaturePolymorphic():
			return heap.Value{}, t.Throw(UnsupportedOperationException,
				fmt.Sprintf("%s.%s cannot be invoked reflectively", path.Base(m.Class.Def.Name()), m.Def.Name()))
		case m.Def.Flags().Has(classfile.AccAbstract):
			return heap.Value{}, t.Throw(AbstractMethodError, "'"+m.String()+"'")
		}
		return heap.Value{}, t.Throw(UnsatisfiedLinkError, "'"+m.String()+"'")
	}
}

func synchronizedBody(m *heap.Method, body Native) Native {
	return func(t *Thread, a Args) (result heap.Value, err error) {
		monitor := t.vm.Mirror(m.Class)
		if !m.Def.IsStatic() {
			monitor = a.Ref(0)
		}
		err = t.Synchronized(monitor, func() error {
			result, err = body(t, a)
			return err
		})
		return result, err
	}
}

// CallOriginal runs the bytecode of the replaced method that is running.
func (t *Thread) CallOriginal(args ...heap.Value) (heap.Value, error) {
	return t.CallBytecode(t.Stack.Top.Code.Method, args...)
}

// CallBytecode is Call, but passes over a replacement of the method.
func (t *Thread) CallBytecode(m *heap.Method, args ...heap.Value) (heap.Value, error) {
	state := stateOf(m.Class)
	state.Lock()
	code := state.originals[m]
	state.Unlock()
	if code == nil || code.Pool != m.Class.Def.Pool() {
		var err error
		if code, err = t.translate(m); err != nil {
			return heap.Value{}, err
		}
		t.vm.TrackShortcuts(code)
		state.Lock()
		if state.originals == nil {
			state.originals = map[*heap.Method]*heap.Code{}
		}
		state.originals[m] = code
		state.Unlock()
	}
	return t.run(code, args)
}
