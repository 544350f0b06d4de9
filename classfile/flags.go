package classfile

import (
	"fmt"
	"strings"
)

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

// String names the flags, as in "public static". A bit with several meanings has those
// of a class, field and method, as in "volatile/bridge"; [Class.FlagNames] and
// [Member.FlagNames] know which applies.
func (f Flags) String() string {
	return f.names("super/synchronized", "volatile/bridge", "transient/varargs", "module/mandated")
}

// Format prints as String does for %v, %s and %q, and the number for any other verb, such as %#x.
func (f Flags) Format(state fmt.State, verb rune) {
	var value any = uint16(f)
	if verb == 's' || verb == 'q' || verb == 'v' && !state.Flag('#') {
		value = f.String()
	}
	fmt.Fprintf(state, fmt.FormatString(state, verb), value)
}

// FlagNames names the class's flags, as in "public super".
func (c *Class) FlagNames() string { return c.Flags.names("super", "0x0040", "0x0080", "module") }

// FlagNames names the flags as those of a field or of a method, as in "public varargs".
func (m *Member) FlagNames() string {
	if strings.HasPrefix(m.Descriptor(), "(") {
		return m.Flags.names("synchronized", "bridge", "varargs", "0x8000")
	}
	return m.Flags.names("0x0020", "volatile", "transient", "0x8000")
}

// names takes the words for the four bits whose meaning varies.
func (f Flags) names(bit5, bit6, bit7, bit15 string) string {
	var set []string
	for bit, name := range [...]string{
		"public", "private", "protected", "static", "final", bit5, bit6, bit7,
		"native", "interface", "abstract", "strict", "synthetic", "annotation", "enum", bit15,
	} {
		if f.Has(1 << bit) {
			set = append(set, name)
		}
	}
	return strings.Join(set, " ")
}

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
