package verifier

// Both verifiers take any class to be assignable to any interface, and leave
// the check to invokeinterface, checkcast and aastore. They differ over arrays
// and in which classes they load, so each has its own relation.

// assignable is the type checker's relation (JVMS §4.10.1.2).
func (m *machine) assignable(from, to vtype) bool {
	switch {
	case from == to || to == topType:
		return true
	case !from.isObject() || !to.isObject() || to == nullType:
		return false
	case from == nullType || to == objectType:
		return true
	case to.isArray():
		return from.isArray() && m.assignable(from.component(), to.component())
	case from.isArray():
		m.load(to) // HotSpot does, and fails if it is absent
		return isArrayInterface(to)
	}
	return m.load(to).IsInterface() || m.extends(from, to)
}

// accepts is the relation of type inference (JVMS §4.10.2.2).
func (m *machine) accepts(from, to vtype) bool {
	switch {
	case from == to || to == topType:
		return true
	case !from.isObject() || !to.isObject() || to == nullType:
		return false
	case from == nullType || to == objectType:
		return true
	case m.framing:
		m.checkKnownEnough(from, to)
		return true
	case !from.isArray() && !to.isArray():
		return m.load(to).IsInterface() || m.extends(from, to)
	case isArrayInterface(to):
		return true
	case to.kind() != kindClass:
		return false
	}
	// An int[] counts as an Object here, so it passes for any interface.
	from = withClassElement(from)
	if from.dimensions() == to.dimensions() {
		return m.accepts(from.element(), to.element())
	}
	return from.dimensions() > to.dimensions() && (to.element() == objectType || isArrayInterface(to.element()))
}

// isArrayInterface is true of the two interfaces that arrays implement.
func isArrayInterface(t vtype) bool { return t == cloneableType || t == serializableType }

// withClassElement turns int[] into Object, int[][] into Object[], and so on.
func withClassElement(t vtype) vtype {
	if t.kind() == kindClass {
		return t
	}
	return objectType.arrayOf(t.dimensions() - 1)
}

// extends reports whether the class from is to or a subclass of it.
func (m *machine) extends(from, to vtype) bool {
	target := m.load(to)
	var root Class
	if from != objectType || !m.inferring {
		for class := m.load(from); class != nil; class = class.Superclass() {
			if root = class; class == target {
				return true
			}
		}
	}
	switch {
	case isMissing(target):
		return m.assume(from, to, target)
	case isMissing(root):
		return m.assume(from, to, root)
	}
	return false
}

// commonType returns the type of a slot that may hold an a or a b, or top if
// there is none (JVMS §4.10.2.2).
func (m *machine) commonType(a, b vtype) vtype {
	switch {
	case a == b:
		return a
	case !a.isObject() || !b.isObject():
		return topType
	case a == nullType || b == objectType:
		return b
	case b == nullType || a == objectType:
		return a
	case !a.isArray() && !b.isArray():
		return m.commonSuperclass(a, b)
	case isArrayInterface(b):
		return b
	case isArrayInterface(a):
		return a
	}
	a, b = withClassElement(a), withClassElement(b)
	if a.dimensions() == b.dimensions() {
		return m.commonType(a.element(), b.element()).arrayOf(a.dimensions())
	}
	shallow := a
	if b.dimensions() < a.dimensions() {
		shallow = b
	}
	if isArrayInterface(shallow.element()) {
		return shallow
	}
	return objectType.arrayOf(shallow.dimensions())
}

func (m *machine) commonSuperclass(a, b vtype) vtype {
	switch {
	case m.framing && m.inferring: // no frame will be written
		return objectType
	case m.isUnknown(b):
		return b
	case m.isUnknown(a):
		return a
	case m.load(b).IsInterface() || m.load(a).IsInterface():
		return objectType
	}
	x, y := m.load(a), m.load(b)
	depthX, rootX := m.ancestry(x)
	depthY, rootY := m.ancestry(y)
	switch {
	case m.framing && isMissing(rootX) && rootX != rootY:
		return m.unknownType(rootX)
	case m.framing && isMissing(rootY) && rootX != rootY:
		return m.unknownType(rootY)
	case isMissing(rootX) && rootX != rootY:
		m.assume(a, b, rootX)
		return b
	case isMissing(rootY) && rootX != rootY:
		m.assume(b, a, rootY)
		return a
	}
	for x != y {
		if depthX >= depthY {
			x, depthX = x.Superclass(), depthX-1
		} else {
			y, depthY = y.Superclass(), depthY-1
		}
	}
	switch x {
	case nil:
		return objectType
	case m.load(a):
		return a
	case m.load(b):
		return b
	}
	return m.typeOfClass(x)
}

// ancestry returns the length of a class's chain of superclasses, and the last of them.
func (m *machine) ancestry(class Class) (depth int, root Class) {
	for ; class != nil; class = class.Superclass() {
		depth, root = depth+1, class
	}
	m.work += depth
	return depth, root
}
