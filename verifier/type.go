package verifier

// A vtype is a verification type (JVMS §4.10.1.2), packed so that equal types
// are equal integers:
//
//	31                12 11         4 3    0
//	      payload         dimensions   kind
//
// The payload is an index into the class table for kindClass, the offset of the
// new instruction for kindUninitialized, and the subroutine's entry for
// kindReturnAddress. An array has the kind and payload of its element type.
type vtype uint32

const (
	kindMask     vtype = 1<<4 - 1
	oneDimension vtype = 1 << 4
	payloadShift       = 12

	maxDimensions = 255
	maxPayload    = 1<<(32-payloadShift) - 1
)

// A long or double fills two slots, the second of which has the next kind.
const (
	topType vtype = iota
	intType
	floatType
	longType
	longHalfType
	doubleType
	doubleHalfType
	nullType
	uninitializedThisType
	kindUninitialized
	kindReturnAddress
	kindClass

	// These four occur only as array elements.
	booleanType
	byteType
	charType
	shortType
)

// voidType is the result of a method that has none. No slot ever holds it.
const voidType = topType | 1<<payloadShift

// The first entries of every class table.
const (
	objectType = kindClass | iota<<payloadShift
	throwableType
	cloneableType
	serializableType
	stringType
)

func withPayload(kind vtype, payload int) vtype { return kind | vtype(payload)<<payloadShift }

func (t vtype) kind() vtype     { return t & kindMask }
func (t vtype) payload() int    { return int(t >> payloadShift) }
func (t vtype) dimensions() int { return int(uint8(t / oneDimension)) }
func (t vtype) isArray() bool   { return t.dimensions() > 0 }

// isClass is true of classes and interfaces, but not of arrays.
func (t vtype) isClass() bool { return t.kind() == kindClass && !t.isArray() }

// isObject is true of null and of initialized instances, arrays included.
func (t vtype) isObject() bool { return t.kind() == kindClass || t.isArray() || t == nullType }

func (t vtype) isUninitialized() bool {
	return t == uninitializedThisType || t.kind() == kindUninitialized
}

func (t vtype) isReference() bool { return t.isObject() || t.isUninitialized() }

// isWide is true of the first slot of a long or double, and isHalf of the second.
func (t vtype) isWide() bool { return t == longType || t == doubleType }
func (t vtype) isHalf() bool { return t == longHalfType || t == doubleHalfType }
func (t vtype) half() vtype  { return t + 1 }

// slots returns the number of slots that a value of the type fills.
func (t vtype) slots() int {
	if t.isWide() {
		return 2
	}
	return 1
}

func (t vtype) arrayOf(dimensions int) vtype { return t + vtype(dimensions)*oneDimension }
func (t vtype) component() vtype             { return t - oneDimension }
func (t vtype) element() vtype               { return t - vtype(t.dimensions())*oneDimension }

// widened returns the type that a value has on the operand stack.
func (t vtype) widened() vtype {
	if t >= booleanType && t <= shortType {
		return intType
	}
	return t
}

// primitiveType returns the type for a descriptor's letter, or topType.
func primitiveType(letter byte) vtype {
	switch letter {
	case 'I':
		return intType
	case 'F':
		return floatType
	case 'J':
		return longType
	case 'D':
		return doubleType
	case 'Z':
		return booleanType
	case 'B':
		return byteType
	case 'C':
		return charType
	case 'S':
		return shortType
	case 'V':
		return voidType
	}
	return topType
}

// primitiveLetter is the inverse of primitiveType. It is "" for any other type.
func primitiveLetter(t vtype) string {
	for _, letter := range "IFJDZBCS" {
		if primitiveType(byte(letter)) == t {
			return string(letter)
		}
	}
	return ""
}

// kindNames has the words of JVMS §4.10.1.2 for each kind.
var kindNames = [...]string{
	topType: "top", intType: "int", floatType: "float",
	longType: "long", longHalfType: "second half of long",
	doubleType: "double", doubleHalfType: "second half of double",
	nullType: "null", uninitializedThisType: "uninitializedThis",
	kindUninitialized: "uninitialized", kindReturnAddress: "returnAddress",
	booleanType: "boolean", byteType: "byte", charType: "char", shortType: "short",
}
