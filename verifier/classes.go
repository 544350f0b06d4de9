package verifier

import (
	"fmt"
	"strings"

	"github.com/gojvm/gojvm/classfile"
)

const (
	objectName      = "java/lang/Object"
	usualClassCount = 100 // few classes mention more
)

// A classTable numbers the classes that one class's code mentions, and keeps
// those that had to be loaded.
type classTable struct {
	classes []classEntry
	byName  map[string]vtype
	byClass map[Class]vtype // for common superclasses, which the code does not name
	assumed map[Assumption]bool

	self Class
	this vtype
}

type classEntry struct {
	name   string
	loaded Class
}

func (m *machine) initClasses() {
	if m.byName == nil {
		m.byName = make(map[string]vtype, usualClassCount)
	}
	for _, name := range [...]string{objectName, "java/lang/Throwable", "java/lang/Cloneable", "java/io/Serializable", "java/lang/String"} {
		m.classNamed(name)
	}
	m.self = m.env.Self()
	if m.opts.Hidden {
		m.this = m.addClass(m.file.Name())
	} else {
		m.this = m.classNamed(m.file.Name())
	}
	m.classes[m.this.payload()].loaded = m.self
}

func (m *machine) addClass(name string) vtype {
	if len(m.classes) > maxPayload {
		m.rejectf("4.11", "Class refers to more than %d classes", maxPayload)
		return objectType
	}
	m.classes = append(m.classes, classEntry{name: name})
	return withPayload(kindClass, len(m.classes)-1)
}

func (m *machine) classNamed(name string) vtype {
	t, ok := m.byName[name]
	if !ok {
		t = m.addClass(name)
		m.byName[name] = t
	}
	return t
}

// typeOfClass returns a type for a class that was reached as a superclass. Its
// name is no guide: to our loader that may mean another class.
func (m *machine) typeOfClass(class Class) vtype {
	if class.Name() == objectName {
		return objectType
	}
	if m.framing { // a frame can only name it
		return m.classNamed(class.Name())
	}
	if t, ok := m.byName[class.Name()]; ok && m.classes[t.payload()].loaded == class {
		return t
	}
	t, ok := m.byClass[class]
	if !ok {
		if m.byClass == nil {
			m.byClass = map[Class]vtype{}
		}
		t = m.addClass(class.Name())
		m.byClass[class], m.classes[t.payload()].loaded = t, class
	}
	return t
}

// load returns the class of a type that is neither primitive nor an array.
func (m *machine) load(t vtype) Class {
	entry := m.classes[t.payload()]
	if entry.loaded != nil {
		return entry.loaded
	}
	if m.err == nil {
		entry.loaded, m.err = m.env.Load(entry.name)
	}
	if m.err != nil {
		return Missing(entry.name)
	}
	m.classes[t.payload()] = entry
	return entry.loaded
}

// isMissing is false of java/lang/Object, whose place in the hierarchy is known even without a JDK.
func isMissing(class Class) bool {
	name, missing := class.(Missing)
	return missing && name != objectName
}

// assume reports that from is taken to be assignable to to, and returns true.
func (m *machine) assume(from, to vtype, missing Class) bool {
	if m.opts.Assume == nil || m.err != nil {
		return true
	}
	a := Assumption{From: m.describe(from), To: m.describe(to), Missing: missing.Name()}
	if !m.assumed[a] {
		if m.assumed == nil {
			m.assumed = map[Assumption]bool{}
		}
		m.assumed[a] = true
		m.opts.Assume(a)
	}
	return true
}

// typeOf returns the verification type for a field descriptor or V.
func (m *machine) typeOf(descriptor classfile.Type) vtype {
	dimensions := descriptor.Dimensions()
	element := string(descriptor[dimensions:])
	t := topType
	if len(element) == 1 {
		t = primitiveType(element[0])
	} else if len(element) > 2 && element[0] == 'L' {
		t = m.classNamed(element[1 : len(element)-1])
	}
	if t == topType || dimensions > maxDimensions || t == voidType && dimensions > 0 {
		m.malformed("4.3.2", fmt.Sprintf("Illegal descriptor %q", string(descriptor)))
		return objectType
	}
	return t.arrayOf(dimensions).widened()
}

// parseMethodDescriptor appends the parameter types to m.params and returns the result type.
func (m *machine) parseMethodDescriptor(descriptor string) vtype {
	rest := strings.TrimPrefix(descriptor, "(")
	for {
		var param classfile.Type
		if param, rest = classfile.CutType(rest); param == "" {
			return m.typeOf(classfile.Type(strings.TrimPrefix(rest, ")")))
		}
		m.params = append(m.params, m.typeOf(param))
	}
}

// constantName returns what a Class constant says for a class or array type.
func (m *machine) constantName(t vtype) string {
	brackets := strings.Repeat("[", t.dimensions())
	switch {
	case t.isClass():
		return m.classes[t.payload()].name
	case t.kind() == kindClass:
		return brackets + "L" + m.classes[t.payload()].name + ";"
	}
	return brackets + primitiveLetter(t.element())
}

// describe writes a type for people.
func (m *machine) describe(t vtype) string {
	name := kindNames[t.kind()]
	switch kind := t.kind(); {
	case t == voidType:
		name = "void"
	case kind == kindClass:
		name = m.classes[t.payload()].name
	case kind == kindUninitialized || kind == kindReturnAddress:
		name = fmt.Sprintf("%s(%d)", name, t.payload())
	}
	return name + strings.Repeat("[]", t.dimensions())
}
