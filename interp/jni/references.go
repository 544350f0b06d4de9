//go:build linux && (amd64 || arm64)

package jni

import (
	"sync"
	"weak"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/jni/internal/cabi"
)

// A jobject is the address of a slot in Go's heap that holds the object, with its
// kind in the low bits. The kinds are the values of jobjectRefType.
const (
	localKind = iota + 1
	globalKind
	weakKind
	kindMask = 3
)

const slotsPerChunk = 32

// objectOf returns the object of a reference of any kind.
func objectOf(reference uintptr) *heap.Object {
	switch slot := reference &^ kindMask; {
	case slot == 0:
		return nil
	case reference&kindMask == weakKind:
		return cabi.At[pooled[weak.Pointer[heap.Object]]](slot).value.Value()
	default:
		return *cabi.At[*heap.Object](slot)
	}
}

func classOf(reference uintptr) *heap.Class { return heap.ClassOfMirror(objectOf(reference)) }

// locals are a thread's local references.
type locals struct {
	chunks []*[slotsPerChunk]*heap.Object
	used   int
	free   []**heap.Object // slots that have been deleted
	floor  int             // where the top frame's part of free starts
	frames []mark          // of PushLocalFrame
	base   int             // where the running call's part of frames starts
}

// A mark is the state of the locals beneath a frame.
type mark struct{ used, floor, base int }

func (l *locals) push() mark {
	below := mark{l.used, l.floor, l.base}
	l.floor = len(l.free)
	return below
}

func (l *locals) pop(below mark) {
	for ; l.used > below.used; l.used-- {
		*l.slot(l.used - 1) = nil
	}
	l.free, l.floor = l.free[:l.floor], below.floor
}

// open and close frame a call of C, which may leave frames of its own open.
func (l *locals) open() mark {
	below := l.push()
	l.base = len(l.frames)
	return below
}

func (l *locals) close(below mark) {
	for len(l.frames) > l.base {
		l.popFrame()
	}
	l.pop(below)
	l.base = below.base
}

func (l *locals) popFrame() {
	l.pop(l.frames[len(l.frames)-1])
	l.frames = l.frames[:len(l.frames)-1]
}

func (l *locals) slot(i int) **heap.Object {
	return &l.chunks[uint(i)/slotsPerChunk][uint(i)%slotsPerChunk]
}

// local makes a local reference.
func (e *env) local(o *heap.Object) uintptr {
	if o == nil {
		return 0
	}
	var slot **heap.Object
	if l := &e.locals; len(l.free) > l.floor {
		slot, l.free = l.free[len(l.free)-1], l.free[:len(l.free)-1]
	} else {
		if l.used == len(l.chunks)*slotsPerChunk {
			l.chunks = append(l.chunks, new([slotsPerChunk]*heap.Object))
		}
		slot = l.slot(l.used)
		l.used++
	}
	*slot = o
	return cabi.AddressOf(slot) | localKind
}

// result is local for the result of a call that may have failed.
func (e *env) result(o *heap.Object, err error) (uintptr, error) {
	if err != nil {
		return 0, err
	}
	return e.local(o), nil
}

func newLocalRef(e *env, a *cabi.Frame) (uintptr, error) { return e.local(objectOf(a.Ints[1])), nil }

func deleteLocalRef(e *env, a *cabi.Frame) (uintptr, error) {
	if reference := a.Ints[1]; reference&kindMask == localKind {
		if slot := cabi.At[*heap.Object](reference &^ kindMask); *slot != nil {
			*slot, e.locals.free = nil, append(e.locals.free, slot)
		}
	}
	return 0, nil
}

func ensureLocalCapacity(_ *env, a *cabi.Frame) (uintptr, error) {
	const maxCapacity = 65536 // HotSpot's, though neither has a limit on the references themselves
	if n := integer(a.Ints[1]); n < 0 || n > maxCapacity {
		return statusError, nil
	}
	return statusOK, nil
}

func pushLocalFrame(e *env, a *cabi.Frame) (uintptr, error) {
	status, err := ensureLocalCapacity(e, a)
	if status == statusOK {
		e.locals.frames = append(e.locals.frames, e.locals.push())
	}
	return status, err
}

func popLocalFrame(e *env, a *cabi.Frame) (uintptr, error) {
	kept := objectOf(a.Ints[1])
	if len(e.locals.frames) > e.locals.base {
		e.locals.popFrame()
	}
	return e.local(kept), nil
}

// A referencePool holds the global references of one kind. It frees no slot, so a stale reference is harmless to Go.
type referencePool[T any] struct {
	sync.Mutex
	chunks []*[slotsPerChunk]pooled[T]
	free   []*pooled[T]
}

type pooled[T any] struct {
	value T // must come first
	inUse bool
}

func (p *referencePool[T]) add(value T) uintptr {
	p.Lock()
	defer p.Unlock()
	if len(p.free) == 0 {
		chunk := new([slotsPerChunk]pooled[T])
		p.chunks = append(p.chunks, chunk)
		for i := range chunk {
			p.free = append(p.free, &chunk[i])
		}
	}
	slot := p.free[len(p.free)-1]
	p.free, *slot = p.free[:len(p.free)-1], pooled[T]{value, true}
	return cabi.AddressOf(slot)
}

func (p *referencePool[T]) remove(reference uintptr) {
	p.Lock()
	defer p.Unlock()
	if slot := cabi.At[pooled[T]](reference &^ kindMask); slot.inUse {
		*slot, p.free = pooled[T]{}, append(p.free, slot)
	}
}

func newGlobalRef(e *env, a *cabi.Frame) (uintptr, error) {
	if o := objectOf(a.Ints[1]); o != nil {
		return e.owner.globals.add(o) | globalKind, nil
	}
	return 0, nil
}

func newWeakGlobalRef(e *env, a *cabi.Frame) (uintptr, error) {
	if o := objectOf(a.Ints[1]); o != nil {
		return e.owner.weaks.add(weak.Make(o)) | weakKind, nil
	}
	return 0, nil
}

// deleteGlobalRef serves weak references too, since libraries mix the two up.
func deleteGlobalRef(e *env, a *cabi.Frame) (uintptr, error) {
	switch reference := a.Ints[1]; reference & kindMask {
	case globalKind:
		e.owner.globals.remove(reference)
	case weakKind:
		e.owner.weaks.remove(reference)
	}
	return 0, nil
}

func getObjectRefType(_ *env, a *cabi.Frame) (uintptr, error) { return a.Ints[1] & kindMask, nil }

func isSameObject(_ *env, a *cabi.Frame) (uintptr, error) {
	return boolean(objectOf(a.Ints[1]) == objectOf(a.Ints[2])), nil
}
