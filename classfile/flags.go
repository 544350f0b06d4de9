package classfile

// Flags are the access and property flags of a class, member, parameter or
// module directive. Some bits mean different things in different places.
type Flags uint16

// The flags of JVMS tables 4.1-B, 4.5-A, 4.6-A and 4.7.6-A, §4.7.24 and §4.7.25.
const (
	AccPublic       Flags = 0x0001
	AccPrivate      Flags = 0x0002
	AccProtected    Flags = 0x0004
	AccStatic       Flags = 0x0008
	AccFinal        Flags = 0x0010
	AccSuper        Flags = 0x0020 // class
	AccSynchronized Flags = 0x0020 // method
	AccOpen         Flags = 0x0020 // module
	AccTransitive   Flags = 0x0020 // requires
	AccVolatile     Flags = 0x0040 // field
	AccBridge       Flags = 0x0040 // method
	AccStaticPhase  Flags = 0x0040 // requires
	AccTransient    Flags = 0x0080 // field
	AccVarargs      Flags = 0x0080 // method
	AccNative       Flags = 0x0100
	AccInterface    Flags = 0x0200
	AccAbstract     Flags = 0x0400
	AccStrict       Flags = 0x0800
	AccSynthetic    Flags = 0x1000
	AccAnnotation   Flags = 0x2000
	AccEnum         Flags = 0x4000
	AccModule       Flags = 0x8000 // class
	AccMandated     Flags = 0x8000 // parameter, module, directive
)

// Has reports whether any flag of mask is set.
func (f Flags) Has(mask Flags) bool { return f&mask != 0 }

// Major versions at which the format or its rules changed (JVMS table 4.1-A).
const (
	Java1  = 45
	Java4  = 48
	Java5  = 49
	Java6  = 50
	Java7  = 51
	Java8  = 52
	Java9  = 53
	Java11 = 55
	Java12 = 56
	Java16 = 60
	Java17 = 61
	Java21 = 65
	Java25 = 69
)

// PreviewMinor is the minor version of a class that uses preview features.
const PreviewMinor = 0xFFFF

// releaseToMajor is what Java release N adds to N to get its major version.
const releaseToMajor = 44
