//go:build linux && (amd64 || arm64)

package jni

import (
	"encoding/binary"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/jni/internal/cabi"
)

func newString(e *env, a *cabi.Frame) (uintptr, error) {
	chars := cabi.Slice[uint16](a.Ints[1], integer(a.Ints[2]))
	if err := e.java().Charge(uintptr(len(chars))); err != nil {
		return 0, err
	}
	return e.local(e.vm.NewStringOfChars(chars)), nil
}

func newStringUTF(e *env, a *cabi.Frame) (uintptr, error) {
	if a.Ints[1] == 0 {
		return 0, nil
	}
	text := cabi.String(a.Ints[1])
	if err := e.java().Charge(uintptr(len(text))); err != nil {
		return 0, err
	}
	return e.local(e.vm.NewString(text)), nil
}

func (e *env) stringLength(s *heap.Object) int {
	content, wide := e.vm.StringBytes(s)
	return len(content) >> boolean(wide)
}

func getStringLength(e *env, a *cabi.Frame) (uintptr, error) {
	return uintptr(e.stringLength(objectOf(a.Ints[1]))), nil
}

func getStringUTFLength(e *env, a *cabi.Frame) (uintptr, error) {
	return uintptr(len(e.vm.Symbol(objectOf(a.Ints[1])))), nil
}

func getStringChars(e *env, a *cabi.Frame) (uintptr, error) {
	s := objectOf(a.Ints[1])
	if s == nil {
		return 0, e.throwNull()
	}
	content, wide := e.vm.StringBytes(s)
	if !wide {
		latin1 := content
		content = make([]byte, 2*len(latin1))
		for i, c := range latin1 {
			binary.NativeEndian.PutUint16(content[2*i:], uint16(c))
		}
	}
	return copyToC(e, content, a.Ints[2])
}

func getStringUTFChars(e *env, a *cabi.Frame) (uintptr, error) {
	s := objectOf(a.Ints[1])
	if s == nil {
		return 0, e.throwNull()
	}
	return copyToC(e, e.vm.Symbol(s), a.Ints[2])
}

func releaseString(_ *env, a *cabi.Frame) (uintptr, error) {
	cabi.Free(a.Ints[2])
	return 0, nil
}

// stringRegion takes (env, string, start, length).
func (e *env) stringRegion(a *cabi.Frame) ([]uint16, error) {
	s, start, n := objectOf(a.Ints[1]), integer(a.Ints[2]), integer(a.Ints[3])
	if start < 0 || n < 0 || start > e.stringLength(s)-n {
		return nil, e.throw("java/lang/StringIndexOutOfBoundsException", "")
	}
	content, wide := e.vm.StringBytes(s)
	chars := make([]uint16, n)
	for i := range chars {
		if wide {
			chars[i] = binary.NativeEndian.Uint16(content[2*(start+i):])
		} else {
			chars[i] = uint16(content[start+i])
		}
	}
	return chars, nil
}

func getStringRegion(e *env, a *cabi.Frame) (uintptr, error) {
	chars, err := e.stringRegion(a)
	copy(cabi.Slice[uint16](a.Ints[4], len(chars)), chars)
	return 0, err
}

// getStringUTFRegion ends the text with a zero, as HotSpot does though the specification does not say so.
func getStringUTFRegion(e *env, a *cabi.Frame) (uintptr, error) {
	chars, err := e.stringRegion(a)
	if err == nil && a.Ints[4] != 0 {
		text := classfile.EncodeUTF16(chars) + "\x00"
		copy(cabi.Bytes(a.Ints[4], len(text)), text)
	}
	return 0, err
}
