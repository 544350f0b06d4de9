package graph

import (
	"github.com/gojvm/gojvm/loader"
)

// A Doubt is a set of reasons why a fault on some path through the code may do no harm.
type Doubt uint32

// The doubts.
const (
	Conditional Doubt = 1 << iota // the path takes a branch in a library
	Switched                      // it hangs on a static flag or a handler, as optional features do
	Guessed                       // it rests on a guess at what reflection does
	Unmet                         // it is skipped for want of a class: by Spring, or since a look-up throws
	Undecided                     // it is in a configuration with a condition that cannot be evaluated
	Inferred                      // the guess rests on more than a chain of annotations that import each other
	Fallback                      // it is taken only after a reflective look-up has failed

	// The path runs inside a handler for:
	catchesLinkage
	catchesNoClassDef
	catchesFormat
	catchesVersion
	catchesVerify
	catchesIncompatible
	catchesNoMethod
	catchesNoField
	catchesAccess
	catchesAbstract
	catchesInstantiation

	optional         = Conditional | Switched
	annotated        = Conditional | Guessed
	reflective       = annotated | Inferred
	Uncertain        = optional | Guessed
	ofReceiver       = Uncertain | Fallback // what a method inherits from the making of its object
	catchesAnyChange = catchesIncompatible | catchesNoMethod | catchesNoField | catchesAccess | catchesAbstract | catchesInstantiation
	catchesAll       = catchesLinkage | catchesNoClassDef | catchesFormat | catchesVersion | catchesVerify | catchesAnyChange
	skipped          = Unmet | Undecided | Inferred | Fallback | Uncertain | catchesAll // nothing that is not run can throw
)

// catching returns the bit of an error, and the bits of all that a handler for it catches.
func catching(kind string) (itself, all Doubt) {
	for _, e := range [...]struct {
		kind          string
		bit, subtypes Doubt
	}{
		{loader.LinkageError, catchesLinkage, catchesAll},
		{loader.NoClassDefFoundError, catchesNoClassDef, 0},
		{loader.ClassFormatError, catchesFormat, catchesVersion},
		{loader.UnsupportedClassVersionError, catchesVersion, 0},
		{loader.VerifyError, catchesVerify, 0},
		{loader.IncompatibleClassChangeError, catchesIncompatible, catchesAnyChange},
		{loader.NoSuchMethodError, catchesNoMethod, 0},
		{loader.NoSuchFieldError, catchesNoField, 0},
		{loader.IllegalAccessError, catchesAccess, 0},
		{loader.AbstractMethodError, catchesAbstract, 0},
		{loader.InstantiationError, catchesInstantiation, 0},
	} {
		if e.kind == kind {
			return e.bit, e.bit | e.subtypes
		}
	}
	if kind == loader.ClassCircularityError || kind == BootstrapMethodError {
		return catchesLinkage, 0
	}
	return 0, 0
}

// within returns the doubts about an instruction of the class. The application is taken to use all its code.
func (k *Class) within(d Doubt) Doubt {
	if k.Role == Own && d&Switched == 0 {
		return d &^ Conditional
	}
	return d
}

// Catches reports whether a handler for an error is among the doubts.
func (d Doubt) Catches(kind string) bool {
	bit, _ := catching(kind)
	return d&bit != 0
}
