package code

import (
	"math/bits"
	"slices"
	"sync"
	"unsafe"
	"weak"

	"github.com/gojvm/gojvm/interp/internal/goruntime"
	"github.com/gojvm/gojvm/interp/internal/heap"
)

// An Assumption is something that compiled code takes to stay as it is. Exactly one field is set.
type Assumption struct {
	// Unchanged is a class of which no method is replaced or redefined.
	Unchanged *heap.Class
	// NotOverridden is a method that no class overrides.
	NotOverridden *heap.Method
	// Target is a java.lang.invoke.CallSite that keeps its target.
	Target *heap.Object
	// Global is something of the whole VM.
	Global Global
}

// A Global is an assumption about the whole VM.
type Global uint8

// The global assumptions.
const (
	// SameMappedRange says that no file is mapped outside the range that Registry.MappedRange gave.
	SameMappedRange Global = iota + 1
	// NoUnloading says that nobody wants classes unloaded. Code assumes it if it keeps one alive that its own class would not.
	NoUnloading
)

// key names the assumption without keeping its subject alive. If the address is reused, a version is dropped needlessly.
func (a Assumption) key() uintptr {
	return uintptr(unsafe.Pointer(a.Unchanged)) | uintptr(unsafe.Pointer(a.NotOverridden)) | uintptr(unsafe.Pointer(a.Target)) | uintptr(a.Global)
}

// A Registry installs the versions of one VM, and invalidates them when what they assume changes.
type Registry struct {
	// World is interrupted so that running frames notice.
	World goruntime.World
	// Interpreter is the address at which compiled code calls a method that has no version.
	Interpreter uintptr
	// OnInvalid, if not nil, is told of each version that is invalidated.
	OnInvalid func(*Version)

	mu            sync.Mutex
	dependents    map[uintptr][]weak.Pointer[Version]
	entries       int // in dependents
	sweepAt       int
	compiling     map[*Compilation]bool
	unreadClasses []*heap.WeakClass
	mapped        [2]uintptr
}

// A Compilation collects what a version in the making assumes.
type Compilation struct {
	registry *Registry
	assumed  map[uintptr]bool
	broken   map[uintptr]bool // since it began; guarded by the registry
}

// Begin must precede the first look at anything that will be assumed, and End must follow.
func (r *Registry) Begin() *Compilation {
	c := &Compilation{registry: r, assumed: map[uintptr]bool{}, broken: map[uintptr]bool{}}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.compiling == nil {
		r.compiling, r.dependents = map[*Compilation]bool{}, map[uintptr][]weak.Pointer[Version]{}
	}
	r.compiling[c] = true
	return c
}

// Assume records an assumption.
func (c *Compilation) Assume(a Assumption) { c.assumed[a.key()] = true }

// End puts a version to use, unless it is nil or what it assumes has changed meanwhile. It reports whether it has.
func (c *Compilation) End(v *Version) bool {
	r := c.registry
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.compiling, c)
	for key := range c.broken {
		if c.assumed[key] {
			return false
		}
	}
	if v == nil {
		return false
	}
	dependent := weak.Make(v)
	for key := range c.assumed {
		r.dependents[key] = append(r.dependents[key], dependent)
	}
	if r.entries += len(c.assumed); r.entries > r.sweepAt {
		r.sweep()
	}
	if m := v.Code.Method; v.Loop == nil && m.Code() == v.Code {
		goruntime.NotePublishing()
		m.Entry.Store(v.Entry)
	}
	HistoryOf(v.Code).setVersion(v.Loop, v) // last, since it is what keeps the version before alive
	return true
}

func (r *Registry) sweep() {
	r.entries = 0
	for key, versions := range r.dependents {
		versions = slices.DeleteFunc(versions, func(p weak.Pointer[Version]) bool { return p.Value() == nil })
		if r.dependents[key] = versions; len(versions) == 0 {
			delete(r.dependents, key)
		}
		r.entries += len(versions)
	}
	r.sweepAt = 2*r.entries + 4096
}

// Invalidate says that assumptions have stopped holding. When it returns, no
// frame that made one of them runs another instruction of compiled code.
func (r *Registry) Invalidate(broken ...Assumption) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.invalidate(broken)
}

func (r *Registry) invalidate(broken []Assumption) {
	found := false
	for _, a := range broken {
		for c := range r.compiling {
			c.broken[a.key()] = true
		}
		for _, dependent := range r.dependents[a.key()] {
			if v := dependent.Value(); v != nil && !v.invalid.Swap(true) {
				r.withdraw(v)
				found = true
			}
		}
		delete(r.dependents, a.key())
	}
	if found {
		r.World.Interrupt()
	}
}

// Withdraw makes new calls go to the interpreter. The frames that run the version go on.
func (r *Registry) Withdraw(v *Version) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.withdraw(v)
}

func (r *Registry) withdraw(v *Version) {
	v.Code.Method.Entry.CompareAndSwap(v.Entry, r.Interpreter)
	if h := HistoryOf(v.Code); h.Version(v.Loop) == v {
		h.setVersion(v.Loop, nil)
		v.Code.SetCountdown(0)
	}
	if r.OnInvalid != nil && v.IsInvalid() {
		r.OnInvalid(v)
	}
}

// NoteMapping must be told of a mapped file before Java code learns its address.
// An access to it may fault, which compiled code cannot survive.
func (r *Registry) NoteMapping(start, size uintptr) {
	const granule = 1 << (bits.UintSize * 9 / 16) // 64 GB, so that the range seldom grows
	r.mu.Lock()
	defer r.mu.Unlock()
	wider := [2]uintptr{start &^ (granule - 1), (start + size) | (granule - 1)}
	if r.mapped[1] != 0 {
		wider = [2]uintptr{min(wider[0], r.mapped[0]), max(wider[1], r.mapped[1])}
	}
	if wider != r.mapped {
		r.mapped = wider
		r.invalidate([]Assumption{{Global: SameMappedRange}})
	}
}

// MappedRange returns addresses between which all mapped files lie, or zeros.
func (r *Registry) MappedRange() (first, last uintptr) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.mapped[0], r.mapped[1]
}
