package loader

import (
	"sync/atomic"

	"github.com/gojvm/gojvm/classfile"
)

// This file has the methods that only a VM needs. The fields that only a VM
// sets are the last group of Options, Hooks and DefineOptions.

// A peer is the slot in which a VM keeps its own counterpart of a loader, class or module.
type peer struct{ value atomic.Pointer[any] }

// Peer returns the value that SetPeer stored, or nil.
//
// For a VM only.
func (p *peer) Peer() any {
	if v := p.value.Load(); v != nil {
		return *v
	}
	return nil
}

// SetPeer attaches a value of the caller's. The first call wins, and every call returns the winner.
//
// For a VM only: package interp keeps its own state here.
func (p *peer) SetPeer(v any) any {
	p.value.CompareAndSwap(nil, &v)
	return p.Peer()
}

// Domain returns DefineOptions.Domain.
//
// For a VM only.
func (c *Class) Domain() any { return c.domain }

// IsTrusted reports whether the class is exempt from verification.
//
// For a VM only.
func (c *Class) IsTrusted() bool { return c.trusted }

// Basis returns the class file as it was before Hooks.Retransform, which is where a
// retransformation starts. It is nil if File is. The caller must not change it.
//
// For a VM only.
func (c *Class) Basis() []byte {
	switch p := c.Pool(); {
	case p == nil:
		return nil
	case p.basis != nil:
		return p.basis
	default:
		return p.file.Bytes()
	}
}

// Pool returns what will be the class's run-time constant pool.
//
// For a VM only.
func (r Redefinition) Pool() *Pool { return r.pool }

// Commit gives the class its new File and Pool. Its Fields and Methods stay the same
// values, and earlier pools stay usable.
//
// For a VM only: one that runs the class must replace its code in the same step.
func (r Redefinition) Commit() {
	c := r.pool.class
	c.Fields() // the tables keep the order of the first file
	for _, m := range c.Methods() {
		m.flags.Store(uint32(r.pool.Declaration(m).Flags))
	}
	c.pool.Store(r.pool)
}

// Declaration returns one of the holder's methods as File has it.
//
// For a VM only, whose frames outlive a redefinition. Others call Method.Member.
func (p *Pool) Declaration(m *Method) *classfile.Member {
	if p.positions != nil {
		return &p.file.Methods[p.positions[m.index]]
	}
	return &p.file.Methods[m.index]
}
