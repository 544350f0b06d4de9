package lang

import (
	"math"
	"sync"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/loader"
)

// A reflective object keeps its annotations as bytes, and parses them when it likes
// with the constant pool of its class. So that a redefinition in between does no
// harm, that is always the first pool, extended by what later annotations need.

// annotationBytes returns an attribute of the version of a class that has that pool, or null.
func annotationBytes(vm *machine.VM, pool *loader.Pool, attributes classfile.AttributeTable, name string) *heap.Object {
	attribute, ok := attributes.Attribute(name)
	if !ok || pool.File().Major < classfile.Java5 {
		return nil
	}
	first := machine.FirstPool(vm.Heap.ClassOf(pool.Holder()))
	if first.File() == pool.File() {
		return vm.NewBytes(attribute.Data)
	}
	later := laterConstantsOf(vm, first)
	return vm.NewBytes(attribute.RenumberAnnotations(func(index int) int { return later.add(first, pool, index) }))
}

// laterConstants are those of a class's later pools, numbered on from the end of its first.
type laterConstants struct {
	sync.Mutex
	places  []constantPlace
	byValue map[constantValue]int
}

type constantPlace struct {
	pool  *loader.Pool
	index int
}

type constantValue struct {
	tag  classfile.Tag
	text string
	bits int64
}

func laterConstantsOf(vm *machine.VM, first *loader.Pool) *laterConstants {
	return machine.ClassData[laterConstants](vm.Heap.ClassOf(first.Holder()))
}

// add returns the number of a constant, or 0, which is none, if the numbers have run out.
func (l *laterConstants) add(first, pool *loader.Pool, index int) int {
	constants := pool.File().Pool
	value := constantValue{tag: constants.Tag(index)}
	switch value.tag {
	case classfile.TagInteger:
		value.bits = int64(constants.Int(index))
	case classfile.TagLong:
		value.bits = constants.Long(index)
	case classfile.TagFloat:
		value.bits = heap.Float(constants.Float(index)).Bits
	case classfile.TagDouble:
		value.bits = heap.Double(constants.Double(index)).Bits
	default:
		value.text = constants.UTF8(index)
	}
	l.Lock()
	defer l.Unlock()
	if next := first.File().Pool.Len() + len(l.places); l.byValue[value] == 0 && next <= math.MaxUint16 {
		if l.byValue == nil {
			l.byValue = map[constantValue]int{}
		}
		l.byValue[value], l.places = next, append(l.places, constantPlace{pool, index})
	}
	return l.byValue[value]
}

// find undoes add. It returns its arguments if there is no such constant.
func (l *laterConstants) find(first *loader.Pool, index int) (*loader.Pool, int) {
	l.Lock()
	defer l.Unlock()
	if i := index - first.File().Pool.Len(); i < len(l.places) {
		return l.places[i].pool, l.places[i].index
	}
	return first, index
}
