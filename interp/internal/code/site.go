// Package code holds what the interpreter and the compiler both know of a method's
// code: its call sites with their profiles, its compiled versions, and what those assume.
package code

import (
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/ir"
)

// A CallSite is what a call instruction has learnt. Its links never change, so threads
// that race with a rewrite of the instruction still read a whole one. A call
// that is done in place keeps its site: that is the record of what was inlined where.
type CallSite struct {
	Receiver *heap.Class  // the one class of receiver seen so far
	Target   *heap.Method // what is called, for that class if the call is virtual
	Resolved *heap.Method // of a virtual call
	Appendix *heap.Object
	Owner    *heap.Class // the interface that invokeinterface names

	// Captures is the class of a lambda that the call makes, with its arguments for fields.
	Captures *heap.Class
	// Texts are the strings that a concatenation has before, between and after its arguments.
	Texts []*heap.Object

	HasReceiver bool
	Receivers   Receivers
}

// SiteOf is the site of a call that has one.
func SiteOf(in *ir.Instr) *CallSite { return (*CallSite)(in.P) }
