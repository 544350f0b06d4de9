package heap

import (
	"unsafe"

	"github.com/gojvm/gojvm/interp/internal/goruntime"
)

// Where compiled code finds things, in bytes from the start of their structures.
const (
	ObjectClass  = int32(unsafe.Offsetof(Object{}.class))
	ObjectLock   = int32(unsafe.Offsetof(Object{}.Lock))
	ObjectLength = int32(unsafe.Offsetof(Object{}.length))

	ClassDisplay      = int32(unsafe.Offsetof(Class{}.display))
	ClassPosition     = int32(unsafe.Offsetof(Class{}.position))
	ClassBit          = int32(unsafe.Offsetof(Class{}.bit))
	ClassFilter       = int32(unsafe.Offsetof(Class{}.filter))
	ClassOthers       = int32(unsafe.Offsetof(Class{}.others))
	ClassDispatch     = int32(unsafe.Offsetof(Class{}.dispatch))
	ClassSuper        = int32(unsafe.Offsetof(Class{}.Super))
	ClassIsInterface  = int32(unsafe.Offsetof(Class{}.isInterface))
	ClassModifiers    = int32(unsafe.Offsetof(Class{}.Modifiers))
	ClassComponent    = int32(unsafe.Offsetof(Class{}.Component))
	ClassKind         = int32(unsafe.Offsetof(Class{}.Kind))
	ClassStoreMask    = int32(unsafe.Offsetof(Class{}.StoreMask))
	ClassMirror       = int32(unsafe.Offsetof(Class{}.Mirror))
	ClassElementShift = int32(unsafe.Offsetof(Class{}.elementShift))

	TableEntries  = int32(unsafe.Offsetof(DispatchTable{}.entries))
	EntryResolved = int32(unsafe.Offsetof(DispatchEntry{}.resolved))
	EntrySelected = int32(unsafe.Offsetof(DispatchEntry{}.Selected))

	MethodEntry       = int32(unsafe.Offsetof(Method{}.Entry))
	MethodSelector    = int32(unsafe.Offsetof(Method{}.selector))
	MethodRefArgs     = int32(unsafe.Offsetof(Method{}.RefArgs))
	MethodPolymorphic = int32(unsafe.Offsetof(Method{}.Polymorphic))
)

// DisplayDepth is the first position in a display at which a miss is not final.
const DisplayDepth = displayDepth

// Position is where the class stands in the displays of its subtypes.
func (c *Class) Position() int32 { return int32(c.position) }

// Selector is where the search for the method starts in a dispatch table, modulo its size.
func (m *Method) Selector() uint32 { return uint32(m.selector) }

// PeerOffset is where instances have their hidden word for Peer.
func (c *Class) PeerOffset() uintptr { return c.peerOffset }

// ElementShift is the logarithm of the size of an array's elements.
func (c *Class) ElementShift() uint8 { return c.elementShift }

// PointerWords has a bit for each of an instance's first 64 words that the collector must see.
func (c *Class) PointerWords() (bits uint64) {
	for i, word := range []byte(c.scannedWords()) {
		if word == pointerWord[0] {
			bits |= 1 << i
		}
	}
	return bits
}

// Adopt makes an object of class c out of zeroed memory with the right size and pointer words.
//
//go:norace
//go:nocheckptr
func (c *Class) Adopt(memory unsafe.Pointer, length int) *Object {
	o := (*Object)(memory)
	o.class, o.length = c, int32(length)
	goruntime.StoreFence()
	return o
}
