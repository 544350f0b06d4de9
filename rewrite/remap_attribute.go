package rewrite

import "github.com/gojvm/gojvm/classfile"

// A cursor goes through part of a class file, and tells the remapping of each
// index of a Utf8 constant. Past its end it reads zeros and notes nothing.
// Indexes of other constants need no visit, since those are renamed in the pool.
type cursor struct {
	*remapping
	at, end int
	depth   int // of annotation values, or of attributes
}

func (c *cursor) ok() bool { return c.at <= c.end }

// skip moves on by n bytes, and reports whether they were there.
func (c *cursor) skip(n int) bool {
	c.at = min(c.at+n, c.end+1)
	return c.ok()
}

func (c *cursor) u1() int {
	if !c.skip(1) {
		return 0
	}
	return int(c.class.Bytes()[c.at-1])
}

func (c *cursor) u2() int {
	if !c.skip(2) {
		return 0
	}
	return c.indexAt(c.at - 2)
}

func (c *cursor) u4() int { return (c.u2()&0x7FFF)<<16 | c.u2() }

// text visits the index of a Utf8 constant in a role, and returns the old text.
func (c *cursor) text(as role) string {
	index := c.u2()
	if c.ok() {
		c.rename(c.at-2, as)
	}
	return c.pool.UTF8(index)
}

// repeat visits count items.
func (c *cursor) repeat(count int, visit func()) {
	for ; count > 0 && c.ok(); count-- {
		visit()
	}
}

// visitClass starts after the constant pool (JVMS §4.1).
func (c *cursor) visitClass() {
	c.skip(6)
	c.skip(2 * c.u2())
	for range 2 { // fields, then methods
		c.repeat(c.u2(), func() {
			c.skip(2)
			c.visitMember()
		})
	}
	c.visitAttributes()
}

// visitMember visits the name, descriptor and attributes of a field, method or record component.
func (c *cursor) visitMember() {
	at := c.at
	name, descriptor := c.pool.UTF8(c.u2()), c.text(asDescriptor)
	if c.ok() {
		c.setText(at, c.memberName(Member{c.class.Name(), name, descriptor}))
	}
	c.visitAttributes()
}

func (c *cursor) visitAttributes() {
	c.repeat(c.u2(), func() {
		name, length := c.text(asItIs), c.u4()
		if start := c.at; c.skip(length) && c.depth < classfile.MaxNesting {
			(&cursor{c.remapping, start, c.at, c.depth + 1}).visitAttribute(name)
		}
	})
}

func (c *cursor) visitAttribute(name string) {
	switch name {
	case "Code":
		c.skip(4)
		c.skip(c.u4())
		c.skip(8 * c.u2())
		c.visitAttributes()
	case "Signature":
		c.text(asSignature)
	case "SourceFile":
		c.text(asItIs)
	case "LocalVariableTable":
		c.visitVariables(asDescriptor)
	case "LocalVariableTypeTable":
		c.visitVariables(asSignature)
	case "MethodParameters":
		c.repeat(c.u1(), func() {
			c.text(asItIs)
			c.skip(2)
		})
	case "Record":
		c.repeat(c.u2(), c.visitMember)
	case "InnerClasses":
		c.repeat(c.u2(), func() {
			if inner, outer, simple := c.pool.ClassName(c.u2()), c.pool.ClassName(c.u2()), c.pool.UTF8(c.u2()); c.skip(2) {
				c.setText(c.at-4, c.nestedName(inner, outer, simple))
			}
		})
	case "EnclosingMethod":
		class := c.pool.ClassName(c.u2())
		if name, descriptor := c.pool.NameAndType(c.u2()); c.ok() {
			c.setName(c.at-2, c.memberName(Member{class, name, descriptor}))
		}
	case "BootstrapMethods":
		c.skip(2)
		for _, b := range c.bootstraps {
			if at := c.at + 4; c.skip(4 + 2*len(b.Args)) {
				c.visitBootstrapArguments(b, at)
			}
		}
	case "RuntimeVisibleAnnotations", "RuntimeInvisibleAnnotations":
		c.repeat(c.u2(), c.visitAnnotation)
	case "RuntimeVisibleParameterAnnotations", "RuntimeInvisibleParameterAnnotations":
		c.repeat(c.u1(), func() { c.repeat(c.u2(), c.visitAnnotation) })
	case "RuntimeVisibleTypeAnnotations", "RuntimeInvisibleTypeAnnotations":
		c.repeat(c.u2(), c.visitTypeAnnotation)
	case "AnnotationDefault":
		c.visitValue()
	}
}

func (c *cursor) visitVariables(as role) {
	c.repeat(c.u2(), func() {
		c.skip(4)
		c.text(asItIs)
		c.text(as)
		c.skip(2)
	})
}

// visitTypeAnnotation follows JVMS §4.7.20.
func (c *cursor) visitTypeAnnotation() {
	switch kind := classfile.TargetKind(c.u1()); kind {
	case classfile.TargetField, classfile.TargetReturn, classfile.TargetReceiver:
	case classfile.TargetClassTypeParameter, classfile.TargetMethodTypeParameter, classfile.TargetParameter:
		c.skip(1)
	case classfile.TargetLocalVariable, classfile.TargetResourceVariable:
		c.skip(6 * c.u2())
	default:
		if c.skip(2); kind >= classfile.TargetCast {
			c.skip(1)
		}
	}
	c.skip(2 * c.u1())
	c.visitAnnotation()
}

// visitAnnotation follows JVMS §4.7.16.
func (c *cursor) visitAnnotation() {
	annotation := classfile.Type(c.text(asDescriptor))
	c.repeat(c.u2(), func() {
		if name := c.pool.UTF8(c.u2()); c.ok() {
			c.setText(c.at-2, c.elementName(annotation, name))
		}
		c.visitValue()
	})
}

func (c *cursor) visitValue() {
	if c.depth++; c.depth > 2*classfile.MaxNesting {
		c.at = c.end + 1
	}
	switch c.u1() {
	case 's':
		c.text(c.stringRole())
	case 'c':
		c.text(asDescriptor)
	case 'e':
		c.text(asDescriptor)
		c.text(asItIs) // what Enum.name returns, which a new name for the field does not change
	case '@':
		c.visitAnnotation()
	case '[':
		c.repeat(c.u2(), c.visitValue)
	default:
		c.skip(2)
	}
	c.depth--
}
