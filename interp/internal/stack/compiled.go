package stack

import (
	"iter"
	"unsafe"

	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/goruntime"
	"github.com/gojvm/gojvm/interp/internal/heap"
)

// Compiled frames lie on a second stack, which grows downwards and has the same slots as the
// first: a word for primitives and one for references. A frame's lowest slot is its header,
// with the address to which its callee returns and the frame's code.Version. The arguments
// that do not fit in registers follow, from slot 1 on.
//
// A run of compiled frames starts with an entry frame, whose header has no version. On the
// interpreter's stack, one bridge frame stands for the whole run.

const (
	initialCompiledSlots = 128
	// compiledSlack is the room below Compiled.Limit, for small leaf methods and for stubs.
	compiledSlack = MaxLeafSlots + 4
	// MaxLeafSlots is the largest frame that a method which calls nothing may take without checking the stack.
	MaxLeafSlots = 8
)

// Compiled is a thread's side of compiled code, which keeps a pointer to it in a register.
type Compiled struct {
	// Limit is the lowest address that a frame may have.
	Limit uintptr
	// Budget is how many bytes may be allocated before Go has to be asked.
	Budget int64
	Thread *heap.Object
	LockID uint32

	// Operand is what a request is about, and Target where an entry frame calls.
	Operand unsafe.Pointer
	Target  uintptr
	// Result is what a call returns. Like a saved register, it has a reference in both words.
	Result heap.Value

	goruntime.Context

	// Saved and Floats are the top frame's registers, if its site has saved them, or a call's arguments.
	Saved  [32]heap.Value
	Floats [32]uint64

	// Entering is the version that an entry frame is about to call.
	Entering *code.Version

	slots    []heap.Value
	maxSlots int
	runs     []int           // the height of the stack below each
	diverted map[int]uintptr // by height: return addresses that Divert has replaced
}

// Compiled returns the stack of compiled frames, or nil if the thread has never needed one.
func (s *Stack) Compiled() *Compiled { return s.compiled.Load() }

// AddCompiled gives the thread its stack of compiled frames, or a host to the one that Unpack has made.
func (s *Stack) AddCompiled(world *goruntime.World, host goruntime.Host) *Compiled {
	c := s.Compiled()
	if c == nil {
		c = s.newCompiled()
	}
	c.Init(world, host)
	s.compiled.Store(c)
	return c
}

func (s *Stack) newCompiled() *Compiled {
	c := &Compiled{LockID: s.LockID, maxSlots: s.maxSlots}
	c.resize(initialCompiledSlots, 0)
	return c
}

// The last slot stays unused, so that no address lies beyond the allocation.
func (c *Compiled) bottom() uintptr { return uintptr(unsafe.Pointer(&c.slots[len(c.slots)-1])) }

// height is how many slots are in use.
func (c *Compiled) height() int { return int((c.bottom() - c.SP) / slotSize) }

func (c *Compiled) setHeight(height int) { c.SP = c.bottom() - uintptr(height)*slotSize }

func (c *Compiled) slotsFrom(height int) []heap.Value { return c.slots[len(c.slots)-1-height:] }

func (c *Compiled) resize(size, height int) {
	slots := make([]heap.Value, size)
	if c.slots != nil {
		copy(slots[size-1-height:], c.slotsFrom(height))
	}
	c.slots, c.Limit = slots, uintptr(unsafe.Pointer(&slots[compiledSlack]))
	c.setHeight(height)
}

// Reserve makes room for so many more slots, and reports whether they are allowed.
func (c *Compiled) Reserve(slots int) bool {
	needed := c.height() + slots + compiledSlack + 1
	if needed > len(c.slots) && needed <= c.maxSlots {
		c.resize(min(max(needed, 2*len(c.slots)), c.maxSlots), c.height())
	}
	return needed <= len(c.slots)
}

// Arguments are the top frame's slots for the arguments of a call.
func (c *Compiled) Arguments(n int) []heap.Value { return c.slotsFrom(c.height())[1 : 1+n] }

