package classfile

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
)

// A PoolBuilder is a constant pool that grows. Each method returns the index of
// a constant, adding it only if it is not there yet. Text is modified UTF-8
// (see [EncodeString]) and is written as given.
type PoolBuilder struct {
	data     []byte
	count    int            // constant_pool_count
	indexes  map[string]int // by encoding; the keys are views of data, which is never overwritten
	parsed   *Pool          // the first constants, or nil; they are in indexes only once that is made
	searches int            // see search
	named    map[string]int // the parsed Class constants, by name; made on demand
	latest   parsedText     // see indexOf
	err      error          // the first fault of any builder that uses this pool
}

func newPoolBuilder() *PoolBuilder {
	const typicalConstants, typicalSize = 32, 512
	return &PoolBuilder{data: make([]byte, 0, typicalSize), count: 1, indexes: make(map[string]int, typicalConstants)}
}

// editPool starts from the constants of a parsed pool, which ends at an offset.
func editPool(p *Pool, end int) *PoolBuilder {
	return &PoolBuilder{data: slices.Clip(p.data[headerSize+2 : end]), count: p.Len(), parsed: p}
}

func (p *PoolBuilder) failf(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf(format, args...)
	}
}

// fit returns value, and fails the build unless it lies between low and high.
func (p *PoolBuilder) fit(value, low, high int, what string) int {
	if value < low || value > high {
		p.failTooLarge("%s is %d, but must be from %d to %d", what, value, low, high)
	}
	return value
}

func (p *PoolBuilder) failTooLarge(format string, args ...any) {
	if p.err == nil {
		p.err = errorOfKind(ErrTooLarge, format, args...)
	}
}

// appendU2 appends a number that must fit in two bytes.
func (p *PoolBuilder) appendU2(b []byte, what string, values ...int) []byte {
	for _, v := range values {
		if b = append(b, byte(v>>8), byte(v)); uint(v) > math.MaxUint16 {
			p.fit(v, 0, math.MaxUint16, what)
		}
	}
	return b
}

// search looks through the parsed constants, and returns 0 if it fails or has been
// used too often. Most edits need a few constants that are there, and no index.
func (p *PoolBuilder) search(encoded string) int {
	const worthAnIndex = 48
	if p.searches++; p.searches > worthAnIndex || len(encoded) < 3 {
		return 0
	}
	data, start := view(p.parsed.data), encoded[:3]
	for i, at := range p.parsed.offsets { // an unusable index leads to the magic number, whose first byte is no tag
		if here := data[at:]; here[:3] == start && strings.HasPrefix(here, encoded) && i > 0 && p.parsed.size(i) == len(encoded) {
			return i
		}
	}
	return 0
}

func (p *Pool) size(i int) int { return int(tagTable[p.Tag(i)].size) + len(p.UTF8(i)) }

func (p *PoolBuilder) indexParsed() {
	p.indexes = make(map[string]int, p.count)
	for i := p.parsed.Len() - 1; i > 0; i-- {
		if at := p.parsed.offsets[i]; at != 0 {
			p.indexes[view(p.parsed.data[at:][:p.parsed.size(i)])] = i
		}
	}
}

// intern takes the pool's data with one more constant after it, and keeps that if it is new.
func (p *PoolBuilder) intern(grown []byte) int {
	encoded := view(grown[len(p.data):])
	if p.indexes == nil {
		if i := p.search(encoded); i > 0 {
			p.data = grown[:len(p.data)]
			return i
		}
		p.indexParsed()
	}
	if i, ok := p.indexes[encoded]; ok {
		p.data = grown[:len(p.data)]
		return i
	}
	i := p.count
	p.data, p.indexes[encoded] = grown, i
	if p.count++; Tag(encoded[0]).takesTwoSlots() {
		p.count++
	}
	if p.count > math.MaxUint16 {
		p.failTooLarge("the constant pool has more than %d entries", math.MaxUint16-1)
	}
	return i
}

// Len returns constant_pool_count so far.
func (p *PoolBuilder) Len() int { return p.count }

// Raw adds a constant of any kind from the bytes that follow its tag.
func (p *PoolBuilder) Raw(tag Tag, body []byte) int {
	return p.intern(append(append(p.data, byte(tag)), body...))
}

func (p *PoolBuilder) refs(tag Tag, indexes ...int) int {
	return p.intern(p.appendU2(append(p.data, byte(tag)), "an index", indexes...))
}

