// Package hprof writes heap dumps in HotSpot's format, "JAVA PROFILE 1.0.2", which memory analyzers read.
package hprof

import (
	"bufio"
	"encoding/binary"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// The tags of records.
const (
	tagText      = 0x01
	tagLoadClass = 0x02
	tagTrace     = 0x05
	tagSegment   = 0x1c
	tagEnd       = 0x2c
)

// The tags of the entries in a segment.
const (
	tagLocal          = 0x03
	tagLoadedClass    = 0x05
	tagThread         = 0x08
	tagClass          = 0x20
	tagInstance       = 0x21
	tagReferenceArray = 0x22
	tagPrimitiveArray = 0x23
)

const (
	idSize      = 8
	emptyTrace  = 1 // the number of the trace that says nothing of where an object was made
	segmentSize = 1 << 20
)

type writer struct {
	vm      *machine.VM
	out     *bufio.Writer // which keeps its first error
	pending []byte        // the body of the next record
	texts   map[string]uint64
	classes map[*heap.Class]bool
}

// Write dumps what the roots lead to. An object's id is its address.
func Write(out io.Writer, vm *machine.VM, roots machine.Roots) error {
	w := &writer{vm: vm, out: bufio.NewWriter(out), texts: map[string]uint64{}, classes: map[*heap.Class]bool{}}
	w.pending = append(w.pending, "JAVA PROFILE 1.0.2\x00"...)
	w.put(4, idSize).put(8, uint64(time.Now().UnixMilli())).flush()

	// Readers want the names and the classes before any object.
	for o := range roots.Reachable() {
		w.declare(o.Class())
		w.declare(o.Mirrored())
	}
	for thread := range len(roots.Threads) + 1 {
		w.put(4, uint64(emptyTrace+thread)).put(4, uint64(thread)).put(4, 0).endRecord(tagTrace)
	}
	for c := range w.classes {
		w.class(c)
	}
	w.roots(roots)
	for o := range roots.Reachable() {
		if len(w.pending) > segmentSize {
			w.endRecord(tagSegment)
		}
		switch c, mirrored := o.Class(), o.Mirrored(); {
		case !w.classes[c]: // it has been loaded since
		case c.Component != nil:
			w.array(o)
		case mirrored == nil || mirrored.Def.IsPrimitive():
			w.instance(o)
		}
	}
	w.endRecord(tagSegment)
	w.endRecord(tagEnd)
	return w.out.Flush()
}

// put adds a number of so many bytes.
func (w *writer) put(size uintptr, n uint64) *writer {
	var word [8]byte
	binary.BigEndian.PutUint64(word[:], n)
	w.pending = append(w.pending, word[8-size:]...)
	return w
}

func (w *writer) id(o *heap.Object) *writer { return w.put(idSize, uint64(o.Address())) }

func (w *writer) value(kind heap.Kind, v heap.Value) {
	if kind == heap.KindRef {
		w.id(v.Ref)
	} else {
		w.put(kind.Size(), uint64(v.Bits))
	}
}

func (w *writer) kind(k heap.Kind) *writer {
	return w.put(1, uint64(strings.IndexByte("..L.ZCFDBSIJ", byte(k))))
}

func (w *writer) flush() {
	_, _ = w.out.Write(w.pending)
	w.pending = w.pending[:0]
}

func (w *writer) endRecord(tag byte) { w.beginRecord(tag, 0) }

// beginRecord writes a record that has what is pending, and so many bytes that the caller will flush.
func (w *writer) beginRecord(tag byte, more uintptr) {
	const noTime = "\x00\x00\x00\x00"
	_, _ = w.out.Write(binary.BigEndian.AppendUint32(append([]byte{tag}, noTime...), uint32(len(w.pending))+uint32(more)))
	w.flush()
}

func (w *writer) declareText(text string) uint64 {
	if w.texts[text] == 0 {
		w.texts[text] = uint64(len(w.texts) + 1)
		w.put(idSize, w.texts[text])
		w.pending = append(w.pending, text...)
		w.endRecord(tagText)
	}
	return w.texts[text]
}

func (w *writer) declare(c *heap.Class) {
	if c == nil || w.classes[c] || c.Def.IsPrimitive() {
		return
	}
	w.classes[c] = true
	for _, f := range c.Fields {
		w.declareText(f.Def.Name())
	}
	name := w.declareText(c.Def.Name())
	w.put(4, uint64(len(w.classes))).id(w.vm.Mirror(c)).put(4, emptyTrace).put(idSize, name).endRecord(tagLoadClass)
	w.declare(c.Super)
	w.declare(c.Component)
}

func (w *writer) class(c *heap.Class) {
	const signersDomainAndReserved = 4
	mirror := w.vm.Mirror(c)
	w.put(1, tagClass).id(mirror).put(4, emptyTrace).id(w.vm.Mirror(c.Super)).id(machine.LoaderObject(c.Def.Loader()))
	for range signersDomainAndReserved {
		w.id(nil)
	}
	w.put(4, uint64(c.Size)).put(2, 0) // and no constants
	for _, static := range []bool{true, false} {
		fields := slices.DeleteFunc(slices.Clone(c.Fields), func(f heap.Field) bool { return f.Def.IsStatic() != static })
		w.put(2, uint64(len(fields)))
		for _, f := range fields {
			if w.put(idSize, w.texts[f.Def.Name()]).kind(f.Kind); static {
				w.value(f.Kind, f.Get(mirror))
			}
		}
	}
}

func (w *writer) roots(roots machine.Roots) {
	const unknownFrame = math.MaxUint32
	for _, mirror := range roots.Classes {
		w.put(1, tagLoadedClass).id(mirror)
	}
	for i, thread := range roots.Threads {
		number := uint64(i + 1)
		w.put(1, tagThread).id(thread.Object).put(4, number).put(4, emptyTrace+number)
		for _, o := range thread.Locals {
			w.put(1, tagLocal).id(o).put(4, number).put(4, unknownFrame)
		}
	}
}

func (w *writer) instance(o *heap.Object) {
	w.put(1, tagInstance).id(o).put(4, emptyTrace).id(w.vm.Mirror(o.Class())).put(4, 0)
	start := len(w.pending)
	for c := o.Class(); c != nil; c = c.Super {
		for i := range c.Fields {
			if f := &c.Fields[i]; !f.Def.IsStatic() {
				w.value(f.Kind, f.Get(o))
			}
		}
	}
	binary.BigEndian.PutUint32(w.pending[start-4:], uint32(len(w.pending)-start))
}

// array cuts short one that no record can hold, as HotSpot does.
func (w *writer) array(o *heap.Object) {
	kind := o.Class().Component.Kind
	length := min(uintptr(o.Len()), (math.MaxUint32-2*segmentSize)/kind.Size())
	if kind == heap.KindRef {
		w.put(1, tagReferenceArray).id(o).put(4, emptyTrace).put(4, uint64(length)).id(w.vm.Mirror(o.Class()))
	} else {
		w.put(1, tagPrimitiveArray).id(o).put(4, emptyTrace).put(4, uint64(length)).kind(kind)
	}
	isLarge := length*kind.Size() > segmentSize
	if isLarge {
		w.beginRecord(tagSegment, length*kind.Size())
	}
	for i := range int(length) {
		if w.value(kind, o.Element(i).Load(kind)); isLarge && len(w.pending) > segmentSize {
			w.flush()
		}
	}
	if isLarge {
		w.flush()
	}
}
