package classfile

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

const objectName = "java/lang/Object"

// The names of the special methods (JVMS §2.9).
const (
	constructorName = "<init>"
	initializerName = "<clinit>"
)

// constantFacts remembers what has been found out about a constant. Each
// is then scanned once for each role, however many times it is used.
type constantFacts struct {
	roles     role
	attribute attributeKind // 0 until it is looked up
	slots     uint16        // of a method descriptor's parameters
	textID    uint16        // 0 until it is looked up
}

// A role is a way to use a constant.
type role uint8

const (
	asClassName role = 1 << iota
	asFieldName
	asMethodName
	asFieldDescriptor
	asMethodDescriptor
	asInnerClass // of a Class constant
)

// firstUse reports whether constant i has yet to be checked for a role.
func (k *checker) firstUse(i int, r role) bool {
	if k.err != nil || k.facts[i].roles&r != 0 {
		return false
	}
	k.facts[i].roles |= r
	return true
}

// className follows JVMS §4.2.1 and §4.4.1.
func (k *checker) className(i int) {
	if !k.firstUse(i, asClassName) {
		return
	}
	var ok bool
	switch name := k.pool.UTF8(i); {
	case isArrayName(name):
		ok = k.typeLength(i, name) == len(name)
	case k.major < Java5:
		ok = name != "" && identifierLength(name, true) == len(name) &&
			(k.release < releaseNoTrailingSlash || !strings.HasSuffix(name, "/"))
	default:
		ok = validClassName(name)
	}
	if !ok {
		k.failAt(k.offsetOf(i), `Illegal class name "%s"`, k.pool.UTF8(i))
	}
}

// unqualifiedName follows JVMS §4.2.2, or the Java language before version 49.
func (k *checker) unqualifiedName(name string, banned uint8) bool {
	if k.major < Java5 {
		return name != "" && identifierLength(name, false) == len(name)
	}
	var found uint8
	for i := range len(name) {
		found |= bannedIn[name[i]]
	}
	return name != "" && found&banned == 0
}

// bannedIn gives the kinds of name that may not contain a byte.
var bannedIn = [256]uint8{
	'.': inAnyName, ';': inAnyName, '[': inAnyName,
	'/': inFieldName | inMethodName, '<': inMethodName, '>': inMethodName,
}

const (
	inClassName = 1 << iota
	inFieldName
	inMethodName
	inAnyName = inClassName | inFieldName | inMethodName
)

func (k *checker) fieldName(i int) {
	if k.firstUse(i, asFieldName) && !k.unqualifiedName(k.pool.UTF8(i), inFieldName) {
		k.raise(ClassFormatError, k.offsetOf(i), `Illegal field name "%s" in class %s`, k.pool.UTF8(i), k.name)
	}
}

func (k *checker) methodName(i int) {
	if !k.firstUse(i, asMethodName) {
		return
	}
	if name := k.pool.UTF8(i); name != constructorName && name != initializerName && !k.unqualifiedName(name, inMethodName) {
		k.raise(ClassFormatError, k.offsetOf(i), `Illegal method name "%s" in class %s`, name, k.name)
	}
}

func (k *checker) badDescriptor(what, name string, descriptor int) {
	k.raise(ClassFormatError, k.offsetOf(descriptor), `%s "%s" in class %s has illegal signature "%s"`,
		what, name, k.name, k.pool.UTF8(descriptor))
}

// fieldDescriptor follows JVMS §4.3.2.
func (k *checker) fieldDescriptor(name, i int) {
	if !k.firstUse(i, asFieldDescriptor) {
		return
	}
	if s := k.pool.UTF8(i); s == "" || k.typeLength(i, s) != len(s) {
		k.badDescriptor("Field", k.pool.UTF8(name), i)
	}
}

