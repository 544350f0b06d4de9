package classfile

import "slices"

// maxCodeLength limits a method's bytecode (JVMS §4.7.3).
const maxCodeLength = 65535

// code follows JVMS §4.7.3, without looking at the instructions.
func (k *checker) code(a attributeHeader, paramSlots int) {
	k.u2() // max_stack
	maxLocals, declared := k.u2(), k.u4()
	if paramSlots > maxLocals {
		k.failAt(a.start+2, "Arguments can't fit into locals")
	}
	if declared == 0 || declared > maxCodeLength {
		k.failAt(a.start+4, "Invalid method Code length %d", declared)
	}
	k.skip(declared)
	length := int(declared)

	for range k.count(handlerSize) {
		if start, end := k.u2(), k.u2(); start >= end || end > length {
			k.fail("Illegal exception table range")
		}
		if k.u2() >= length {
			k.fail("Illegal exception table handler")
		}
		k.optionalConstant(TagClass, "Catch type in exception table has bad constant type")
	}
	for inner := range k.attributes(onCode) {
		switch inner.kind {
		case attrLineNumberTable:
			k.lineNumbers(inner, length)
		case attrLocalVariableTable:
			k.variables = k.localVariables(k.variables, inner, length, maxLocals)
		case attrLocalVariableTypeTable:
			k.variableTypes = k.localVariables(k.variableTypes, inner, length, maxLocals)
		}
	}
	if !k.atEndOf(a) {
		k.failIn(a, "Code segment has wrong length")
	}
}

// sizedCount reads the length of a table that must fill its attribute.
func (k *checker) sizedCount(a attributeHeader, size int64, subject string) int {
	count := k.u2()
	if a.length != 2+size*int64(count) {
		k.failIn(a, "%s has wrong length", subject)
	}
	if !k.has(size * int64(count)) {
		return 0
	}
	return count
}

// lineNumbers follows JVMS §4.7.12.
func (k *checker) lineNumbers(a attributeHeader, codeLength int) {
	const entrySize = 4
	for i := range k.sizedCount(a, entrySize, "LineNumberTable attribute") {
		if at := a.start + 2 + entrySize*i; u2(k.data, at) >= codeLength {
			k.failAt(at, "Invalid pc in LineNumberTable")
			return
		}
	}
}

// localVariables follows JVMS §4.7.13 and §4.7.14. It appends what identifies
// each variable to keys: its range, slot and, in the low bits, its name's index.
func (k *checker) localVariables(keys []uint64, a attributeHeader, codeLength, maxLocals int) []uint64 {
	const entrySize = 10
	for n := k.sizedCount(a, entrySize, a.kind.String()); n > 0 && k.err == nil; n-- {
		at := k.at
		start, length, name, descriptor, slot := k.u2(), k.u2(), k.u2(), k.u2(), k.u2()
		switch {
		case start >= codeLength:
			k.failAt(at, "Invalid start_pc %d in %s", start, a.kind)
		case start+length > codeLength:
			k.failAt(at, "Invalid length %d in %s", length, a.kind)
		case k.pool.Tag(name) != TagUTF8:
			k.failAt(at, "Name index %d in %s has bad constant type", name, a.kind)
		case k.pool.Tag(descriptor) != TagUTF8:
			k.failAt(at, "Signature index %d in %s has bad constant type", descriptor, a.kind)
		}
		k.fieldName(name)
		size := 1
		if a.kind == attrLocalVariableTable {
			k.fieldDescriptor(name, descriptor)
			size = Type(k.pool.UTF8(descriptor)).Slots()
		}
		if slot+size > maxLocals {
			k.failAt(at, "Invalid index %d in %s", slot, a.kind)
		}
		keys = append(keys, uint64(slot)<<48|uint64(start)<<32|uint64(length)<<16|uint64(name))
	}
	return keys
}

// matchVariables checks that the method at an offset lists no variable twice,
// and gives generic types only to variables that it lists.
func (k *checker) matchVariables(offset int) {
	if len(k.variables) == 0 || k.major < Java5 {
		return
	}
	name := func(key uint64) string { return k.pool.UTF8(int(uint16(key))) }
	slices.Sort(k.variables)
	for i, key := range k.variables[1:] {
		if key == k.variables[i] {
			k.failAt(offset, "Duplicated LocalVariableTable attribute entry for '%s'", name(key))
			return
		}
	}
	if len(k.variableTypes) == 0 {
		return
	}
	typed := make([]bool, len(k.variables))
	for _, key := range k.variableTypes {
		switch i, found := slices.BinarySearch(k.variables, key); {
		case !found:
			k.raise(ClassFormatError, offset, "LVTT entry for '%s' in class file %s does not match any LVT entry", name(key), k.name)
		case typed[i]:
			k.failAt(offset, "Duplicated LocalVariableTypeTable attribute entry for '%s'", name(key))
		default:
			typed[i] = true
		}
	}
}
