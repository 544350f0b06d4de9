package classfile

import (
	"encoding/binary"
	"math"
	"strconv"
	"unsafe"
)

// A Tag is the kind of a constant (JVMS table 4.4-B).
type Tag uint8

// The kinds of constant.
const (
	TagNone               Tag = 0 // index 0, out of range, or the slot after a long or double
	TagUTF8               Tag = 1
	TagInteger            Tag = 3
	TagFloat              Tag = 4
	TagLong               Tag = 5
	TagDouble             Tag = 6
	TagClass              Tag = 7
	TagString             Tag = 8
	TagFieldref           Tag = 9
	TagMethodref          Tag = 10
	TagInterfaceMethodref Tag = 11
	TagNameAndType        Tag = 12
	TagMethodHandle       Tag = 15
	TagMethodType         Tag = 16
	TagDynamic            Tag = 17
	TagInvokeDynamic      Tag = 18
	TagModule             Tag = 19
	TagPackage            Tag = 20
)

// tagTable gives each kind's size, with the tag but without a Utf8's text, and
// the first version that has it.
var tagTable = [256]struct {
	name        string
	size, since uint8
}{
	TagUTF8:               {"Utf8", 3, Java1},
	TagInteger:            {"Integer", 5, Java1},
	TagFloat:              {"Float", 5, Java1},
	TagLong:               {"Long", 9, Java1},
	TagDouble:             {"Double", 9, Java1},
	TagClass:              {"Class", 3, Java1},
	TagString:             {"String", 3, Java1},
	TagFieldref:           {"Fieldref", 5, Java1},
	TagMethodref:          {"Methodref", 5, Java1},
	TagInterfaceMethodref: {"InterfaceMethodref", 5, Java1},
	TagNameAndType:        {"NameAndType", 5, Java1},
	TagMethodHandle:       {"MethodHandle", 4, Java7},
	TagMethodType:         {"MethodType", 3, Java7},
	TagDynamic:            {"Dynamic", 5, Java11},
	TagInvokeDynamic:      {"InvokeDynamic", 5, Java7},
	TagModule:             {"Module", 3, Java9},
	TagPackage:            {"Package", 3, Java9},
}

// String returns the specification's name for the kind, without "CONSTANT_".
func (t Tag) String() string {
	if name := tagTable[t].name; name != "" {
		return name
	}
	return "Tag(" + strconv.Itoa(int(t)) + ")"
}

// loadable reports whether ldc or a bootstrap method can take this kind (JVMS table 4.4-C).
func (t Tag) loadable() bool {
	return TagInteger <= t && t <= TagString || TagMethodHandle <= t && t <= TagDynamic
}

func (t Tag) takesTwoSlots() bool { return t == TagLong || t == TagDouble }

// A RefKind is the behavior of a method handle (JVMS table 5.4.3.5-A).
type RefKind uint8

// The kinds of method handle.
const (
	RefGetField RefKind = iota + 1
	RefGetStatic
	RefPutField
	RefPutStatic
	RefInvokeVirtual
	RefInvokeStatic
	RefInvokeSpecial
	RefNewInvokeSpecial
	RefInvokeInterface
)

// String returns the specification's name, such as "REF_getField".
func (k RefKind) String() string {
	if k < RefGetField || k > RefInvokeInterface {
		return "REF_" + strconv.Itoa(int(k))
	}
	return [...]string{
		"REF_getField", "REF_getStatic", "REF_putField", "REF_putStatic", "REF_invokeVirtual",
		"REF_invokeStatic", "REF_invokeSpecial", "REF_newInvokeSpecial", "REF_invokeInterface",
	}[k-RefGetField]
}

// A Pool is a constant pool, decoded on demand. Given an index that is out of
// range or of another kind, each accessor returns zero values.
type Pool struct {
	data    []byte   // the whole class file
	offsets []uint32 // of each constant's tag; 0 for an unusable index
}

// A MemberRef is a Fieldref, Methodref or InterfaceMethodref.
type MemberRef struct {
	Tag                     Tag
	ClassIndex              int
	Class, Name, Descriptor string
}

// A MethodHandle is a MethodHandle constant.
type MethodHandle struct {
	Kind     RefKind
	RefIndex int // for [Pool.MemberRef]
}

// A Dynamic is a Dynamic or InvokeDynamic constant.
type Dynamic struct {
	Bootstrap        int // index into [Class.BootstrapMethods]
	Name, Descriptor string
}

func u2(b []byte, at int) int    { return int(b[at])<<8 | int(b[at+1]) }
func u4(b []byte, at int) uint32 { return binary.BigEndian.Uint32(b[at:]) }

// view returns b as a string that shares its memory.
func view(b []byte) string {
	if len(b) == 0 {
		return ""
	}
	return unsafe.String(&b[0], len(b))
}

// Len returns constant_pool_count: indexes run from 1 to Len()-1.
func (p *Pool) Len() int { return len(p.offsets) }

