package classfile

import "math/bits"

const (
	visibilityFlags = AccPublic | AccPrivate | AccProtected

	// The flags that mean something in each place. A JVM ignores the others.
	classFlagMask      = AccPublic | AccFinal | AccSuper | AccInterface | AccAbstract | AccSynthetic | AccAnnotation | AccEnum
	innerClassFlagMask = classFlagMask | visibilityFlags | AccStatic
	fieldFlagMask      = visibilityFlags | AccStatic | AccFinal | AccVolatile | AccTransient | AccSynthetic | AccEnum
)

func (f Flags) hasAll(mask Flags) bool { return f&mask == mask }

func (f Flags) mixesVisibility() bool { return bits.OnesCount16(uint16(f&visibilityFlags)) > 1 }

// from returns flags if the class has at least this version, and otherwise none.
func (k *checker) from(major int, flags Flags) Flags {
	if k.major >= major {
		return flags
	}
	return 0
}

// before is the opposite of from.
func (k *checker) before(major int, flags Flags) Flags { return flags &^ k.from(major, flags) }

// classFlags follows JVMS §4.1, for the flags just read. It returns those of mask as a JVM sees them.
func (k *checker) classFlags(f, mask Flags) Flags {
	if f.Has(k.from(Java9, AccModule)) {
		k.raise(NoClassDefFoundError, k.at-2, "%s is not a class because access_flag ACC_MODULE is set", k.name)
	}
	f &= mask
	illegal := f.Has(k.from(Java5, AccAnnotation))
	if f.Has(AccInterface) {
		f |= k.before(Java6, AccAbstract)
		illegal = !f.Has(AccAbstract) || f.Has(k.from(Java5, AccSuper|AccEnum))
	}
	if illegal || f.hasAll(AccAbstract|AccFinal) {
		k.raise(ClassFormatError, k.at-2, "Illegal class modifiers in class %s: 0x%X", k.name, f)
	}
	return f
}

// legalFieldFlags follows JVMS §4.5.
func (k *checker) legalFieldFlags(f Flags) bool {
	if k.flags.Has(AccInterface) {
		return f.hasAll(AccPublic|AccStatic|AccFinal) &&
			!f.Has(AccPrivate|AccProtected|AccVolatile|AccTransient|k.from(Java5, AccEnum))
	}
	return !f.mixesVisibility() && !f.hasAll(AccFinal|AccVolatile)
}

// legalMethodFlags follows JVMS §4.6, for any method but <clinit>.
func (k *checker) legalMethodFlags(f Flags, name string) bool {
	notAbstract := AccPrivate | AccStatic | AccFinal | AccNative | k.from(Java5, AccSynchronized|k.before(Java17, AccStrict))
	switch isInterface := k.flags.Has(AccInterface); {
	case isInterface && k.major < Java5:
		return f.hasAll(AccPublic|AccAbstract) && !f.Has(AccStatic|AccFinal|AccNative)
	case f.mixesVisibility() || f.Has(AccAbstract) && f.Has(notAbstract):
		return false
	case isInterface && k.major < Java8:
		return f.hasAll(AccPublic | AccAbstract)
	case isInterface:
		return f.Has(AccPublic|AccPrivate) && !f.Has(AccFinal|AccSynchronized|AccNative)
	case name == constructorName:
		return !f.Has(AccStatic | AccFinal | AccSynchronized | AccNative | AccAbstract | k.from(Java5, AccBridge))
	default:
		return true
	}
}
