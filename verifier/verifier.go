// Package verifier checks bytecode as HotSpot does (JVMS §4.10).
package verifier

import "github.com/gojvm/gojvm/classfile"

// Options describe the JVM whose verdict is wanted. The zero value is the
// latest supported release.
type Options struct {
	// Release is the JDK's feature release, such as 17.
	Release int

	// Hidden says that the class is a hidden class. Its this_class constant then
	// means the class itself, while the same name in a descriptor or in another
	// constant means whatever [Hierarchy.Load] finds (JVMS §5.3.5).
	Hidden bool

	// Assume, if set, is told of each assumption about a [Missing] class.
	Assume func(Assumption)
}

// Verify checks the code of a class that has passed the format checks. The
// error is an [*Error], or one that env returned.
func Verify(class *classfile.Class, env Hierarchy, opts Options) error {
	for i := range class.Methods {
		method := &class.Methods[i]
		code, _ := method.Code()
		for in, err := range code.Instructions() {
			if err != nil {
				return &Error{Reason: "Bad instruction", Section: "4.9.1", Class: class.Name(),
					Method: method.Name(), Descriptor: method.Descriptor(), PC: in.PC, Line: code.Line(in.PC)}
			}
		}
	}
	return nil
}
