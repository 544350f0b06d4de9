package heap

import (
	"math/bits"
	"slices"
	"sync/atomic"
)

// A class's display holds its first superclasses by depth, and after them a
// cache of the interfaces, arrays and deeper classes that it has been found to
// be a subtype of. Each class has one position in the displays of its subtypes,
// so that a check is one load.
const (
	displayDepth = 8
	displaySize  = 16
)

type supertypes struct {
	display  [displaySize]atomic.Pointer[Class]
	position uint
	bit      uint64 // stands for this class in a filter
	filter   uint64 // the bits of all supertypes, and perhaps more
	depth    uint
	// others are the supertypes that have no fixed place in the display, less most arrays.
	others []*Class
}

func (c *Class) placeInHierarchy(serial uint) {
	c.bit = bits.RotateLeft64(1, int(serial))
	c.filter = c.bit
	if c.Super != nil {
		c.depth = c.Super.depth + 1
		c.filter |= c.Super.filter
		c.others = slices.Clip(c.Super.others)
		for i := range min(c.depth, displayDepth) {
			c.display[i].Store(c.Super.display[i].Load())
		}
	}
	for _, implemented := range c.Def.Interfaces() {
		super := c.heap.ClassOf(implemented)
		c.filter |= super.filter
		for _, other := range super.others {
			if !slices.Contains(c.others, other) {
				c.others = append(c.others, other)
			}
		}
	}
	if c.Component != nil && c.Component.Kind == KindRef {
		c.filter = ^uint64(0) // by covariance, its supertypes may not exist yet
	}
	c.position = c.depth
	if c.depth >= displayDepth || c.Component != nil || c.Def.IsInterface() {
		c.position = displayDepth + serial%(displaySize-displayDepth)
		c.others = append(c.others, c)
	}
	c.display[c.position].Store(c)
}

// IsKnownSubtypeOf is the fast half of IsSubtypeOf: only its yes is final.
func (c *Class) IsKnownSubtypeOf(target *Class) bool {
	return c.display[target.position%displaySize].Load() == target
}

// IsKnownUnrelatedTo reports whether c is plainly not a subtype of target, when
// IsKnownSubtypeOf has said no.
func (c *Class) IsKnownUnrelatedTo(target *Class) bool {
	return target.position < displayDepth || c.filter&target.bit == 0
}

// IsSubtypeOf reports whether an instance of c is one of target (JVMS §6.5 checkcast).
func (c *Class) IsSubtypeOf(target *Class) bool {
	if c.IsKnownSubtypeOf(target) {
		return true
	}
	if c.IsKnownUnrelatedTo(target) || !c.Def.IsSubtypeOf(target.Def) {
		return false
	}
	c.display[target.position].Store(target)
	return true
}
