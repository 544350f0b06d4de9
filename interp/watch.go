package interp

import (
	"context"
	"fmt"
	"log"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/internal/printable"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/ir"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/pattern"
	"github.com/gojvm/gojvm/loader"
)

// A Listener is told of one event of a watched method. It runs on the method's
// own thread, so it may run on several at once.
//
// No watch sees its calls into the VM. With ctx these run on the method's thread too,
// and so have its locks. An error or a panic is a fault, which the Java code does not notice.
type Listener func(ctx context.Context, call *Invocation) error

// Advice holds the listeners of a watch. Any may be nil.
type Advice struct {
	// Before is told of each invocation. Then either Return or Throws is told of its end.
	Before, Return, Throws Listener
	// Line is told when the method reaches a source line.
	Line Listener
	// CallBefore is told of each call that the method makes, and then CallReturn or CallThrows.
	CallBefore, CallReturn, CallThrows Listener

	// Fault is told when a listener fails, or asks for a change that cannot be made.
	// If it is nil, the watch's first fault goes to the standard logger.
	Fault func(error)
}

func (a *Advice) hooks() (hooks ir.Hooks) {
	if a.Line != nil {
		hooks |= ir.AtLines
	}
	if a.CallBefore != nil || a.CallReturn != nil || a.CallThrows != nil {
		hooks |= ir.AtCalls
	}
	return hooks
}

// A Watch applies advice to methods while its module is active, until it is closed.
type Watch struct {
	module  *Module
	text    string
	pattern pattern.Pattern
	given   *Advice                // nil once closed, since frames that are running still have the watch
	advice  atomic.Pointer[Advice] // given while it is in effect, and else nil
	logged  atomic.Bool
}

// watches holds a VM's modules and open watches, oldest first.
type watches struct {
	sync.Mutex
	modules []*Module
	open    []*Watch
}

func (all *watches) of(m *Module) []*Watch {
	return slices.DeleteFunc(slices.Clone(all.open), func(w *Watch) bool { return w.module != m })
}

// shut unloads the modules of a VM that has ended.
func (all *watches) shut() {
	all.Lock()
	modules := slices.Clone(all.modules)
	all.Unlock()
	for _, m := range modules {
		m.Unload()
	}
}

// Watch applies advice to the methods that a pattern selects, in the classes that are
// loaded now or later. A pattern is like "shop.*Service.find*"; docs/watching.md has
// the rules. Invocations that have begun go on unwatched.
//
// Of several watches on a method, whatever their modules, the oldest is outermost:
// it is told first of a start, and last of an end.
func (m *Module) Watch(methods string, advice Advice) (*Watch, error) {
	selection, err := pattern.Parse(methods)
	if err != nil {
		return nil, err
	}
	vm, w := m.namespace.vm, &Watch{module: m, text: methods, pattern: selection, given: &advice}
	vm.watches.Lock()
	defer vm.watches.Unlock()
	if m.state == ModuleUnloaded {
		return nil, fmt.Errorf("%s: %w", m, ErrUnloaded)
	}
	vm.watches.open = append(vm.watches.open, w)
	vm.switchWatches([]*Watch{w}, m.state)
	return w, nil
}

// Close ends the watch, and its methods run as if they had never had it. It does
// not wait for listeners that are running, so one of them may call it.
func (w *Watch) Close() {
	vm := w.module.namespace.vm
	vm.watches.Lock()
	defer vm.watches.Unlock()
	vm.switchWatches([]*Watch{w}, ModuleUnloaded)
}

// Pattern returns the pattern as it was given.
func (w *Watch) Pattern() string { return w.text }

// Methods lists what the pattern selects in the classes loaded so far, each as in
// "int java.lang.Math.max(int, int)", sorted.
func (w *Watch) Methods() (names []string) {
	vm := w.module.namespace.vm
	vm.watches.Lock()
	defer vm.watches.Unlock()
	for _, c := range vm.loadedMatches([]*Watch{w}) {
		for _, m := range w.pattern.Methods(c) {
			names = append(names, classfile.DecodeString(m.String()))
		}
	}
	slices.Sort(names)
	return names
}

// switchWatches makes watches behave as in a module of that state. It and
// the other functions that read classes are called with the VM's watches locked.
func (vm *VM) switchWatches(watches []*Watch, state ModuleState) {
	var changed []*Watch
	for _, w := range watches {
		var advice *Advice
		switch state {
		case ModuleActive:
			advice = w.given
		case ModuleUnloaded:
			w.given = nil
		}
		if w.advice.Swap(advice) != advice {
			changed = append(changed, w)
		}
	}
	vm.watches.open = slices.DeleteFunc(vm.watches.open, func(w *Watch) bool { return w.given == nil })
	vm.applyWatches(vm.loadedMatches(changed))
}

func (vm *VM) loadedMatches(watches []*Watch) (classes []*loader.Class) {
	if len(watches) == 0 || vm.machine.Err() != nil {
		return nil
	}
	for c := range vm.Loaders().Classes() {
		if anySelects(watches, c) {
			classes = append(classes, c)
		}
	}
	return classes
}

func anySelects(watches []*Watch, c *loader.Class) bool {
	return slices.ContainsFunc(watches, func(w *Watch) bool { return len(w.pattern.Methods(c)) > 0 })
}

func (w *Watch) report(advice *Advice, fault error) {
	if advice.Fault != nil {
		advice.Fault(fault)
	} else if !w.logged.Swap(true) {
		log.Printf("gojvm: module %s: %s (later faults of this watch are not logged)", w.module, printable.String(fault.Error()))
	}
}

// watchingNewClasses returns a hook for new classes that applies the watches, and then calls next.
func (vm *VM) watchingNewClasses(next func(*loader.Class)) func(*loader.Class) {
	return func(c *loader.Class) {
		vm.watches.Lock()
		if anySelects(vm.watches.open, c) {
			vm.applyWatches([]*loader.Class{c})
		}
		vm.watches.Unlock()
		if next != nil {
			next(c)
		}
	}
}

// watchesByMethod is what a class's methods have been given.
type watchesByMethod map[*loader.Method][]*Watch

// applyWatches gives the methods of classes the watches that are in effect.
func (vm *VM) applyWatches(classes []*loader.Class) {
	if len(classes) == 0 {
		return
	}
	inEffect := slices.DeleteFunc(slices.Clone(vm.watches.open), func(w *Watch) bool { return w.advice.Load() == nil })
	decorators := map[*heap.Method]machine.Decorator{}
	for _, c := range classes {
		wanted, given := watchesByMethod{}, machine.ClassData[watchesByMethod](vm.machine.Heap.ClassOf(c))
		for _, w := range inEffect {
			for _, def := range w.pattern.Methods(c) {
				wanted[def] = append(wanted[def], w)
			}
		}
		for _, def := range c.Methods() {
			if !slices.Equal(wanted[def], (*given)[def]) {
				m := vm.machine.Heap.MethodOf(def)
				decorators[m] = vm.decoratorFor(m, wanted[def])
			}
		}
		*given = wanted
	}
	vm.machine.Decorate(decorators)
}

func (vm *VM) decoratorFor(m *heap.Method, watches []*Watch) machine.Decorator {
	if len(watches) == 0 {
		return nil
	}
	var hooks ir.Hooks
	for _, w := range watches {
		hooks |= w.given.hooks()
	}
	return machine.Observing(hooks, vm.newWatchedMethod(m, watches).begin)
}
