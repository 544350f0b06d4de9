package classfile

import "slices"

// classAttributes checks the attributes of the class itself.
func (k *checker) classAttributes() {
	tableAt := k.at
	var found [len(attributeRules)]attributeHeader
	has := func(kind attributeKind) bool { return found[kind].kind != 0 }
	for a := range k.attributes(onClass) {
		found[a.kind] = a
		switch a.kind {
		case attrSourceFile:
			if a.length != 2 {
				k.failIn(a, "Wrong SourceFile attribute length")
			}
			k.constant(TagUTF8, "Invalid SourceFile attribute at constant pool index %d")
		case attrEnclosingMethod:
			k.enclosingMethod(a)
		case attrBootstrapMethods:
			k.bootstrapMethods(a)
		case attrNestHost:
			if has(attrNestMembers) {
				k.failIn(a, "Conflicting NestMembers and NestHost attributes")
			} else if a.length != 2 {
				k.failIn(a, "Wrong NestHost attribute length")
			}
			k.constant(TagClass, "Nest-host class_info_index %d has bad constant type")
		case attrNestMembers:
			if has(attrNestHost) {
				k.failIn(a, "Conflicting NestHost and NestMembers attributes")
			}
		case attrPermittedSubclasses:
			if k.flags.Has(AccFinal) {
				k.raise(ClassFormatError, a.start-attributeHeaderSize, "PermittedSubclasses attribute in final class file %s", k.name)
			}
		}
	}

	// HotSpot reads these after all the others, which decides between two faults.
	end := k.at
	for _, kind := range [...]attributeKind{attrInnerClasses, attrNestMembers, attrRecord, attrPermittedSubclasses} {
		if has(kind) && k.err == nil {
			k.classTable(found[kind])
		}
	}
	if k.lastBootstrap >= 0 && !has(attrBootstrapMethods) {
		k.failAt(tableAt, "Missing BootstrapMethods attribute")
	}
	k.at = end
}

// classTable checks one of the class attributes that list other things.
func (k *checker) classTable(a attributeHeader) {
	switch k.at = a.start; a.kind {
	case attrInnerClasses:
		k.innerClasses(a)
	case attrNestMembers:
		k.classList(a, "Nest member class_info_index %d has bad constant type", "Wrong NestMembers attribute length")
	case attrRecord:
		k.record(a)
	case attrPermittedSubclasses:
		k.classList(a, "Permitted subclass class_info_index %d has bad constant type", "Wrong PermittedSubclasses attribute length")
	}
}

// enclosingMethod follows JVMS §4.7.7.
func (k *checker) enclosingMethod(a attributeHeader) {
	if a.length != 4 {
		k.failIn(a, "Wrong EnclosingMethod attribute length %d", a.length)
	}
	k.has(4)
	if k.optionalConstant(TagClass, "Invalid or out-of-bounds class index in EnclosingMethod attribute") == 0 {
		k.fail("Invalid class index in EnclosingMethod attribute")
	}
	k.optionalConstant(TagNameAndType, "Invalid or out-of-bounds method index in EnclosingMethod attribute")
}

// bootstrapMethods follows JVMS §4.7.23.
func (k *checker) bootstrapMethods(a attributeHeader) {
	if a.length < 2 {
		k.failIn(a, "Invalid BootstrapMethods attribute length %d", a.length)
	}
	k.has(a.length)
	count := k.u2()
	if count <= k.lastBootstrap {
		k.fail("Short length on BootstrapMethods")
	}
	for ; count > 0 && k.has(4); count-- {
		k.constant(TagMethodHandle, "bootstrap_method_index %d has bad constant type")
		args := k.u2()
		if int64(k.at+2*args-a.start) > a.length {
			k.fail("Invalid BootstrapMethods num_bootstrap_methods or num_bootstrap_arguments value")
		}
		for ; args > 0 && k.err == nil; args-- {
			if i := k.u2(); !k.pool.Tag(i).loadable() {
				k.fail("argument_index %d has bad constant type", i)
			}
		}
	}
	if !k.atEndOf(a) {
		k.failIn(a, "Bad length on BootstrapMethods")
	}
}