// Tag returns the kind of constant i.
func (p *Pool) Tag(i int) Tag {
	if uint(i) >= uint(len(p.offsets)) || p.offsets[i] == 0 {
		return TagNone
	}
	return Tag(p.data[p.offsets[i]])
}

// body returns the offset of what follows the tag of constant i, or 0 if the tag differs.
func (p *Pool) body(i int, tag Tag) int {
	// An unusable index leads to the magic number, whose first byte is no tag.
	if uint(i) < uint(len(p.offsets)) {
		if at := int(p.offsets[i]); Tag(p.data[at]) == tag {
			return at + 1
		}
	}
	return 0
}

// Operands returns the one or two numbers that constant i holds in place of a
// value: pool indexes, after a method handle's kind or a bootstrap method's number.
func (p *Pool) Operands(i int) (first, second int) {
	switch tag := p.Tag(i); tag {
	case TagClass, TagString, TagMethodType, TagModule, TagPackage:
		return u2(p.data, p.body(i, tag)), 0
	case TagFieldref, TagMethodref, TagInterfaceMethodref, TagNameAndType, TagDynamic, TagInvokeDynamic:
		at := p.body(i, tag)
		return u2(p.data, at), u2(p.data, at+2)
	case TagMethodHandle:
		at := p.body(i, tag)
		return int(p.data[at]), u2(p.data, at+1)
	default:
		return 0, 0
	}
}

// UTF8 returns the text of a Utf8 constant, in modified UTF-8.
func (p *Pool) UTF8(i int) string {
	at := p.body(i, TagUTF8)
	if at == 0 {
		return ""
	}
	return view(p.data[at+2 : at+2+u2(p.data, at)])
}

// text returns the Utf8 that constant i points to.
func (p *Pool) text(i int, tag Tag) string {
	at := p.body(i, tag)
	if at == 0 {
		return ""
	}
	return p.UTF8(u2(p.data, at))
}

// ClassName returns the internal name, or array descriptor, of a Class constant.
func (p *Pool) ClassName(i int) string { return p.text(i, TagClass) }

// String returns the text of a String constant, in modified UTF-8.
func (p *Pool) String(i int) string { return p.text(i, TagString) }

// MethodType returns the descriptor of a MethodType constant.
func (p *Pool) MethodType(i int) string { return p.text(i, TagMethodType) }

// ModuleName returns the name of a Module constant.
func (p *Pool) ModuleName(i int) string { return p.text(i, TagModule) }

// PackageName returns the internal name of a Package constant.
func (p *Pool) PackageName(i int) string { return p.text(i, TagPackage) }

func (p *Pool) bits32(i int, tag Tag) uint32 {
	if at := p.body(i, tag); at != 0 {
		return u4(p.data, at)
	}
	return 0
}

func (p *Pool) bits64(i int, tag Tag) uint64 {
	if at := p.body(i, tag); at != 0 {
		return binary.BigEndian.Uint64(p.data[at:])
	}
	return 0
}

// Int returns the value of an Integer constant.
func (p *Pool) Int(i int) int32 { return int32(p.bits32(i, TagInteger)) }

// Float returns the value of a Float constant.
func (p *Pool) Float(i int) float32 { return math.Float32frombits(p.bits32(i, TagFloat)) }

// Long returns the value of a Long constant.
func (p *Pool) Long(i int) int64 { return int64(p.bits64(i, TagLong)) }

// Double returns the value of a Double constant.
func (p *Pool) Double(i int) float64 { return math.Float64frombits(p.bits64(i, TagDouble)) }

// NameAndType returns the two parts of a NameAndType constant.
func (p *Pool) NameAndType(i int) (name, descriptor string) {
	at := p.body(i, TagNameAndType)
	if at == 0 {
		return "", ""
	}
	return p.UTF8(u2(p.data, at)), p.UTF8(u2(p.data, at+2))
}

// MemberRef returns a Fieldref, Methodref or InterfaceMethodref constant.
func (p *Pool) MemberRef(i int) MemberRef {
	tag := p.Tag(i)
	if tag < TagFieldref || tag > TagInterfaceMethodref {
		return MemberRef{}
	}
	at := int(p.offsets[i])
	class := u2(p.data, at+1)
	name, descriptor := p.NameAndType(u2(p.data, at+3))
	return MemberRef{tag, class, p.ClassName(class), name, descriptor}
}

// MethodHandle returns a MethodHandle constant.
func (p *Pool) MethodHandle(i int) MethodHandle {
	if p.Tag(i) != TagMethodHandle {
		return MethodHandle{}
	}
	kind, ref := p.Operands(i)
	return MethodHandle{RefKind(kind), ref}
}

// Dynamic returns a Dynamic or InvokeDynamic constant.
func (p *Pool) Dynamic(i int) Dynamic {
	if tag := p.Tag(i); tag != TagDynamic && tag != TagInvokeDynamic {
		return Dynamic{}
	}
	bootstrap, nameAndType := p.Operands(i)
	name, descriptor := p.NameAndType(nameAndType)
	return Dynamic{bootstrap, name, descriptor}
}
