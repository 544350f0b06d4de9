package loader

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/gojvm/gojvm/classfile"
)

// A Pool is a class's run-time constant pool: it resolves symbolic references
// on demand, and gives the same answer ever after (JVMS §5.4.3).
type Pool struct {
	class   *Class
	file    *classfile.Class
	once    sync.Once
	entries []atomic.Pointer[resolution]

	basis     []byte   // the bytes before Hooks.Retransform, if that changed them
	positions []uint16 // in file of each of the class's Methods; nil in its first pool
}

// A resolution is the outcome for a Class constant.
type resolution struct {
	class *Class
	err   error
}

// File returns the class file whose constants the pool resolves.
func (p *Pool) File() *classfile.Class { return p.file }

// Holder returns the class that the pool belongs to.
func (p *Pool) Holder() *Class { return p.class }

// Class resolves a Class constant (JVMS §5.4.3.1). A LinkageError is remembered; other failures are tried again.
func (p *Pool) Class(ctx context.Context, index int) (*Class, error) {
	if p.file.Pool.Tag(index) != classfile.TagClass {
		return nil, p.wrongConstant(index, "class")
	}
	p.once.Do(func() { p.entries = make([]atomic.Pointer[resolution], p.file.Pool.Len()) })
	entry := &p.entries[index]
	if entry.Load() == nil {
		c, err := p.class.resolveClass(ctx, p.file.Pool.ClassName(index))
		if err != nil && !errors.Is(err, ErrLinkage) {
			return nil, err
		}
		entry.CompareAndSwap(nil, &resolution{c, err})
	}
	r := entry.Load()
	return r.class, r.err
}

// Owner resolves the class that a field or method reference names, which may only inherit the member.
func (p *Pool) Owner(ctx context.Context, index int) (*Class, error) {
	return p.Class(ctx, p.file.Pool.MemberRef(index).ClassIndex)
}

// Field resolves the operand of getfield, putfield, getstatic or putstatic, with that
// instruction's linking checks. The instruction is in the method in, which decides
// whether it may write a final field; if in is nil, any method of the field's class may.
func (p *Pool) Field(ctx context.Context, index int, op classfile.Opcode, in *Method) (*Field, error) {
	ref := p.file.Pool.MemberRef(index)
	if ref.Tag != classfile.TagFieldref {
		return nil, p.wrongConstant(index, "field")
	}
	owner, err := p.Class(ctx, ref.ClassIndex)
	if err != nil {
		return nil, err
	}
	return reference{p.class, owner, ref.Name, ref.Descriptor}.field(ctx, op, in)
}

// Method resolves the operand of invokevirtual, invokespecial, invokestatic or
// invokeinterface, with that instruction's linking checks. For invokespecial it
// returns the method that is really called; for the virtual calls, pass the
// result to Class.Select or Class.SelectInterface. For a signature-polymorphic
// call it returns the declared method, whose descriptor is not the call site's.
func (p *Pool) Method(ctx context.Context, index int, op classfile.Opcode) (*Method, error) {
	ref := p.file.Pool.MemberRef(index)
	if ref.Tag != classfile.TagMethodref && ref.Tag != classfile.TagInterfaceMethodref {
		return nil, p.wrongConstant(index, "method")
	}
	owner, err := p.Class(ctx, ref.ClassIndex)
	if err != nil {
		return nil, err
	}
	return reference{p.class, owner, ref.Name, ref.Descriptor}.method(ctx, op, ref.Tag)
}

func (p *Pool) wrongConstant(index int, want string) error {
	return newError(ClassFormatError, "Constant pool index %d of class %s is not a %s reference", index, p.class, want).between(p.class, nil)
}

// resolveClass loads a class that c refers to, and checks that it may.
func (c *Class) resolveClass(ctx context.Context, name string) (*Class, error) {
	target, err := c.Need(ctx, name)
	if err != nil {
		return nil, err
	}
	if err := c.CheckAccess(target); err != nil {
		return nil, err
	}
	return target, nil
}

// Need loads a class that c mentions, as in a descriptor, with no access check. It differs
// from its loader's Load in that c's own name means c, even if that is hidden, and
// that a missing class is a NoClassDefFoundError.
func (c *Class) Need(ctx context.Context, name string) (*Class, error) {
	if c.Pool() != nil && name == c.File().Name() {
		return c, nil
	}
	return c.need(ctx, name)
}
