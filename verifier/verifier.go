package verifier

import (
	"cmp"
	"slices"

	"github.com/gojvm/gojvm/classfile"
)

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
	opts.Release = cmp.Or(opts.Release, classfile.LatestRelease)
	m := newMachine(class, env, opts)
	if class.Major < classfile.Java6 {
		return m.inferTypes()
	}
	checkErr := m.checkTypes()
	if class.Major > classfile.Java6 || m.rejection == nil || m.final {
		return checkErr
	}

	// Version 50 gets a second chance by inference (JVMS §4.10). If that fails
	// too, HotSpot throws its error class with the type checker's message.
	first := m.rejection
	m.err, m.rejection = nil, nil
	if err := m.inferTypes(); m.rejection == nil {
		return err
	}
	first.Kind = m.rejection.Kind
	return first
}

// checkTypes verifies every method against its StackMapTable (JVMS §4.10.1).
func (m *machine) checkTypes() error {
	c := checker{machine: m}
	for i := range m.file.Methods {
		if m.begin(&m.file.Methods[i]) {
			c.run()
		}
	}
	return m.err
}

// inferTypes verifies every method by data-flow analysis (JVMS §4.10.2).
func (m *machine) inferTypes() error {
	m.inferring = true
	v := inferrer{machine: m}
	for i := range slices.Backward(m.file.Methods) {
		if m.begin(&m.file.Methods[i]) {
			v.run()
		}
	}
	return m.err
}
