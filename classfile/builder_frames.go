package classfile

const stackMapName = "StackMapTable"

// Frame declares the types of the local variables and the stack at the next
// instruction, in the StackMapTable attribute. From version 51 every branch
// target and handler needs one. A long or double is one entry; see [FrameTypes].
// Package rewrite computes frames instead.
func (c *CodeBuilder) Frame(locals, stack []FrameType) *CodeBuilder {
	if c.edits != nil || c.lastFrame == 0 && c.find(stackMapName) >= 0 {
		c.pool.failf("cannot add a frame to edited code, or to a StackMapTable that Frame did not start")
	}
	c.addEntry(stackMapName, c.pool.appendFrame(nil, &Frame{Full: true, Locals: locals, Stack: stack}, c.PC()-c.lastFrame))
	c.lastFrame = c.PC() + 1
	return c
}

// SetFrames replaces the StackMapTable attribute with frames such as
// [Code.StackMapTable] returns, or with none. After [CodeBuilder.Apply] it
// says that the frames and the limits fit the code again.
func (c *CodeBuilder) SetFrames(frames []Frame) {
	c.moved, c.lastFrame = false, 0
	if len(frames) == 0 {
		c.RemoveAttribute(stackMapName)
		return
	}
	const usualFrameSize = 6
	table := c.pool.appendU2(make([]byte, 0, 2+usualFrameSize*len(frames)), "the number of frames", len(frames))
	for i := range frames {
		table = c.pool.appendFrame(table, &frames[i], frames[i].PC-c.lastFrame)
		c.lastFrame = frames[i].PC + 1
	}
	c.SetAttribute(stackMapName, table)
}

// appendFrame encodes a frame with that offset_delta (JVMS §4.7.4).
func (p *PoolBuilder) appendFrame(b []byte, f *Frame, delta int) []byte {
	const mostChanges = fullFrame - sameFrameExtended - 1
	extended := func(kind int) []byte {
		return p.appendU2(append(b, byte(kind)), "the distance between two frames", delta)
	}
	same, near := f.Chop == 0 && len(f.Locals) == 0, uint(delta) < oneStackFrame
	switch {
	case f.Full:
		b = p.appendFrameTypes(p.appendU2(extended(fullFrame), "the size of a frame", len(f.Locals)), f.Locals)
		return p.appendFrameTypes(p.appendU2(b, "the size of a frame", len(f.Stack)), f.Stack)
	case same && near && len(f.Stack) <= 1:
		return p.appendFrameTypes(append(b, byte(len(f.Stack)*oneStackFrame+delta)), f.Stack)
	case same && len(f.Stack) == 1:
		return p.appendFrameTypes(extended(oneStackFrameExtended), f.Stack)
	case len(f.Stack) > 0 || f.Chop < 0 || f.Chop > 0 && len(f.Locals) > 0 || f.Chop+len(f.Locals) > mostChanges:
		p.failf("the frame at offset %d must be a full one", f.PC)
	}
	return p.appendFrameTypes(extended(sameFrameExtended-f.Chop+len(f.Locals)), f.Locals)
}

func (p *PoolBuilder) appendFrameTypes(b []byte, types []FrameType) []byte {
	for _, t := range types {
		switch b = append(b, byte(t.Item)); t.Item {
		case ItemObject:
			b = p.appendU2(b, "an index", p.Class(t.Class))
		case ItemUninitialized:
			b = p.appendU2(b, "an offset", t.NewAt)
		}
	}
	return b
}
