package classfile

import "strings"

func (k *checker) offsetOf(constant int) int { return int(k.pool.offsets[constant]) }

// constantEncodings checks each constant on its own (JVMS §4.4). It returns the
// index of a Module or Package constant, which only a module may have, or 0.
func (k *checker) constantEncodings() (moduleConstant int) {
	for i := 1; i < k.pool.Len() && k.err == nil; i++ {
		switch tag := k.pool.Tag(i); {
		case tag == TagUTF8:
			if !validModifiedUTF8(k.pool.UTF8(i), k.major < Java4) {
				k.failAt(k.offsetOf(i), "Illegal UTF8 string in constant pool")
			}
		case tag == TagModule || tag == TagPackage:
			if k.major < Java9 {
				k.failAt(k.offsetOf(i), "Unknown constant tag %d", tag)
			}
			moduleConstant = i
		case k.major < int(tagTable[tag].since):
			k.failAt(k.offsetOf(i), "Class file version does not support constant tag %d", tag)
		}
	}
	return moduleConstant
}

// validModifiedUTF8 follows JVMS §4.4.7. Early compilers wrote overlong forms.
func validModifiedUTF8(s string, allowOverlong bool) bool {
	if IsASCII(s) {
		return true
	}
	for s != "" {
		unit, size := nextUnit(s)
		var shortest [3]byte
		if size != len(appendUnit(shortest[:0], unit)) && (size == 1 || !allowOverlong) {
			return false
		}
		s = s[size:]
	}
	return true
}

// constantLinks checks that constants point to constants of the right kind.
func (k *checker) constantLinks() {
	for i := 1; i < k.pool.Len() && k.err == nil; i++ {
		tag := k.pool.Tag(i)
		if tag < TagClass {
			continue
		}
		switch first, second := k.pool.Operands(i); tag {
		case TagClass, TagString, TagMethodType:
			k.link(i, first, TagUTF8)
		case TagFieldref, TagMethodref, TagInterfaceMethodref:
			k.link(i, first, TagClass)
			k.link(i, second, TagNameAndType)
		case TagNameAndType:
			k.link(i, first, TagUTF8)
			k.link(i, second, TagUTF8)
		case TagDynamic, TagInvokeDynamic:
			k.link(i, second, TagNameAndType)
			k.lastBootstrap = max(k.lastBootstrap, first)
		case TagMethodHandle:
			k.handleLink(i, RefKind(first), second)
		}
	}
}

func (k *checker) link(from, to int, tag Tag) {
	if k.pool.Tag(to) != tag {
		k.failAt(k.offsetOf(from), "Invalid constant pool index %d", to)
	}
}

// handleLink follows JVMS §4.4.8.
func (k *checker) handleLink(i int, kind RefKind, ref int) {
	tag, wanted := k.pool.Tag(ref), ""
	switch {
	case ref == 0 || ref >= k.pool.Len():
		k.failAt(k.offsetOf(i), "Invalid constant pool index %d", ref)
	case kind < RefGetField || kind > RefInvokeInterface:
		k.failAt(k.offsetOf(i), "Bad method handle kind at constant pool index %d", i)
	case kind <= RefPutStatic:
		if tag != TagFieldref {
			wanted = "a field"
		}
	case kind == RefInvokeInterface:
		if tag != TagInterfaceMethodref {
			wanted = "an interface method"
		}
	case tag == TagInterfaceMethodref && k.major >= Java8 && (kind == RefInvokeStatic || kind == RefInvokeSpecial):
	case tag != TagMethodref:
		wanted = "a method"
	}
	if wanted != "" {
		k.raise(ClassFormatError, k.offsetOf(i), "Invalid constant pool index %d in class file %s (not %s)", ref, k.name, wanted)
	}
}

// constantTexts checks the names and descriptors that constants point to.
func (k *checker) constantTexts() {
	for i := 1; i < k.pool.Len() && k.err == nil; i++ {
		tag := k.pool.Tag(i)
		if tag < TagClass {
			continue
		}
		switch first, second := k.pool.Operands(i); tag {
		case TagClass:
			k.className(first)
		case TagNameAndType:
			k.nameAndType(first, second)
		case TagFieldref, TagMethodref, TagInterfaceMethodref, TagDynamic, TagInvokeDynamic:
			k.nameAndTypeUse(i, tag, second)
		case TagMethodHandle:
			k.handleName(i, RefKind(first), second)
		case TagMethodType:
			k.methodDescriptor("type", first)
		}
	}
}

func (k *checker) nameAndType(name, descriptor int) {
	for _, i := range [...]int{descriptor, name} {
		if k.pool.UTF8(i) == "" {
			k.raise(ClassFormatError, k.offsetOf(i), "Illegal zero length constant pool entry at %d in class %s", i, k.name)
		}
	}
	if !isMethodDescriptor(k.pool.UTF8(descriptor)) {
		k.fieldName(name)
		k.fieldDescriptor(name, descriptor)
		return
	}
	k.methodName(name)
	if k.release < releaseLaxNameAndType {
		k.namedMethodDescriptor(k.pool.UTF8(name), descriptor)
	} else {
		k.methodDescriptor(k.pool.UTF8(name), descriptor)
	}
}

func isMethodDescriptor(s string) bool { return strings.HasPrefix(s, "(") }

// nameAndTypeUse checks that constant i has the sort of NameAndType that its kind needs.
func (k *checker) nameAndTypeUse(i int, tag Tag, nameAndType int) {
	nameIndex, descriptorIndex := k.pool.Operands(nameAndType)
	name, descriptor := k.pool.UTF8(nameIndex), k.pool.UTF8(descriptorIndex)
	switch isMethod := isMethodDescriptor(descriptor); {
	case tag == TagFieldref || tag == TagDynamic:
		if isMethod && tag == TagDynamic {
			k.badDescriptor("CONSTANT_Dynamic", name, descriptorIndex)
		} else if isMethod {
			k.badDescriptor("Field", name, descriptorIndex)
		}
	case !isMethod:
		k.badDescriptor("Method", name, descriptorIndex)
	case tag != TagMethodref || !strings.HasPrefix(name, "<"):
	case name != constructorName:
		k.failAt(k.offsetOf(i), "Bad method name at constant pool index %d", nameIndex)
	default:
		k.initializerDescriptor(name, descriptorIndex)
	}
}

// handleName checks that only REF_newInvokeSpecial names a constructor.
// HotSpot does not ask this of REF_invokeInterface.
func (k *checker) handleName(i int, kind RefKind, ref int) {
	_, nameAndType := k.pool.Operands(ref)
	name, _ := k.pool.Operands(nameAndType)
	switch isConstructor := k.pool.UTF8(name) == constructorName; {
	case kind == RefNewInvokeSpecial && !isConstructor:
		k.failAt(k.offsetOf(i), "Bad constructor name at constant pool index %d", name)
	case RefInvokeVirtual <= kind && kind <= RefInvokeSpecial && isConstructor:
		k.failAt(k.offsetOf(i), "Bad method name at constant pool index %d", name)
	}
}