// record follows JVMS §4.7.30.
func (k *checker) record(a attributeHeader) {
	for n := k.u2(); n > 0 && k.has(6); n-- {
		name := k.constant(TagUTF8, "Invalid constant pool index %d for name in Record attribute")
		k.fieldName(name)
		k.fieldDescriptor(name, k.constant(TagUTF8, "Invalid constant pool index %d for descriptor in Record attribute"))
		for range k.attributes(onComponent) { // only the common rules apply
		}
	}
	if !k.atEndOf(a) {
		k.failIn(a, "Record attribute has wrong length")
	}
}

// An innerEntry is an entry of InnerClasses, as pool indexes.
type innerEntry struct {
	inner, outer, name int
	flags              Flags
}

const innerEntrySize = 8

// innerClasses follows JVMS §4.7.6.
func (k *checker) innerClasses(a attributeHeader) {
	entries := make([]innerEntry, k.count(innerEntrySize))
	mentionedTwice := false
	for i := range entries {
		e := &entries[i]
		e.inner = k.constant(TagClass, "inner_class_info_index %d has bad constant type")
		e.outer = k.optionalConstant(TagClass, "outer_class_info_index %d has bad constant type")
		if isArrayName(k.pool.ClassName(e.outer)) {
			k.fail("Outer class is an array class")
		}
		e.name = k.optionalConstant(TagUTF8, "inner_name_index %d has bad constant type")
		if e.inner == e.outer {
			k.fail("Class is both outer and inner class")
		}
		e.flags = k.classFlags(Flags(k.u2()), innerClassFlagMask)
		mentionedTwice = !k.firstUse(e.inner, asInnerClass) || mentionedTwice
	}
	if k.major < Java5 || k.err != nil {
		return
	}
	if mentionedTwice {
		if i := k.duplicateInnerClass(entries); i >= 0 {
			k.failAt(a.start+2+innerEntrySize*i, "Duplicate entry in InnerClasses attribute")
		}
	}
	if !k.atEndOf(a) {
		k.failIn(a, "Wrong InnerClasses attribute length")
	}
}

// duplicateInnerClass returns the position of an entry that repeats another, or -1.
//
// HotSpot takes the entries in order. On reaching one whose chain of outer
// classes loops, or whose class is next described differently, it drops the
// whole attribute with no error, and so misses any duplicate after that.
func (k *checker) duplicateInnerClass(entries []innerEntry) int {
	sameClass := make([]int, len(entries)) // the next entry with the same inner index, or 0
	byIndex := map[int]int{}
	outerOf := make([]uint64, k.pool.Len()) // by classID, from the first entry for each
	for i, e := range slices.Backward(entries) {
		sameClass[i], byIndex[e.inner] = byIndex[e.inner], i
		outerOf[k.classID(e.inner)] = k.classID(e.outer)
	}
	for i, e := range entries {
		switch next := sameClass[i]; {
		case nestingLoops(outerOf, k.classID(e.inner), k.classID(e.outer)), next != 0 && entries[next] != e:
			return -1
		case next != 0:
			return next
		}
	}
	return -1
}

// classID returns a number that is the same for Class constants with the same name, and 0 for index 0.
func (k *checker) classID(i int) uint64 {
	if i == 0 {
		return 0
	}
	name, _ := k.pool.Operands(i)
	return k.textID(name)
}

// nestingLoops is Floyd's cycle detection. To bound the time, it takes absurdly deep nesting for a loop.
func nestingLoops(outerOf []uint64, slow, fast uint64) bool {
	const maxSteps = 1000
	for range maxSteps {
		if fast == 0 || fast == slow {
			return fast != 0
		}
		slow, fast = outerOf[slow], outerOf[outerOf[fast]]
	}
	return true
}
