package verifier

import (
	"cmp"
	"slices"
	"sync"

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

	// StartupName, if set, says whether a JVM knows a name before it loads the application, and
	// as which in turn. HotSpot verifies methods of such names first, which decides the error
	// for a class with faults in several.
	StartupName func(name string) (turn int, known bool)

	// Workspace, if set, spares most of the allocation when many classes are verified.
	Workspace *Workspace
}

// A Workspace keeps the verifier's buffers from one call to the next. The zero
// value is ready, and any number of calls may use it at once.
type Workspace struct{ idle sync.Pool }

// buffers are all that one call of Verify works in.
type buffers struct {
	machine  machine
	checker  checker
	inferrer inferrer
}

func newBuffers() *buffers {
	b := new(buffers)
	b.checker.machine, b.inferrer.machine, b.inferrer.patience = &b.machine, &b.machine, faithfulWork
	return b
}

// take returns buffers for one call. The workspace may be nil.
func (w *Workspace) take() *buffers {
	if w != nil {
		if b, ok := w.idle.Get().(*buffers); ok {
			return b
		}
	}
	return newBuffers()
}

func (w *Workspace) giveBack(b *buffers) {
	if w != nil {
		b.machine.close()
		w.idle.Put(b)
	}
}

// Verify checks the code of a class that has passed the format checks. The
// error is an [*Error], or one that env returned.
func Verify(class *classfile.Class, env Hierarchy, opts Options) error {
	opts.Release = cmp.Or(opts.Release, classfile.LatestRelease)
	b := opts.Workspace.take()
	b.machine.open(class, env, opts)
	err := b.verify()
	opts.Workspace.giveBack(b)
	return err
}

func (b *buffers) verify() error {
	m := &b.machine
	if m.file.Major < classfile.Java6 {
		return b.inferrer.inferTypes()
	}
	checkErr := b.checker.checkTypes()
	if m.file.Major > classfile.Java6 || m.rejection == nil || m.final {
		return checkErr
	}

	// Version 50 gets a second chance by inference (JVMS §4.10). If that fails
	// too, HotSpot throws its error class with the type checker's message.
	first := m.rejection
	m.err, m.rejection = nil, nil
	if err := b.inferrer.inferTypes(); m.rejection == nil {
		return err
	}
	first.Kind = m.rejection.Kind
	return first
}

// checkTypes verifies every method against its StackMapTable (JVMS §4.10.1).
func (c *checker) checkTypes() error {
	for _, m := range c.orderMethods() {
		if c.begin(&c.file.Methods[m.index]) {
			c.run()
		}
	}
	return c.err
}

// inferTypes verifies every method by data-flow analysis (JVMS §4.10.2).
func (v *inferrer) inferTypes() error {
	v.inferring = true
	for _, m := range slices.Backward(v.orderMethods()) {
		if v.begin(&v.file.Methods[m.index]) {
			v.run()
		}
	}
	return v.err
}