// methodDescriptor follows JVMS §4.3.3, and returns the slots that the parameters take.
func (k *checker) methodDescriptor(name string, i int) int {
	if !k.firstUse(i, asMethodDescriptor) {
		return int(k.facts[i].slots)
	}
	s, ok := strings.CutPrefix(k.pool.UTF8(i), "(")
	slots := 0
	for ok && !strings.HasPrefix(s, ")") {
		n := k.typeLength(i, s)
		slots += Type(s[:n]).Slots()
		s, ok = s[n:], n > 0
	}
	onlyVoid := strings.HasPrefix(name, "<") && k.release < releaseLaxNameAndType
	if !ok || s != ")V" && (s == ")" || onlyVoid || k.typeLength(i, s[1:]) != len(s)-1) {
		k.badDescriptor("Method", name, i)
	}
	k.facts[i].slots = uint16(min(slots, math.MaxUint16))
	return slots
}

// namedMethodDescriptor is methodDescriptor and initializerDescriptor, in HotSpot's order.
func (k *checker) namedMethodDescriptor(name string, i int) int {
	if k.release >= releaseLaxNameAndType || name == initializerName && k.major >= Java7 {
		k.initializerDescriptor(name, i)
	} else {
		defer k.initializerDescriptor(name, i)
	}
	return k.methodDescriptor(name, i)
}

// initializerDescriptor checks that a descriptor suits a special method (JVMS §2.9).
func (k *checker) initializerDescriptor(name string, i int) {
	if !strings.HasPrefix(name, "<") {
		return
	}
	s := k.pool.UTF8(i)
	if !strings.HasSuffix(s, ")V") || name == initializerName && k.major >= Java7 && s != "()V" {
		k.badDescriptor("Method", name, i)
	}
}

// typeLength returns the length of the field descriptor that s starts with, or
// 0 if there is none. s is part of constant i.
func (k *checker) typeLength(i int, s string) int {
	dimensions := Type(s).Dimensions()
	if dimensions > maxDimensions {
		k.failAt(k.offsetOf(i), "Array type descriptor has more than 255 dimensions")
		return 0
	}
	t, _ := CutType(s)
	if t == "" || t[dimensions] != 'L' {
		return len(t)
	}
	name := s[dimensions+1 : len(t)-1]
	if k.major < Java5 {
		if name == "" || identifierLength(name, true) != len(name) {
			return 0
		}
	} else if !validClassName(name) {
		k.failAt(k.offsetOf(i), "Class name is empty or contains illegal character in descriptor")
		return 0
	}
	return len(t)
}

// identifierLength returns how much of s is a Java identifier, which may be
// mixed with single slashes if it is a class name.
func identifierLength(s string, slashes bool) int {
	at := 0
	for at < len(s) {
		r, size := nextRune(s[at:])
		switch {
		case s[at] == '/' && slashes && (at == 0 || s[at-1] != '/'):
		case size == 1 && (r < ' ' || r == unicode.MaxASCII): // HotSpot does not ask Character about these
			return at
		case !isIdentifierStart(r) && (at == 0 || !isIdentifierPart(r)):
			return at
		}
		at += size
	}
	return at
}

// nextRune is like nextUnit, but joins a surrogate pair.
func nextRune(s string) (rune, int) {
	first, size := nextUnit(s)
	if utf16.IsSurrogate(rune(first)) && size < len(s) {
		second, more := nextUnit(s[size:])
		if r := utf16.DecodeRune(rune(first), rune(second)); r != utf8.RuneError {
			return r, size + more
		}
	}
	return rune(first), size
}

// isIdentifierStart follows JLS §3.8.
func isIdentifierStart(r rune) bool {
	return unicode.IsLetter(r) || unicode.In(r, unicode.Nl, unicode.Sc, unicode.Pc)
}

// isIdentifierPart reports whether r may continue an identifier that it cannot start.
func isIdentifierPart(r rune) bool {
	ignorable := r <= 0x08 || 0x0E <= r && r <= 0x1B || 0x7F <= r && r <= 0x9F
	return ignorable || unicode.In(r, unicode.Nd, unicode.Mc, unicode.Mn, unicode.Cf)
}
