package classfile

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"strings"
	"sync"
)

// CheckOptions describe the JVM whose verdict is wanted. The zero value is the
// latest supported release, without preview features.
type CheckOptions struct {
	// Release is the JDK's feature release, such as 17.
	Release int
	// Preview is whether the JVM runs with --enable-preview.
	Preview bool
	// Name is the internal name that the class was asked for by. It only appears
	// in messages; comparing it with the class's own name is the loader's job.
	Name string
}

// LatestRelease is the newest Java release whose rules this package knows.
const LatestRelease = 25

// The first releases with HotSpot's later behavior.
const (
	// A NameAndType for <init> or <clinit> need not suit that name unless a Methodref uses it.
	releaseLaxNameAndType = 18
	// Before version 49 a class name could end in a slash.
	releaseNoTrailingSlash = 21
)

// ParseChecked is [Parse] followed by [Class.Check]. Prefer it to calling the
// two: it reports the fault that HotSpot finds first, such as a version that is
// too new ahead of a constant that it brought.
func ParseChecked(data []byte, opts CheckOptions) (*Class, error) {
	c := new(Class)
	name := cmp.Or(opts.Name, unknownClass)
	if err := c.parseHeader(data, name); err != nil {
		return nil, err
	}
	poolEnd, poolErr := c.Pool.index(name)
	if err := c.check(opts, poolEnd, poolErr); err != nil {
		return nil, err
	}
	if err := c.parseBody(poolEnd); err != nil {
		return nil, err
	}
	return c, nil
}

// Check applies the format checks of JVMS §4.8 as HotSpot does when it defines
// a class, except for those that need other classes. Instructions and stack
// maps are left to verification. The error is a [*FormatError].
func (c *Class) Check(opts CheckOptions) error {
	if err := c.check(opts, c.poolEnd(), nil); err != nil {
		return err
	}
	return nil
}

// check needs only the header and as much of the pool as could be indexed. It
// reads the rest itself, so that faults are found in the order of the file.
func (c *Class) check(opts CheckOptions, poolEnd int, poolErr *FormatError) *FormatError {
	room := scratches.Get().(*scratch)
	defer scratches.Put(room)
	room.facts, room.texts = zeroed(room.facts, c.Pool.Len()), room.texts[:0]
	k := checker{
		data: c.Bytes(), at: poolEnd, pool: c.Pool, major: int(c.Major),
		release: cmp.Or(opts.Release, LatestRelease), name: cmp.Or(opts.Name, unknownClass),
		scratch: room, lastBootstrap: -1,
	}
	k.version(int(c.Minor), opts.Preview)
	moduleConstant := k.constantEncodings()
	if err := cmp.Or(k.err, poolErr); err != nil {
		return err
	}
	if moduleConstant == 0 {
		k.constantLinks()
		k.constantTexts()
	}
	k.has(classHeaderSize)
	k.flags = k.classFlags(Flags(k.u2()), classFlagMask)
	if moduleConstant != 0 { // only now, so that a module is reported as one
		k.failAt(k.offsetOf(moduleConstant), "Unknown constant tag %d", k.pool.Tag(moduleConstant))
	}
	k.classBody()
	return k.err
}

// A checker makes one pass over a class file. Its first fault sticks, and later
// reads give zeros, which end every loop.
type checker struct {
	data []byte
	at   int
	err  *FormatError

	pool           *Pool
	major, release int
	name           string // for messages
	flags          Flags  // of the class
	lastBootstrap  int    // the highest bootstrap method that a constant uses, or -1

	*scratch
}

// scratch is the memory of a check, which the next one uses again.
type scratch struct {
	facts []constantFacts // by pool index
	texts []uint16        // see textID
	seed  maphash.Seed
	keys  []uint64 // for finding repeats

	variables, variableTypes []uint64 // of the current method; see localVariables
}

var scratches = sync.Pool{New: func() any { return &scratch{seed: maphash.MakeSeed()} }}

func zeroed[T any](old []T, n int) []T { return append(old[:0], make([]T, n)...) }

// raise records a fault with a complete message.
func (k *checker) raise(kind ErrorKind, offset int, format string, args ...any) {
	if k.err == nil {
		k.err = &FormatError{kind, offset, fmt.Sprintf(format, args...)}
		k.at = len(k.data)
	}
}

// failAt records a ClassFormatError whose message ends as most of HotSpot's do.
func (k *checker) failAt(offset int, format string, args ...any) {
	if k.err == nil {
		k.raise(ClassFormatError, offset, "%s in class file %s", fmt.Sprintf(format, args...), k.name)
	}
}

// fail is failAt for the two bytes just read.
func (k *checker) fail(format string, args ...any) { k.failAt(k.at-2, format, args...) }

