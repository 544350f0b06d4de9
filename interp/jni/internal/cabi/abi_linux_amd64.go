package cabi

import (
	"debug/elf"
	"encoding/binary"
)

const (
	intRegisters = 6
	elfMachine   = elf.EM_X86_64
)

// List returns the arguments of a va_list, which it leaves as it is (psABI §3.5.7).
func List(address uintptr) Arguments {
	const vectorSize, vectors = 16, 8
	list := At[struct {
		intOffset, floatOffset uint32
		stack, saved           uintptr
	}](address)
	intsEnd := list.saved + intRegisters*wordSize
	return Arguments{
		ints: list.saved + uintptr(list.intOffset), intsEnd: intsEnd,
		floats: list.saved + uintptr(list.floatOffset), floatsEnd: intsEnd + vectors*vectorSize, floatStep: vectorSize,
		stack: list.stack,
	}
}

func thunk(callback, entry uintptr) []byte {
	code := binary.LittleEndian.AppendUint64([]byte{0x49, 0xba}, uint64(callback))   // mov r10, callback
	code = binary.LittleEndian.AppendUint64(append(code, 0x49, 0xbb), uint64(entry)) // mov r11, entry
	return append(code, 0x41, 0xff, 0xe3)                                            // jmp r11
}