// UTF8 adds a Utf8 constant.
func (p *PoolBuilder) UTF8(s string) int {
	return p.intern(append(p.appendU2(append(p.data, byte(TagUTF8)), "the length of a string", len(s)), s...))
}

// Int adds an Integer constant.
func (p *PoolBuilder) Int(v int32) int {
	return p.Raw(TagInteger, binary.BigEndian.AppendUint32(nil, uint32(v)))
}

// Float adds a Float constant.
func (p *PoolBuilder) Float(v float32) int {
	return p.Raw(TagFloat, binary.BigEndian.AppendUint32(nil, math.Float32bits(v)))
}

// Long adds a Long constant.
func (p *PoolBuilder) Long(v int64) int {
	return p.Raw(TagLong, binary.BigEndian.AppendUint64(nil, uint64(v)))
}

// Double adds a Double constant.
func (p *PoolBuilder) Double(v float64) int {
	return p.Raw(TagDouble, binary.BigEndian.AppendUint64(nil, math.Float64bits(v)))
}

// Class adds a Class constant for an internal name or array descriptor.
func (p *PoolBuilder) Class(name string) int {
	if p.named == nil && p.parsed != nil {
		p.named = p.parsed.classesByName()
	}
	if i, ok := p.named[name]; ok {
		return i
	}
	return p.refs(TagClass, p.UTF8(name))
}

// classesByName is far cheaper than an index of all constants, and is all that most frames need.
func (p *Pool) classesByName() map[string]int {
	const constantsPerClass = 10
	classes := make(map[string]int, p.Len()/constantsPerClass)
	for i := p.Len() - 1; i > 0; i-- {
		if p.Tag(i) == TagClass && p.ClassName(i) != "" {
			classes[p.ClassName(i)] = i
		}
	}
	return classes
}

// String adds a String constant.
func (p *PoolBuilder) String(s string) int { return p.refs(TagString, p.UTF8(s)) }

// MethodType adds a MethodType constant.
func (p *PoolBuilder) MethodType(descriptor string) int {
	return p.refs(TagMethodType, p.UTF8(descriptor))
}

// Module adds a Module constant.
func (p *PoolBuilder) Module(name string) int { return p.refs(TagModule, p.UTF8(name)) }

// Package adds a Package constant.
func (p *PoolBuilder) Package(name string) int { return p.refs(TagPackage, p.UTF8(name)) }

// NameAndType adds a NameAndType constant.
func (p *PoolBuilder) NameAndType(name, descriptor string) int {
	return p.refs(TagNameAndType, p.UTF8(name), p.UTF8(descriptor))
}

// Fieldref adds a Fieldref constant.
func (p *PoolBuilder) Fieldref(class, name, descriptor string) int {
	return p.refs(TagFieldref, p.Class(class), p.NameAndType(name, descriptor))
}

// Methodref adds a Methodref constant.
func (p *PoolBuilder) Methodref(class, name, descriptor string) int {
	return p.refs(TagMethodref, p.Class(class), p.NameAndType(name, descriptor))
}

// InterfaceMethodref adds an InterfaceMethodref constant.
func (p *PoolBuilder) InterfaceMethodref(class, name, descriptor string) int {
	return p.refs(TagInterfaceMethodref, p.Class(class), p.NameAndType(name, descriptor))
}

// MethodHandle adds a MethodHandle constant for the member reference at index ref.
func (p *PoolBuilder) MethodHandle(kind RefKind, ref int) int {
	return p.intern(p.appendU2(append(p.data, byte(TagMethodHandle), byte(kind)), "an index", ref))
}

// Dynamic adds a Dynamic constant. bootstrap comes from [Builder.AddBootstrapMethod].
func (p *PoolBuilder) Dynamic(bootstrap int, name, descriptor string) int {
	return p.refs(TagDynamic, bootstrap, p.NameAndType(name, descriptor))
}

// InvokeDynamic adds an InvokeDynamic constant. bootstrap comes from [Builder.AddBootstrapMethod].
func (p *PoolBuilder) InvokeDynamic(bootstrap int, name, descriptor string) int {
	return p.refs(TagInvokeDynamic, bootstrap, p.NameAndType(name, descriptor))
}

// optional returns add(name), or index 0 for "".
func optional(add func(string) int, name string) int {
	if name == "" {
		return 0
	}
	return add(name)
}

func (p *PoolBuilder) classes(names []string) []int {
	indexes := make([]int, len(names))
	for i, name := range names {
		indexes[i] = p.Class(name)
	}
	return indexes
}