// has reports whether n more bytes are there, and fails if not.
func (k *checker) has(n int64) bool {
	if n > int64(len(k.data)-k.at) {
		k.cutShort()
		return false
	}
	return true
}

func (k *checker) cutShort() {
	if k.err == nil {
		k.err, k.at = truncated(len(k.data)), len(k.data)
	}
}

func (k *checker) skip(n int64) {
	if k.has(n) {
		k.at += int(n)
	}
}

func (k *checker) u2() int {
	if k.at+2 > len(k.data) {
		k.cutShort()
		return 0
	}
	k.at += 2
	return u2(k.data, k.at-2)
}

func (k *checker) u4() int64 { return int64(k.u2())<<16 | int64(k.u2()) }

// count reads the length of a table whose entries take at least size bytes each.
func (k *checker) count(size int64) int {
	if n := k.u2(); k.has(int64(n) * size) {
		return n
	}
	return 0
}

// constant reads a pool index. If that is not of the given kind, it fails with
// the message, which may quote the index.
func (k *checker) constant(tag Tag, message string) int {
	i := k.u2()
	if k.pool.Tag(i) != tag {
		k.badIndex(i, message)
		return 0
	}
	return i
}

// optionalConstant is like constant, but allows index 0.
func (k *checker) optionalConstant(tag Tag, message string) int {
	i := k.u2()
	if i != 0 && k.pool.Tag(i) != tag {
		k.badIndex(i, message)
		return 0
	}
	return i
}

func (k *checker) badIndex(i int, message string) {
	if k.err == nil {
		k.fail("%s", strings.Replace(message, "%d", fmt.Sprint(i), 1))
	}
}

// version follows JVMS §4.1.
func (k *checker) version(minor int, preview bool) {
	const offset = 4
	newest := k.release + releaseToMajor
	unsupported := func(format string, args ...any) {
		k.raise(UnsupportedClassVersionError, offset, format, append([]any{k.name, k.major, minor}, args...)...)
	}
	switch {
	case k.major < Java1:
		unsupported("%s (class file version %d.%d) was compiled with an invalid major version")
	case k.major > newest:
		unsupported("%s has been compiled by a more recent version of the Java Runtime (class file version %d.%d), "+
			"this version of the Java Runtime only recognizes class file versions up to %d.0", newest)
	case k.major < Java12 || minor == 0:
	case minor != PreviewMinor:
		unsupported("%s (class file version %d.%d) was compiled with an invalid non-zero minor version")
	case k.major != newest:
		unsupported("%s (class file version %d.%d) was compiled with preview features that are unsupported. "+
			"This version of the Java Runtime only recognizes preview features for class file version %d.%d", newest, PreviewMinor)
	case !preview:
		unsupported("Preview features are not enabled for %s (class file version %d.%d). Try running with '--enable-preview'")
	}
}

// classBody checks everything from this_class on.
func (k *checker) classBody() {
	name := k.pool.ClassName(k.constant(TagClass, "Invalid this class index %d in constant pool"))
	if isArrayName(name) {
		k.fail("Bad class name")
	}
	k.name = name

	superAt := k.at
	super := k.pool.ClassName(k.optionalConstant(TagClass, "Invalid superclass index %d"))
	switch {
	case super == "" && name != objectName:
		k.fail("Invalid superclass index 0")
	case isArrayName(super):
		k.fail("Bad superclass name")
	}

	interfaces := k.interfaces()
	k.members("field", (*checker).field)
	k.members("method", (*checker).method)
	k.classAttributes()

	switch {
	case k.at < len(k.data):
		k.raise(ClassFormatError, k.at, "Extra bytes at the end of class file %s", name)
	case name == objectName && interfaces > 0:
		k.failAt(superAt+2, "java.lang.Object cannot implement an interface")
	case k.flags.Has(AccInterface) && super != "" && super != objectName:
		k.failAt(superAt, "Interfaces must have java.lang.Object as superclass")
	}
}

func isArrayName(name string) bool { return strings.HasPrefix(name, "[") }

// interfaces checks the interfaces table and returns its length.
func (k *checker) interfaces() int {
	count := k.u2()
	var names []declaration
	for n := count; n > 0 && k.err == nil; n-- {
		i := k.constant(TagClass, "Interface name has bad constant pool index %d")
		if isArrayName(k.pool.ClassName(i)) {
			k.fail("Bad interface name")
		}
		if count > 1 {
			name, _ := k.pool.Operands(i)
			names = append(names, declaration{k.at - 2, name, name})
		}
	}
	if d, ok := k.repeated(names); ok {
		k.failAt(d.offset, `Duplicate interface name "%s"`, k.pool.UTF8(d.name))
	}
	return count
}
