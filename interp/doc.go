// Package interp calls Java from Go, in one process and without cgo. It runs the
// class library of a JDK 17, 21 or 25, and needs Linux on amd64 or arm64.
//
// [New] starts a [VM]. [VM.Class] finds a [Class], whose methods return each a
// [Value], and [As] converts that to a Go type. A Java exception is an [*Exception].
// All of these are safe for concurrent use.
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
// # Contexts
//
// When a call's context is done, its thread is interrupted. If the Java code goes
// on, an Error is thrown in it until it ends. The call returns the context's error,
// and the VM stays usable. docs/embedding.md says what may be left half done.
package interp
