package classfile

import "math"

const (
	magic      = 0xCAFEBABE
	headerSize = 8 // magic and version

	// unknownClass is what HotSpot calls a class whose name it does not know yet.
	unknownClass = "<Unknown>"
)

// Parse indexes a class file of any version. It checks only that the tables
// fit together, which makes the class safe to read; see [Class.Check] for the rest.
// The error is a [*FormatError].
//
// The class and all strings read from it share data's memory, so data must
// not change afterwards.
func Parse(data []byte) (*Class, error) {
	c := new(Class)
	if err := c.parseHeader(data, unknownClass); err != nil {
		return nil, err
	}
	poolEnd, err := c.Pool.index(unknownClass)
	if err == nil {
		err = c.parseBody(poolEnd)
	}
	if err != nil {
		return nil, err
	}
	return c, nil
}

// parseBody reads what follows the constant pool.
func (c *Class) parseBody(at int) (err *FormatError) {
	data := c.Bytes()
	if at+classHeaderSize > len(data) {
		return truncated(len(data))
	}
	c.Flags, c.This, c.Super = Flags(u2(data, at)), u2(data, at+2), u2(data, at+4)
	c.interfaces = at + classHeaderSize - 2
	if c.Fields, at, err = c.parseMembers(c.interfaces+2+2*c.NumInterfaces(), false); err != nil {
		return err
	}
	if c.Methods, at, err = c.parseMembers(at, true); err != nil {
		return err
	}
	c.AttributeTable = AttributeTable{c.Pool, at}
	switch end := skipAttributes(data, at); {
	case end < 0:
		return truncated(len(data))
	case end < len(data):
		return formatErrorf(end, "Extra bytes at the end of class file %s", c.Name())
	}
	return nil
}

func (c *Class) poolEnd() int { return c.interfaces + 2 - classHeaderSize }

func (c *Class) parseHeader(data []byte, name string) *FormatError {
	switch {
	case len(data) < headerSize:
		return truncated(len(data))
	case u4(data, 0) != magic:
		return formatErrorf(0, "Incompatible magic value %d in class file %s", u4(data, 0), name)
	case len(data) > math.MaxInt32:
		return formatErrorf(math.MaxInt32, "Class file %s is larger than 2 GB", name)
	}
	c.Minor, c.Major = uint16(u2(data, 4)), uint16(u2(data, 6))
	c.constants.data, c.Pool = data, &c.constants
	return nil
}

// index records where each constant starts and returns where the pool ends.
// After an error the constants before the fault are still readable.
func (p *Pool) index(name string) (end int, err *FormatError) {
	data, at := p.data, headerSize+2
	if at >= len(data) {
		return 0, truncated(len(data))
	}
	count := u2(data, headerSize)
	if count == 0 {
		return 0, formatErrorf(headerSize, "Illegal constant pool size 0 in class file %s", name)
	}
	// Each index takes at least three bytes, so the loop stops before it runs out.
	offsets := make([]uint32, min(count, len(data)))
	p.offsets = offsets
	for i := 1; i < count; i++ {
		if at+3 > len(data) {
			return 0, truncated(len(data))
		}
		next := at + 3
		tag := Tag(data[at])
		if tag == TagUTF8 {
			next += u2(data, at+1)
		} else if next = at + int(tagTable[tag].size); next == at {
			return 0, formatErrorf(at, "Unknown constant tag %d in class file %s", tag, name)
		}
		if next > len(data) {
			return 0, truncated(len(data))
		}
		offsets[i] = uint32(at)
		if tag.takesTwoSlots() {
			if i++; i == count {
				return 0, formatErrorf(at, "Invalid constant pool entry %d in class file %s", i-1, name)
			}
		}
		at = next
	}
	return at, nil
}

// parseMembers reads the fields or methods table at an offset and returns where it ends.
func (c *Class) parseMembers(at int, methods bool) ([]Member, int, *FormatError) {
	data := c.Bytes()
	if at+2 > len(data) || u2(data, at)*(memberHeaderSize+2) > len(data)-at {
		return nil, 0, truncated(len(data))
	}
	members := make([]Member, u2(data, at))
	at += 2
	codeName := -1 // the index at which "Code" was last seen
	for i := range members {
		if at+memberHeaderSize+2 > len(data) {
			return nil, 0, truncated(len(data))
		}
		m := &members[i]
		m.Flags, m.name, m.descriptor = Flags(u2(data, at)), uint16(u2(data, at+2)), uint16(u2(data, at+4))
		m.AttributeTable = AttributeTable{c.Pool, at + memberHeaderSize}
		at += memberHeaderSize + 2
		for range u2(data, at-2) {
			end := skipAttribute(data, at)
			if end < 0 {
				return nil, 0, truncated(len(data))
			}
			if name := u2(data, at); methods && m.code == 0 && (name == codeName || c.Pool.UTF8(name) == "Code") {
				codeName = name
				if skipCode(data[:end], at+attributeHeaderSize) != end {
					return nil, 0, formatErrorf(at, "Code segment has wrong length in class file %s", c.Name())
				}
				m.code = uint32(at + attributeHeaderSize)
			}
			at = end
		}
	}
	return members, at, nil
}

// skipAttribute returns where the attribute at an offset ends, or -1 if that is past the data.
func skipAttribute(data []byte, at int) int {
	room := len(data) - at - attributeHeaderSize
	if room < 0 || u4(data, at+2) > uint32(room) {
		return -1
	}
	return at + attributeHeaderSize + int(u4(data, at+2))
}

// skipAttributes is like skipAttribute for a count and that many attributes.
func skipAttributes(data []byte, at int) int {
	if at+2 > len(data) {
		return -1
	}
	count := u2(data, at)
	for at += 2; count > 0 && at >= 0; count-- {
		at = skipAttribute(data, at)
	}
	return at
}

// skipCode is like skipAttribute for the contents of a Code attribute.
func skipCode(data []byte, at int) int {
	room := len(data) - at - codeHeaderSize - 2
	if room < 0 || u4(data, at+4) > uint32(room) {
		return -1
	}
	at += codeHeaderSize + int(u4(data, at+4))
	return skipAttributes(data, at+2+handlerSize*u2(data, at))
}
