package interp

import (
	"errors"
	"fmt"
	"slices"
)

// A Namespace holds the modules of one tenant. What is done in it, or to it, leaves other
// namespaces as they are, though their modules have the same names or watch the same methods.
type Namespace struct {
	vm   *VM
	name string
}

// Namespace returns the namespace of that name. It need not be made first.
func (vm *VM) Namespace(name string) Namespace { return Namespace{vm, name} }

// Namespaces returns those that have modules, sorted by name.
func (vm *VM) Namespaces() (namespaces []Namespace) {
	vm.watches.Lock()
	defer vm.watches.Unlock()
	var names []string
	for _, m := range vm.watches.modules {
		names = append(names, m.namespace.name)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		namespaces = append(namespaces, vm.Namespace(name))
	}
	return namespaces
}

// Name returns the namespace's name.
func (n Namespace) Name() string { return n.name }

// ErrModuleExists is the error of loading a module under a name that its namespace has in use.
var ErrModuleExists = errors.New("the name is in use")

// Load makes a module that has no watches yet, and is not active.
func (n Namespace) Load(name string) (*Module, error) {
	all := &n.vm.watches
	all.Lock()
	defer all.Unlock()
	m := &Module{namespace: n, name: name, unloaded: make(chan struct{})}
	switch {
	case n.vm.machine.Err() != nil:
		return nil, n.vm.publicError(n.vm.machine.Err())
	case name == "":
		return nil, errors.New("a module needs a name")
	case slices.ContainsFunc(all.modules, func(other *Module) bool { return other.namespace == n && other.name == name }):
		return nil, fmt.Errorf("module %s: %w", m, ErrModuleExists)
	}
	all.modules = append(all.modules, m)
	return m, nil
}

// Modules returns those that have not been unloaded, oldest first.
func (n Namespace) Modules() []*Module {
	n.vm.watches.Lock()
	defer n.vm.watches.Unlock()
	return slices.DeleteFunc(slices.Clone(n.vm.watches.modules), func(m *Module) bool { return m.namespace != n })
}

// Module returns the module of that name, or nil.
func (n Namespace) Module(name string) *Module {
	for _, m := range n.Modules() {
		if m.name == name {
			return m
		}
	}
	return nil
}

// Unload unloads all the namespace's modules.
func (n Namespace) Unload() {
	for _, m := range n.Modules() {
		m.Unload()
	}
}

// A ModuleState is a stage in the life of a [Module].
type ModuleState int

// The states. Only the watches of an active module are told of anything, or cost any time.
const (
	ModuleLoaded ModuleState = iota
	ModuleActive
	ModuleFrozen
	ModuleUnloaded
)

// String returns "loaded", "active", "frozen" or "unloaded".
func (s ModuleState) String() string {
	if s < ModuleLoaded || s > ModuleUnloaded {
		return fmt.Sprintf("ModuleState(%d)", int(s))
	}
	return [...]string{"loaded", "active", "frozen", "unloaded"}[s]
}

// ErrUnloaded is the error of using a module that has been unloaded.
var ErrUnloaded = errors.New("the module is unloaded")

// A Module is a group of watches that are switched on and off together. It has nothing to do
// with Java's module system. No method waits for listeners that are running, so these may call any.
type Module struct {
	namespace Namespace
	name      string
	unloaded  chan struct{}
	state     ModuleState // guarded by the VM's watches
}

// Name returns the name that the module was loaded with.
func (m *Module) Name() string { return m.name }

// String returns the namespace and the name, as in "default/logging".
func (m *Module) String() string { return m.namespace.name + "/" + m.name }

// State returns the module's present state.
func (m *Module) State() ModuleState {
	m.namespace.vm.watches.Lock()
	defer m.namespace.vm.watches.Unlock()
	return m.state
}

// Watches returns the module's open watches, oldest first.
func (m *Module) Watches() []*Watch {
	all := &m.namespace.vm.watches
	all.Lock()
	defer all.Unlock()
	return all.of(m)
}

// Activate puts the watches into effect, for every invocation that starts after it returns.
func (m *Module) Activate() error { return m.become(ModuleActive) }

// Freeze takes the watches out of effect until Activate. Meanwhile
// nothing is told even of invocations that have begun.
func (m *Module) Freeze() error { return m.become(ModuleFrozen) }

// Unload closes the watches and frees the name. Closing the VM unloads every module.
func (m *Module) Unload() { _ = m.become(ModuleUnloaded) } // it fails only if there is nothing to do

// Done is closed when the module is unloaded.
func (m *Module) Done() <-chan struct{} { return m.unloaded }

func (m *Module) become(state ModuleState) error {
	vm := m.namespace.vm
	vm.watches.Lock()
	defer vm.watches.Unlock()
	if m.state == ModuleUnloaded {
		return fmt.Errorf("%s: %w", m, ErrUnloaded)
	}
	m.state = state
	vm.switchWatches(vm.watches.of(m), state)
	if state == ModuleUnloaded {
		vm.watches.modules = slices.DeleteFunc(vm.watches.modules, func(other *Module) bool { return other == m })
		close(m.unloaded)
	}
	return nil
}
