package cabi

import (
	"debug/elf"
	"encoding/binary"
)

const (
	intRegisters = 8
	elfMachine   = elf.EM_AARCH64
)

// List returns the arguments of a va_list, which it leaves as it is (AAPCS64, "Variable argument lists").
func List(address uintptr) Arguments {
	const vectorSize = 16
	list := At[struct {
		stack, intsEnd, floatsEnd uintptr
		intOffset, floatOffset    int32 // negative while registers are left
	}](address)
	return Arguments{
		ints: list.intsEnd + uintptr(list.intOffset), intsEnd: list.intsEnd,
		floats: list.floatsEnd + uintptr(list.floatOffset), floatsEnd: list.floatsEnd, floatStep: vectorSize,
		stack: list.stack,
	}
}

func thunk(callback, entry uintptr) (code []byte) {
	for _, instruction := range []uint32{
		0x58000090, // ldr x16, callback
		0x580000b1, // ldr x17, entry
		0xd61f0220, // br x17
		0xd503201f, // nop
	} {
		code = binary.LittleEndian.AppendUint32(code, instruction)
	}
	return binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(code, uint64(callback)), uint64(entry))
}
