package machine

import (
	"slices"
	"sync/atomic"
	"weak"

	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/ir"
)

// Most calls load their target's code pointer, so they follow a replacement by
// themselves. The others are shortcuts, which do the target's work in place or
// as an intrinsic. While its target is replaced, a shortcut is diverted: its
// operation becomes a real call, and its operands stay as they are. A thread
// that races with either change therefore runs one whole form or the other.

// A Decorator makes the code that runs in place of a method's plain code. It is
// asked at the next call, again whenever the class is redefined, and possibly by
// several threads at once, of whose answers one is kept. No lock is held.
type Decorator func(t *Thread, plain *heap.Code) (*heap.Code, error)

// A replacement says why a method does not run what its class file said.
type replacement struct {
	decorate Decorator
	plain    *heap.Code // once made; kept so that its call sites stay linked
	revised  bool       // its class has been redefined, with another body for it
}

// replacements is guarded by VM.patching, as is classState.replaced.
type replacements struct {
	changes        atomic.Int64              // tells code that was made before a change
	tracked        []weak.Pointer[heap.Code] // code that frames may run, and that no method points to
	nativePrefixes atomic.Pointer[[]string]
}

// Decorate gives each method its decorator, in place of any that it had. A nil
// one restores the method. Every call that starts after it returns follows the
// change, and running frames keep their code. Any goroutine may call it.
func (vm *VM) Decorate(decorators map[*heap.Method]Decorator) {
	vm.patching.Lock()
	defer vm.patching.Unlock()
	shortcuts := false
	var broken []code.Assumption
	defer func() { vm.Versions.Invalidate(broken...) }()
	for m, decorate := range decorators {
		broken = append(broken, code.Assumption{Unchanged: m.Class})
		vm.replace(m, func(r *replacement) { r.decorate = decorate })
		shortcuts = shortcuts || mayBeBypassed(m)
	}
	if shortcuts {
		vm.steerShortcuts()
	}
}

func (vm *VM) isDecorated(m *heap.Method) bool {
	vm.patching.Lock()
	defer vm.patching.Unlock()
	return stateOf(m.Class).replaced[m].decorate != nil
}

// replace edits a method's replacement, and drops its code so that it is made again.
func (vm *VM) replace(m *heap.Method, edit func(*replacement)) {
	state := stateOf(m.Class)
	r := state.replaced[m]
	if r.decorate == nil {
		r.plain = m.Code()
	}
	vm.track(m.Code())
	edit(&r)
	vm.replacements.changes.Add(1)
	if m.Replace(nil); r.decorate == nil {
		m.Replace(r.plain)
	}
	if r.decorate == nil && !r.revised {
		delete(state.replaced, m)
		return
	}
	if state.replaced == nil {
		state.replaced = map[*heap.Method]replacement{}
	}
	state.replaced[m] = r
}

// makeCode gives a linked method that has no code its code, and returns that.
func (t *Thread) makeCode(m *heap.Method) (*heap.Code, error) {
	vm := t.vm
	for {
		var r replacement
		changes := vm.replacements.changes.Load()
		if changes > 0 {
			vm.patching.Lock()
			r = stateOf(m.Class).replaced[m]
			vm.patching.Unlock()
		}
		var err error
		if r.plain == nil {
			if r.plain, err = t.plainCode(m); err != nil {
				return nil, err
			}
		}
		code := r.plain
		if r.decorate != nil {
			vm.TrackShortcuts(r.plain)
			if code, err = r.decorate(t, r.plain); err != nil {
				return nil, err
			}
		}
		if code = vm.install(m, changes, r, code); code != nil {
			return code, nil
		}
	}
}

// install returns the method's code, or nil if a change has overtaken the one offered.
func (vm *VM) install(m *heap.Method, changes int64, r replacement, code *heap.Code) *heap.Code {
	vm.patching.Lock()
	defer vm.patching.Unlock()
	if m.Code() == nil && changes == vm.replacements.changes.Load() {
		if m.Replace(code); r.decorate != nil {
			stateOf(m.Class).replaced[m] = r
		}
	}
	return m.Code()
}

// TrackShortcuts has the calls in some code follow later replacements. It is for
// code that runs without being what a Decorator was given or has returned.
func (vm *VM) TrackShortcuts(code *heap.Code) {
	vm.patching.Lock()
	defer vm.patching.Unlock()
	vm.track(code)
}

func (vm *VM) track(code *heap.Code) {
	if code == nil || code.Tracked {
		return
	}
	tracked := vm.replacements.tracked
	if len(tracked) == cap(tracked) {
		tracked = slices.DeleteFunc(tracked, func(p weak.Pointer[heap.Code]) bool { return p.Value() == nil })
		tracked = slices.Grow(tracked, len(tracked)) // so that sweeps stay rare
	}
	code.Tracked, vm.replacements.tracked = true, append(tracked, weak.Make(code))
}

func mayBeBypassed(m *heap.Method) bool {
	return m.Bypassed || m.Def.Name() == "<init>" && m.Class.Def.IsLinked()
}

// steerShortcuts diverts or restores every shortcut there is, as its target now requires.
func (vm *VM) steerShortcuts() {
	steer := func(body *heap.Code) {
		for i := 0; body != nil && i < len(body.Instrs); i++ {
			in := &body.Instrs[i]
			if shortcut := in.Shortcut(); shortcut != ir.End {
				in.Steer(vm.formOf(code.SiteOf(in), shortcut))
			}
		}
	}
	for def := range vm.System.Classes() {
		if c, prepared := def.Peer().(*heap.Class); prepared {
			for m := range c.MethodsInUse() {
				steer(m.Code())
			}
			steer(stateOf(c).clinit.Load())
		}
	}
	for _, code := range vm.replacements.tracked {
		steer(code.Value())
	}
}

// formOf is the operation that a shortcut must have at present.
func (vm *VM) formOf(site *code.CallSite, shortcut ir.Op) ir.Op {
	switch {
	case vm.replacements.changes.Load() == 0 || !bypasses(site.Target, func(replacement) bool { return true }):
		return shortcut
	case site.Receiver != nil:
		return ir.CallMonomorphic
	}
	return ir.CallDiverted
}

// bypasses reports whether a shortcut for m would skip a method with such a
// replacement. That of a constructor stands for those of the superclasses too.
func bypasses(m *heap.Method, such func(replacement) bool) bool {
	if r, replaced := stateOf(m.Class).replaced[m]; replaced && such(r) {
		return true
	}
	for c := m.Class.Super; c != nil && m.Def.Name() == "<init>"; c = c.Super {
		for replaced, r := range stateOf(c).replaced {
			if replaced.Def.Name() == "<init>" && such(r) {
				return true
			}
		}
	}
	return false
}

// Run is Call for one version of a method's code.
func (t *Thread) Run(code *heap.Code, args ...heap.Value) (heap.Value, error) {
	return t.run(code, args)
}
