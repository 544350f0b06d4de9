package heap

import (
	"math/bits"
	"strings"
	"sync/atomic"
	"unsafe"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/goruntime"
)

// hasPeer lists the JDK classes whose instances have a hidden word for Peer.
func hasPeer(name string) bool {
	switch name {
	case "java/lang/Class", "java/lang/ClassLoader", "java/lang/Module", "java/lang/Thread",
		"java/lang/ref/Reference", "java/lang/invoke/ResolvedMethodName", "jdk/internal/reflect/ConstantPool":
		return true
	}
	return false
}

// StaticBase is the offset of the first static field in a mirror. The fields of
// java.lang.Class itself come before it.
const StaticBase = 192

type layout struct {
	// Size is the number of bytes in an instance.
	Size         uintptr
	goType       unsafe.Pointer
	scanned      bool
	end          uintptr // of the last field, where a subclass goes on
	words        pointerMap
	staticWords  pointerMap
	peerOffset   uintptr
	gap          uintptr // four bytes before end that no field has, or 0
	hashOffset   uintptr // see IdentityHash
	elementShift uint8
}

func (c *Class) layOutArray() {
	c.elementShift = uint8(bits.TrailingZeros(uint(c.Component.Kind.Size())))
	if c.StoreMask = 0xff; c.Component.Kind == KindBoolean {
		c.StoreMask = 1
	}
}

func (c *Class) layOutFields() {
	defs := c.Def.Fields()
	c.Fields = make([]Field, len(defs))
	for i, def := range defs {
		c.Fields[i] = Field{Def: def, Class: c, Kind: KindOf(def.Descriptor()), Volatile: def.Flags().Has(classfile.AccVolatile)}
	}

	statics := packer{end: StaticBase}
	statics.pack(c.Fields, true)
	c.staticWords = statics.finish()[StaticBase/wordSize:]

	instance := packer{end: firstFieldOffset, words: []byte(headerWords)}
	if c.Super != nil {
		instance = packer{end: c.Super.end, words: []byte(c.Super.words), gap: c.Super.gap}
		c.peerOffset = c.Super.peerOffset
	}
	instance.pack(c.Fields, false)
	if c.Def.Loader().Parent() == nil && hasPeer(c.Def.Name()) {
		c.peerOffset = instance.take(KindRef)
		if c.Def.Name() == "java/lang/Class" {
			instance.end = max(instance.end, StaticBase)
		}
	}
	c.end, c.words = instance.end, instance.finish()
	c.Size = uintptr(len(c.words)) * wordSize
	if c.gap, c.hashOffset = instance.gap, instance.gap; c.Size-c.end >= 4 {
		c.hashOffset = c.Size - 4
	}
	c.scanned = strings.Contains(string(c.scannedWords()), pointerWord)
}

// scannedWords spares the collector the class word of a class that it cannot free.
func (c *Class) scannedWords() pointerMap {
	if c.Permanent {
		return scalarWord + c.words[1:]
	}
	return c.words
}

// instanceType is found at the first allocation, because most classes never have
// instances and a Go type is dear.
func (c *Class) instanceType() goruntime.Type {
	t := c.heap.typeFor(c.scannedWords())
	atomic.StorePointer(&c.goType, unsafe.Pointer(t))
	return t
}

// A packer gives fields their offsets.
type packer struct {
	end, gap uintptr
	words    []byte
}

// pack fills the gap after the superclass's last field, then places references
// together, which keeps the pointer maps few, and then the rest by falling size.
func (p *packer) pack(fields []Field, static bool) {
	each := func(fits func(Kind) bool) {
		for i := range fields {
			if f := &fields[i]; f.Offset == 0 && f.Def.IsStatic() == static && fits(f.Kind) {
				f.Offset = p.take(f.Kind)
			}
		}
	}
	for size := uintptr(4); size > 0 && p.end%wordSize != 0; size /= 2 {
		each(func(k Kind) bool { return k.Size() == size && p.end%wordSize != 0 && p.end%size == 0 })
	}
	each(func(k Kind) bool { return k == KindRef })
	for size := uintptr(wordSize); size > 0; size /= 2 {
		each(func(k Kind) bool { return k.Size() == size })
	}
}

func (p *packer) take(k Kind) uintptr {
	offset := (p.end + k.Size() - 1) &^ (k.Size() - 1)
	if offset-p.end >= 4 {
		p.gap = offset - 4
	}
	p.end = offset + k.Size()
	if k == KindRef {
		p.pad()
		p.words[offset/wordSize] = pointerWord[0]
	}
	return offset
}

func (p *packer) pad() {
	for uintptr(len(p.words))*wordSize < p.end {
		p.words = append(p.words, scalarWord[0])
	}
}

func (p *packer) finish() pointerMap {
	p.pad()
	return pointerMap(p.words)
}
