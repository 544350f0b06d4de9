package classfile

import "strconv"

// An Item is the kind of a type in a stack map frame (JVMS §4.7.4).
type Item uint8

// The kinds of verification type.
const (
	ItemTop Item = iota
	ItemInteger
	ItemFloat
	ItemDouble
	ItemLong
	ItemNull
	ItemUninitializedThis
	ItemObject
	ItemUninitialized
)

// A FrameType is the type of a local variable or stack entry in a stack map frame.
type FrameType struct {
	Item  Item
	Class string // for ItemObject: an internal name or array descriptor
	NewAt int    // for ItemUninitialized: the offset of the new instruction
}

// FrameTypes returns the frame types of a run of field descriptors, such as "IJ[Ljava/lang/String;".
func FrameTypes(descriptors string) []FrameType {
	var types []FrameType
	for t := range ParamTypes(descriptors) {
		item := [...]Item{ItemInteger, ItemLong, ItemFloat, ItemDouble, ItemObject}[typeOrder(t)]
		types = append(types, FrameType{Item: item, Class: t.ClassName()})
	}
	return types
}

func (t FrameType) String() string {
	switch {
	case t.Item < ItemObject:
		return [...]string{"top", "int", "float", "double", "long", "null", "uninitializedThis"}[t.Item]
	case t.Item == ItemObject:
		return t.Class
	default:
		return "uninitialized(" + strconv.Itoa(t.NewAt) + ")"
	}
}

// A Frame is a stack map frame. Unless it is Full, its local variables are
// those of the frame before, less the last Chop of them, plus Locals.
type Frame struct {
	PC            int
	Full          bool
	Chop          int
	Locals, Stack []FrameType
}

// The first frame_type of each form of frame.
const (
	oneStackFrame         = 64
	reservedFrame         = 128
	oneStackFrameExtended = 247
	sameFrameExtended     = 251 // chop frames lie below, append frames above
	fullFrame             = 255
)

// StackMapTable returns the StackMapTable attribute (JVMS §4.7.4).
func (c *Code) StackMapTable() ([]Frame, error) {
	return decodeNamed(c.AttributeTable, "StackMapTable", (*decoder).frames)
}

func (d *decoder) frames() []Frame {
	if len(d.Data) == 0 {
		return nil // HotSpot takes this for an empty table
	}
	pc := -1
	return list(d, func(d *decoder) Frame {
		f := d.frame()
		pc += f.PC + 1
		f.PC = pc
		return f
	})
}

// frame returns a frame with its offset_delta in PC.
func (d *decoder) frame() Frame {
	switch kind := d.u1(); {
	case kind < oneStackFrame:
		return Frame{PC: kind}
	case kind < reservedFrame:
		return Frame{PC: kind - oneStackFrame, Stack: []FrameType{d.frameType()}}
	case kind < oneStackFrameExtended:
		d.failf(1, "frame type %d is reserved", kind)
		return Frame{}
	case kind == oneStackFrameExtended:
		return Frame{PC: d.u2(), Stack: []FrameType{d.frameType()}}
	case kind <= sameFrameExtended:
		return Frame{PC: d.u2(), Chop: sameFrameExtended - kind}
	case kind < fullFrame:
		return Frame{PC: d.u2(), Locals: repeat(d, kind-sameFrameExtended, (*decoder).frameType)}
	default:
		return Frame{PC: d.u2(), Full: true, Locals: list(d, (*decoder).frameType), Stack: list(d, (*decoder).frameType)}
	}
}

func (d *decoder) frameType() FrameType {
	t := FrameType{Item: Item(d.u1())}
	switch {
	case t.Item == ItemObject:
		t.Class = d.className()
	case t.Item == ItemUninitialized:
		t.NewAt = d.u2()
	case t.Item > ItemUninitialized:
		d.failf(1, "unknown verification type %d", t.Item)
	}
	return t
}
