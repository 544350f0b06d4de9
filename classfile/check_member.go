package classfile

// maxParamSlots limits a method's parameters, with this (JVMS §4.3.3).
const maxParamSlots = 255

// members checks the fields or methods table. check reads one member.
func (k *checker) members(what string, check func(*checker) declaration) {
	count := k.u2()
	declarations := make([]declaration, 0, min(count, len(k.data)/memberHeaderSize))
	for ; count > 0 && k.has(memberHeaderSize+2); count-- {
		declarations = append(declarations, check(k))
	}
	if d, ok := k.repeated(declarations); ok {
		k.failAt(d.offset, `Duplicate %s name "%s" with signature "%s"`,
			what, k.pool.UTF8(d.name), BinaryName(k.pool.UTF8(d.descriptor)))
	}
}

// field follows JVMS §4.5.
func (k *checker) field() declaration {
	d := declaration{offset: k.at}
	flags := Flags(k.u2()) & fieldFlagMask
	if !k.legalFieldFlags(flags) {
		k.raise(ClassFormatError, d.offset, "Illegal field modifiers in class %s: 0x%X", k.name, flags)
	}
	d.name = k.constant(TagUTF8, "Invalid constant pool index %d for field name")
	k.fieldName(d.name)
	d.descriptor = k.constant(TagUTF8, "Invalid constant pool index %d for field signature")
	k.fieldDescriptor(d.name, d.descriptor)

	p := onField
	if flags.Has(AccStatic) {
		p = onStaticField
	}
	for a := range k.attributes(p) {
		if a.kind == attrConstantValue {
			k.constantValue(a, Type(k.pool.UTF8(d.descriptor)))
		}
	}
	return d
}

// constantValue follows JVMS §4.7.2.
func (k *checker) constantValue(a attributeHeader, t Type) {
	if a.length != 2 {
		k.failIn(a, "Invalid ConstantValue field attribute length %d", a.length)
	}
	switch i := k.u2(); {
	case i == 0 || i >= k.pool.Len():
		k.fail("Bad initial value index %d in ConstantValue attribute", i)
	case t.Kind() == '[':
		k.fail("Unable to set initial value %d", i)
	case t.Kind() == 'L':
		if t != "Ljava/lang/String;" || k.pool.Tag(i) != TagString {
			k.fail("Bad string initial value")
		}
	case k.pool.Tag(i) != [...]Tag{TagInteger, TagLong, TagFloat, TagDouble}[typeOrder(t)]:
		k.fail("Inconsistent constant value type")
	}
}

// method follows JVMS §4.6.
func (k *checker) method() declaration {
	d := declaration{offset: k.at}
	flags := Flags(k.u2())
	d.name = k.constant(TagUTF8, "Illegal constant pool index %d for method name")
	k.methodName(d.name)
	d.descriptor = k.constant(TagUTF8, "Illegal constant pool index %d for method signature")

	name := k.pool.UTF8(d.name)
	switch {
	case name == initializerName:
		if k.major >= Java7 && !flags.Has(AccStatic) {
			k.failAt(d.offset, "Method <clinit> is not static")
		}
		flags = AccStatic // the others are ignored
	case !k.legalMethodFlags(flags, name):
		k.raise(ClassFormatError, d.offset, "Method %s in class %s has illegal modifiers: 0x%X", name, k.name, flags)
	case name == constructorName && k.flags.Has(AccInterface):
		k.raise(ClassFormatError, d.offset, "Interface cannot have a method named <init>, class file %s", k.name)
	}

	slots := k.namedMethodDescriptor(name, d.descriptor)
	if !flags.Has(AccStatic) {
		slots++
	}
	if slots > maxParamSlots {
		k.failAt(d.offset, "Too many arguments in method signature")
	}
	k.methodAttributes(d.offset, !flags.Has(AccNative|AccAbstract), slots)
	return d
}

func (k *checker) methodAttributes(offset int, needsCode bool, paramSlots int) {
	hasCode := false
	k.variables, k.variableTypes = k.variables[:0], k.variableTypes[:0]
	for a := range k.attributes(onMethod) {
		switch a.kind {
		case attrCode:
			if hasCode = true; !needsCode {
				k.failIn(a, "Code attribute in native or abstract methods")
			}
			k.code(a, paramSlots)
		case attrExceptions:
			k.classList(a, "Exception name has bad type at constant pool %d", "Exceptions attribute has wrong length")
		case attrMethodParameters:
			const parameterSize = 4
			if k.has(1) && a.length != 1+parameterSize*int64(k.data[k.at]) {
				k.raise(ClassFormatError, a.start-attributeHeaderSize,
					"Invalid MethodParameters method attribute length %d in class file", a.length)
			}
		}
	}
	if needsCode && !hasCode {
		k.failAt(offset, "Absent Code attribute in method that is not native or abstract")
	}
	k.matchVariables(offset)
}

// classList checks an attribute that is a count and that many Class constants.
func (k *checker) classList(a attributeHeader, badIndex, badLength string) {
	for range k.count(2) {
		k.constant(TagClass, badIndex)
	}
	if !k.atEndOf(a) {
		k.failIn(a, "%s", badLength)
	}
}
