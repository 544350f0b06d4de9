//go:build linux && (amd64 || arm64)

package cabi

// Arguments reads the rest of a call's arguments in order, as va_arg does.
type Arguments struct {
	ints, intsEnd     uintptr
	floats, floatsEnd uintptr
	floatStep         uintptr
	stack             uintptr
}

// After returns the arguments that follow the first n, which are integers or pointers in registers.
func (f *Frame) After(n int) Arguments {
	ints, floats := AddressOf(&f.Ints), AddressOf(&f.Floats)
	return Arguments{
		ints: ints + uintptr(n)*wordSize, intsEnd: ints + intRegisters*wordSize,
		floats: floats, floatsEnd: floats + uintptr(len(f.Floats))*wordSize, floatStep: wordSize,
		stack: f.Stack,
	}
}

// Array returns arguments that are the words of an array.
func Array(address uintptr) Arguments { return Arguments{stack: address} }

// Int reads an integer or a pointer. Above a narrow one, the bits mean nothing.
func (a *Arguments) Int() uintptr {
	if a.ints < a.intsEnd {
		return take(&a.ints, wordSize)
	}
	return take(&a.stack, wordSize)
}

// Float reads the bits of a float or a double.
func (a *Arguments) Float() uintptr {
	if a.floats < a.floatsEnd {
		return take(&a.floats, a.floatStep)
	}
	return take(&a.stack, wordSize)
}

func take(address *uintptr, step uintptr) uintptr {
	word := *At[uintptr](*address)
	*address += step
	return word
}
