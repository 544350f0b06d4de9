package verifier

import "github.com/gojvm/gojvm/classfile"

const stackMapRules = "4.7.4"

// A mapFrame is an entry of a StackMapTable.
type mapFrame struct {
	frame
	pc int
	// The last slots that were found to fit. Later ones need be checked only
	// where they differ from these.
	acceptedLocals, acceptedStack slots
}

// The kinds of frame, each by its first frame_type (JVMS §4.7.4).
const (
	sameFrame            = 0
	oneItemFrame         = 64
	reservedFrame        = 128
	oneItemFrameExtended = 247
	sameFrameExtended    = 251 // below it are the chop frames, and above it the append frames
	fullFrame            = 255
)

// A stackMapReader expands a StackMapTable, each frame from the one before. It
// does not use [classfile.Code.StackMapTable], since faults in the bytes and in
// their meaning must be found in one pass, as HotSpot finds them.
type stackMapReader struct {
	*machine
	data       []byte
	current    frame
	localCount int // of current, in slots
}

// readStackMap fills c.frames from the method's table, if it has one.
func (c *checker) readStackMap() {
	c.frames = c.frames[:0]
	table, _ := c.code.Attribute("StackMapTable")
	if len(table.Data) == 0 {
		return
	}
	r := stackMapReader{machine: c.machine, data: table.Data, current: c.share()}
	r.localCount = c.locals.length(c.code.MaxLocals)
	count := r.u2()
	if count == 0 && c.opts.Release >= 25 {
		return // whatever follows
	}
	for pc := -1; len(c.frames) < count && c.err == nil; {
		pc += r.readFrame() + 1
		if !c.isInstruction(pc) {
			c.reject(stackMapRules, "StackMapTable error: bad offset")
			return
		}
		f := r.current.share()
		c.frames = append(c.frames, mapFrame{frame: f, pc: pc, acceptedLocals: f.locals, acceptedStack: f.stack})
		c.index[pc] = int32(len(c.frames))
	}
	if len(r.data) > 0 && c.err == nil {
		r.corrupt("wrong attribute size")
	}
}

// corrupt reports one of the faults for which version 50 gets no second chance.
// HotSpot lets it displace a lesser fault earlier in the same frame.
func (r *stackMapReader) corrupt(reason string) {
	if !r.final {
		r.err, r.rejection = nil, nil
		r.final = true
		r.malformed(stackMapRules, "StackMapTable format error: "+reason)
	}
}

func (r *stackMapReader) u1() int {
	if len(r.data) == 0 {
		r.corrupt("access beyond the end of attribute")
		return 0
	}
	b := r.data[0]
	r.data = r.data[1:]
	return int(b)
}

func (r *stackMapReader) u2() int { return r.u1()<<8 | r.u1() }

// readFrame updates r.current and returns the frame's offset_delta.
func (r *stackMapReader) readFrame() int {
	r.current.height = 0
	kind := r.u1()
	if kind < oneItemFrame {
		return kind - sameFrame
	}
	if kind < reservedFrame {
		r.readStack(1)
		return kind - oneItemFrame
	}
	delta := r.u2()
	switch {
	case kind < oneItemFrameExtended:
		r.corrupt("reserved frame type")
	case kind == oneItemFrameExtended:
		r.readStack(1)
	case kind < sameFrameExtended:
		r.chop(sameFrameExtended - kind)
	case kind < fullFrame:
		r.appendLocals(kind - sameFrameExtended)
	default:
		r.current.locals, r.current.flags, r.localCount = makeSlots(r.code.MaxLocals), 0, 0
		if r.appendLocals(r.u2()); r.err == nil {
			r.readStack(r.u2())
		}
	}
	return delta
}

func (r *stackMapReader) readStack(count int) {
	r.current.height, _ = r.readTypes(&r.current.stack, 0, count, r.code.MaxStack)
}

func (r *stackMapReader) appendLocals(count int) {
	var flags frameFlags
	r.localCount, flags = r.readTypes(&r.current.locals, r.localCount, count, r.code.MaxLocals)
	r.current.flags |= flags
}

// readTypes reads count types into s from index on, and returns the index after them.
func (r *stackMapReader) readTypes(s *slots, index, count, limit int) (end int, flags frameFlags) {
	for ; count > 0 && !r.final; count-- {
		t := r.readType()
		if t == uninitializedThisType {
			flags = thisUninitialized
		}
		if index+t.slots() <= limit && (t != topType || s.get(index) != topType) {
			r.put(s, index, t)
		}
		index += t.slots()
	}
	if index > limit {
		r.badSize()
	}
	return index, flags
}

func (r *stackMapReader) badSize() {
	r.malformed(stackMapRules, "StackMapTable format error: bad type array size")
}

func (r *stackMapReader) chop(count int) {
	locals := &r.current.locals
	for ; count > 0; count-- {
		if r.localCount == 0 {
			r.badSize()
			return
		}
		r.localCount--
		if locals.get(r.localCount).isHalf() {
			count++
		}
		r.set(locals, r.localCount, topType)
	}
	if r.current.flags != 0 && !r.holdsUninitializedThis(locals) {
		r.current.flags = 0
	}
}

// simpleItems has the types that a frame states by their tag alone.
var simpleItems = [...]vtype{
	classfile.ItemTop: topType, classfile.ItemInteger: intType, classfile.ItemFloat: floatType,
	classfile.ItemDouble: doubleType, classfile.ItemLong: longType, classfile.ItemNull: nullType,
	classfile.ItemUninitializedThis: uninitializedThisType,
}

func (r *stackMapReader) readType() vtype {
	switch tag := classfile.Item(r.u1()); {
	case tag < classfile.ItemObject:
		return simpleItems[tag]
	case tag == classfile.ItemObject:
		if index := r.u2(); r.file.Pool.Tag(index) == classfile.TagClass {
			return r.classAt(index)
		}
		r.corrupt("bad class index")
	case tag == classfile.ItemUninitialized:
		if pc := r.u2(); r.isInstruction(pc) && classfile.Opcode(r.code.Bytecode[pc]) == classfile.OpNew {
			return withPayload(kindUninitialized, pc)
		}
		r.malformed(stackMapRules, "StackMapTable format error: bad offset for Uninitialized")
	default:
		r.corrupt("bad verification type")
	}
	return topType
}