// BeginRun pushes an entry frame with room for so many arguments, unless a frame of the version would not fit above it.
func (c *Compiled) BeginRun(v *code.Version, arguments int) bool {
	if !c.Reserve(1 + arguments + v.FrameSlots) {
		return false
	}
	height := c.height()
	c.runs, c.Entering, c.Target = append(c.runs, height), v, v.Body
	c.setHeight(height + 1 + arguments)
	c.slotsFrom(height + 1 + arguments)[0].Ref = nil
	return true
}

// EndRun pops the top run.
func (c *Compiled) EndRun() {
	c.setHeight(c.runs[len(c.runs)-1])
	c.runs = c.runs[:len(c.runs)-1]
}

// A CompiledFrame is a frame of compiled code, as it stands at a site.
type CompiledFrame struct {
	Version *code.Version
	Site    *code.Site
	height  int
}

// frameAt returns a frame with no version for an entry frame.
//
//go:nocheckptr
func (c *Compiled) frameAt(height int) CompiledFrame {
	header := c.slotsFrom(height)[0]
	v, address := (*code.Version)(unsafe.Pointer(header.Ref)), uintptr(header.Bits)
	if v == nil {
		return CompiledFrame{}
	}
	if !v.Contains(address) {
		address = c.diverted[height]
	}
	return CompiledFrame{v, v.SiteAt(address), height}
}

// Top is the top frame. It has no version if the run has no frame left.
func (c *Compiled) Top() CompiledFrame { return c.frameAt(c.height()) }

// Pop drops the top frame.
func (c *Compiled) Pop(top CompiledFrame) { c.setHeight(top.height - top.Version.FrameSlots) }

// run yields the frames of a run, from the top down. The runs are numbered from the top, too.
func (c *Compiled) run(n int) iter.Seq[CompiledFrame] {
	return func(yield func(CompiledFrame) bool) {
		height := c.height()
		if n > 0 {
			height = c.runs[len(c.runs)-n]
		}
		for f := c.frameAt(height); f.Version != nil && yield(f); {
			f = c.frameAt(f.height - f.Version.FrameSlots)
		}
	}
}

// Divert makes the calls from invalid versions return to another address, which depends on their sites.
func (c *Compiled) Divert(to func(*code.Site) uintptr) {
	for n := range c.runs {
		for f := range c.run(n) {
			header := &c.slotsFrom(f.height)[0]
			if f.Version.IsInvalid() && !f.Site.Kind.SavesRegisters() && f.Version.Contains(uintptr(header.Bits)) {
				if c.diverted == nil {
					c.diverted = map[int]uintptr{}
				}
				c.diverted[f.height], header.Bits = uintptr(header.Bits), int64(to(f.Site))
			}
		}
	}
}

// ShadeAll passes all that compiled code may overwrite with no barrier to the collection that has begun.
func (c *Compiled) ShadeAll() {
	clear(c.slots[:len(c.slots)-1-c.height()])
	for _, values := range [][]heap.Value{c.slotsFrom(c.height()), c.Saved[:], {c.Result}} {
		for _, v := range values {
			c.Shade(unsafe.Pointer(v.Ref))
		}
	}
	c.Shade(c.Operand)
	c.Shade(nil)
}

// dropLeftovers is the part of Stack.DropLeftovers for compiled frames. Whoever takes
// arguments from Saved or from a frame's slots keeps a copy across a poll.
func (c *Compiled) dropLeftovers() {
	clear(c.slots[:len(c.slots)-1-c.height()])
	if len(c.runs) == 0 || c.Top().Version == nil || !c.Top().Site.Kind.SavesRegisters() {
		c.Saved, c.Result, c.Operand = [32]heap.Value{}, heap.Value{}, nil
	}
	for n := range c.runs {
		below := c.runs[len(c.runs)-1-n]
		entry := below
		for f := range c.run(n) {
			for i, slots := 1, c.slotsFrom(f.height); i < min(f.Version.FrameSlots, 64); i++ {
				if f.Site.LiveRefs>>i&1 == 0 {
					slots[i].Ref = nil
				}
			}
			entry = f.height - f.Version.FrameSlots
		}
		clear(c.slotsFrom(entry)[1 : entry-below]) // the arguments, which the callee has taken
	}
}
