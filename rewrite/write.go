package rewrite

import (
	"fmt"
	"slices"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/internal/printable"
	"github.com/gojvm/gojvm/verifier"
)

// Options configure [Write].
type Options struct {
	// Hierarchy has the classes that the code uses. If it is nil, all are missing.
	Hierarchy *Hierarchy

	// Recompute computes the limits and frames of unchanged methods too.
	Recompute bool
}

// A MethodError says which method could not be written. Err is one of these, or else
// a fault in the edits, or in reading a class of the hierarchy:
//
//   - a [*verifier.MissingClassError], if a frame depends on a class that the hierarchy lacks
//   - [classfile.ErrTooLarge], wrapped, if the code has outgrown 65,535 bytes
//   - [verifier.ErrSubroutine], for a jsr in a class of version 51 or later
//   - a [*verifier.Error], if no frames fit the code; its offsets are those after the edits
type MethodError struct {
	Class, Method, Descriptor string
	Err                       error
}

func (e *MethodError) Error() string {
	if _, namesMethod := e.Err.(*verifier.Error); namesMethod { //nolint:errorlint // only a bare one is about this method
		return e.Err.Error()
	}
	return printable.String(fmt.Sprintf("%s.%s%s: %v", classfile.BinaryName(e.Class), e.Method, e.Descriptor, e.Err))
}

// Unwrap returns the cause.
func (e *MethodError) Unwrap() error { return e.Err }

// Write is like [classfile.Builder.Bytes], and computes max_stack, max_locals and
// the stack map frames of each method that is new or changed. In those it also
// applies the pending edits, widens far branches and, where frames are needed,
// removes unreachable code. Other methods are copied as they are.
//
// The builder stays as it was, but for new constants. A fault in one method is a [*MethodError].
func Write(b *classfile.Builder, opts Options) ([]byte, error) {
	w := writer{Builder: *b, hierarchy: opts.Hierarchy}
	w.Methods = slices.Clone(b.Methods)
	changed := make([]int, 0, len(b.Methods))
	for i, m := range b.Methods {
		if m.Code != nil && (opts.Recompute || b.CodeChanged(m)) {
			changed = append(changed, i)
		}
	}
	w.copyMethods(changed)
	// Removing unreachable code leaves none, so there are at most two rounds.
	for len(changed) > 0 {
		var err error
		if changed, err = w.compute(changed); err != nil {
			return nil, err
		}
	}
	return w.Bytes()
}

// copyMethods copies as much as Write changes in place.
func (w *writer) copyMethods(methods []int) {
	copies := make([]struct {
		method classfile.MemberBuilder
		code   classfile.CodeBuilder
	}, len(methods))
	for n, i := range methods {
		c := &copies[n]
		c.method, c.code = *w.Methods[i], *w.Methods[i].Code
		c.method.Code, c.code.Attributes = &c.code, slices.Clone(c.code.Attributes)
		w.Methods[i] = &c.method
	}
}

// A writer works on a copy of a builder.
type writer struct {
	classfile.Builder
	hierarchy *Hierarchy
}

// compute gives some methods their limits and frames, and returns those that lost unreachable code instead.
func (w *writer) compute(methods []int) (again []int, err error) {
	for _, i := range methods {
		code := w.Methods[i].Code
		if err := code.Apply(); err != nil {
			return nil, w.failure(i, err)
		}
		code.SetFrames(nil)
	}
	draft, err := w.draft(methods)
	if err != nil {
		return nil, err
	}
	members := make([]*classfile.Member, len(methods))
	for n := range members {
		members[n] = &draft.Methods[n]
	}
	scope, err := newScope(w.hierarchy, draft)
	if err != nil {
		return nil, err
	}
	var opts verifier.Options
	if w.hierarchy != nil {
		opts.Workspace = &w.hierarchy.workspace
	}
	flows, err := verifier.ComputeFlow(draft, members, scope, opts)
	if err != nil {
		return nil, w.failure(methods[len(flows)], err)
	}
	for n, flow := range flows {
		code := w.Methods[methods[n]].Code
		code.MaxStack, code.MaxLocals = flow.MaxStack, flow.MaxLocals
		code.SetFrames(flow.Frames)
		if len(flow.Unreachable) > 0 {
			code.Bytecode = slices.Clip(code.Bytecode) // edits are appended, and the caller's builder shares it
			again = append(again, methods[n])
		}
		for _, pc := range flow.Unreachable {
			code.Replace(pc)
		}
	}
	return again, nil
}

// draft returns the class with only those methods, for the verifier to read.
func (w *writer) draft(methods []int) (*classfile.Class, error) {
	draft := w.Builder
	draft.Methods = make([]*classfile.MemberBuilder, len(methods))
	for n, i := range methods {
		draft.Methods[n] = w.Methods[i]
	}
	data, err := draft.Bytes()
	if err != nil {
		return nil, err
	}
	return classfile.Parse(data)
}

func (w *writer) failure(method int, err error) error {
	m := w.Methods[method]
	e := &MethodError{Method: m.Name, Descriptor: m.Descriptor, Err: err}
	if header, err := w.draft(nil); err == nil {
		e.Class = header.Name()
	}
	return e
}
