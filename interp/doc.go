// Package interp runs Java in a Go process, without cgo. It uses the class library of a
// JDK 17, 21 or 25, and needs Linux on amd64 or arm64.
//
// [New] starts a [VM] from a [Config] (the files vm*.go and config*.go). A VM then has three uses,
// and a program needs only its own:
//
//   - Embedding (call*.go, convert*.go). [VM.Class] finds a [Class], whose methods return each a
//     [Value], and [As] converts that to a Go type. A Java exception is an [*Exception].
//     "gojvm bind" generates typed Go on top of these.
//   - Launching (launch.go). [VM.Run] runs a [Program] to its end, as the java command does.
//   - Watching (watch*.go). [Module.Watch] reports or changes the calls of Java methods.
//
// Two names are alike and unrelated. A [Module] is a set of watches that are switched on and off together.
// [Modules] holds the options of Java's module system, as part of a Config.
//
// All of it is safe for concurrent use.
// The package compiles on every system. Where it cannot run, New returns [errors.ErrUnsupported].
//
// # Arguments
//
// A Go argument is converted to the type of its parameter, and it is an error if
// it does not fit:
//
//	bool                   boolean
//	integers               any numeric type that holds the value; a Go byte keeps its bits as a Java byte
//	float32, float64       float, double
//	string                 String, or char if it is one
//	slices and arrays      a new array, element by element
//	func                   an interface with one abstract method; see [Class.Implement]
//	[Value], [*Class]      the object itself
//	pointers               what they point to
//	nil                    null; a nil slice is an empty array
//
// Numbers are boxed where an object is wanted. Overloads are chosen as by javac,
// as if int8, int16, uint16, int32 and int64 were byte, short, char, int and long.
// Other integers count as int if their value allows, and else as long.
//
// # Types of the libraries
//
// These convert in both directions, nested to any depth. For an argument they are
// tried only if no overload takes it as it is; generic signatures give the types within.
//
//	slices                          List, Set, Collection, Queue; copied
//	maps                            Map, or Set for map[K]struct{}; copied
//	iter.Seq, iter.Seq2[T, error]   Iterable, Iterator, Stream; element by element
//	time.Time                       Instant, ZonedDateTime, OffsetDateTime, Date, Calendar, LocalDateTime, LocalDate
//	time.Duration                   Duration
//	*big.Int, integers              BigInteger, BigDecimal
//	[Decimal], *big.Rat, *big.Float BigDecimal, if no digit is lost
//	string                          the constant of an enum, by its name
//	a value, a pointer              Optional, which is empty for a nil pointer
//	structs                         records and beans, by field name or the tag `java:"name"`
//	io.Reader, io.Writer            InputStream, OutputStream
//
// An iter.Seq of Java values panics if Java code throws; an iter.Seq2[T, error] yields the error.
//
// # Contexts
//
// When a call's context is done, its thread is interrupted. If the Java code goes
// on, an Error is thrown in it until it ends. The call returns the context's error,
// and the VM stays usable. docs/embedding.md says what may be left half done.
// [WithGrace] asks the library to give up first.
package interp
