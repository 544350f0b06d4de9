package machine

import (
	"cmp"
	"encoding/binary"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"
	"weak"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
)

func (vm *VM) stringOver(value *heap.Object, coder int) *heap.Object {
	s := vm.known.string.Allocate()
	vm.known.stringValue.SetRef(s, value)
	vm.known.stringCoder.Set(s, heap.Int(coder))
	return s
}

// AllocateString makes a string of so many chars, within the heap limit, for the caller to fill in.
func (t *Thread) AllocateString(chars int, wide bool) (s *heap.Object, content []byte, err error) {
	coder := heap.Latin1
	if wide {
		coder = heap.UTF16
	}
	value, err := t.NewArray(t.vm.known.byteArray, chars<<coder)
	if err != nil {
		return nil, nil, err
	}
	return t.vm.stringOver(value, coder), value.Bytes(), nil
}

// NewBytes makes a byte array of a copy of data, which is not counted against the heap limit.
func (vm *VM) NewBytes(data []byte) *heap.Object {
	array := vm.known.byteArray.AllocateArray(len(data))
	copy(array.Bytes(), data)
	return array
}

// NewLatin1 makes a string of one char for each byte.
func (vm *VM) NewLatin1(text string) *heap.Object {
	value := vm.known.byteArray.AllocateArray(len(text))
	copy(value.Bytes(), text)
	return vm.stringOver(value, heap.Latin1)
}

// NewStringOfChars makes a string, in the compact form if it can have it.
func (vm *VM) NewStringOfChars(chars []uint16) *heap.Object {
	if !slices.ContainsFunc(chars, func(c uint16) bool { return c > math.MaxUint8 }) {
		value := vm.known.byteArray.AllocateArray(len(chars))
		for i, to := 0, value.Bytes(); i < len(chars); i++ {
			to[i] = byte(chars[i])
		}
		return vm.stringOver(value, heap.Latin1)
	}
	value := vm.known.byteArray.AllocateArray(2 * len(chars))
	for i, to := 0, value.Bytes(); i < len(chars); i++ {
		binary.NativeEndian.PutUint16(to[2*i:], chars[i])
	}
	return vm.stringOver(value, heap.UTF16)
}

// NewString makes a string from UTF-8 or from the modified UTF-8 of class files.
// Messages hold both.
func (vm *VM) NewString(text string) *heap.Object {
	switch {
	case classfile.IsASCII(text):
		return vm.NewLatin1(text)
	case utf8.ValidString(text):
		return vm.NewStringOfChars(utf16.Encode([]rune(text)))
	}
	return vm.NewStringOfChars(classfile.DecodeUTF16(text))
}

// NewStrings makes a String array.
func (vm *VM) NewStrings(texts []string) *heap.Object {
	array := vm.known.string.ArrayOf().AllocateArray(len(texts))
	for i, text := range texts {
		array.Refs()[i] = vm.NewString(text)
	}
	return array
}

// StringBytes views a string's content, and says whether that has two bytes for each char.
func (vm *VM) StringBytes(s *heap.Object) (content []byte, wide bool) {
	return vm.known.stringValue.Ref(s).Bytes(), vm.known.stringCoder.Int(s) == heap.UTF16
}

// Chars returns a copy of a string's chars.
func (vm *VM) Chars(s *heap.Object) []uint16 {
	content, wide := vm.StringBytes(s)
	if wide {
		chars := make([]uint16, len(content)/2)
		for i := range chars {
			chars[i] = binary.NativeEndian.Uint16(content[2*i:])
		}
		return chars
	}
	chars := make([]uint16, len(content))
	for i, c := range content {
		chars[i] = uint16(c)
	}
	return chars
}

// Symbol converts a string to modified UTF-8, the form of names in the VM. Null gives "".
func (vm *VM) Symbol(s *heap.Object) string {
	if s == nil {
		return ""
	}
	if content, wide := vm.StringBytes(s); !wide {
		if text := string(content); classfile.IsASCII(text) {
			return text
		}
	}
	return classfile.EncodeUTF16(vm.Chars(s))
}

// GoString converts a string to UTF-8. Null gives "", and a lone surrogate U+FFFD.
func (vm *VM) GoString(s *heap.Object) string { return classfile.DecodeString(vm.Symbol(s)) }

// stringTable holds the interned strings, by their modified UTF-8.
type stringTable struct {
	sync.Mutex
	// lasting are those of classes that are never unloaded. Sparing them a weak
	// pointer each saves a millisecond at start-up.
	lasting map[string]*heap.Object
	weak    map[string]weak.Pointer[heap.Object]
	sweepAt int
}

// Literal returns the interned string for a constant or name of class c (JVMS §5.1).
func (vm *VM) Literal(c *heap.Class, symbol string) *heap.Object {
	return vm.intern(symbol, nil, c.Permanent)
}

// Intern is String.intern.
func (vm *VM) Intern(s *heap.Object) *heap.Object { return vm.intern(vm.Symbol(s), s, false) }

func (vm *VM) intern(symbol string, candidate *heap.Object, lasting bool) *heap.Object {
	table := &vm.strings
	table.Lock()
	defer table.Unlock()
	if s := table.lasting[symbol]; s != nil {
		return s
	}
	s := table.weak[symbol].Value()
	if s != nil && !lasting {
		return s
	}
	if s = cmp.Or(s, candidate); s == nil {
		s = vm.NewString(symbol)
	}
	if table.lasting == nil {
		table.lasting, table.weak = make(map[string]*heap.Object, 2048), map[string]weak.Pointer[heap.Object]{}
	}
	if lasting {
		table.lasting[symbol] = s
		return s
	}
	if len(table.weak) >= table.sweepAt {
		maps.DeleteFunc(table.weak, func(_ string, p weak.Pointer[heap.Object]) bool { return p.Value() == nil })
		table.sweepAt = 2*len(table.weak) + 1024
	}
	table.weak[strings.Clone(symbol)] = weak.Make(s) // the symbol may be a view of a whole class file
	return s
}
