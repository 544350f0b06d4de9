package ir

import cf "github.com/gojvm/gojvm/classfile"

// An Access is a slot that an instruction reads or writes.
type Access struct {
	Reg  Reg
	Kind Kind
}

// A Source is the method that a body was translated from.
type Source struct {
	Pool     *cf.Pool
	Bytecode []byte
}

// KindOf is the kind of the type that a descriptor starts with. That of void is Unused.
func KindOf(descriptor string) Kind {
	switch k := Kind(descriptor[0]); k {
	case Long, Float, Double, Ref:
		return k
	case '[':
		return Ref
	case 'V':
		return Unused
	}
	return Int
}

// Accesses appends what an instruction reads and what it writes, each in the order
// of its operands. The instruction must be as the translator left it.
func (s Source) Accesses(in *Instr, reads, writes []Access) (_, _ []Access) {
	op := in.Op()
	if op == Unresolved {
		return s.symbolicAccesses(in, reads, writes)
	}
	d, b, c, a := op.Operands()
	if op == Load32 || op == Load64 {
		d = Kind("IJFD"[cf.Opcode(s.Bytecode[in.PC()])-cf.OpIaload])
	}
	reads, writes = add(add(reads, in.B, b), in.C, c), add(writes, in.D, d)
	switch {
	case op.Has(WritesA):
		return reads, add(writes, in.A, a)
	case op.Has(WritesB):
		writes = add(writes, in.B, b)
	case op.Has(WritesC):
		writes = add(writes, in.C, c)
	}
	return add(reads, in.A, a), writes
}

func add(list []Access, r Reg, k Kind) []Access {
	if k == Unused {
		return list
	}
	return append(list, Access{r, k})
}

func (s Source) symbolicAccesses(in *Instr, reads, writes []Access) (_, _ []Access) {
	var bytecode cf.Instruction
	_ = bytecode.Decode(s.Bytecode, in.PC()) // the translator has decoded it before
	result := Ref
	switch op := bytecode.Op; op {
	case cf.OpLdc, cf.OpLdcW, cf.OpLdc2W:
		if s.Pool.Tag(bytecode.Index) == cf.TagDynamic {
			result = KindOf(s.Pool.Dynamic(bytecode.Index).Descriptor)
		}
	case cf.OpGetstatic, cf.OpPutstatic, cf.OpGetfield, cf.OpPutfield:
		if result = KindOf(s.Pool.MemberRef(bytecode.Index).Descriptor); op >= cf.OpGetfield {
			reads = add(reads, in.B, Ref)
		}
		if op == cf.OpPutstatic || op == cf.OpPutfield {
			return add(reads, in.C, result), writes
		}
	case cf.OpInvokedynamic:
		return callAccesses(in, s.Pool.Dynamic(bytecode.Index).Descriptor, 0, reads, writes)
	case cf.OpInvokestatic:
		return callAccesses(in, s.Pool.MemberRef(bytecode.Index).Descriptor, 0, reads, writes)
	case cf.OpInvokevirtual, cf.OpInvokespecial, cf.OpInvokeinterface:
		return callAccesses(in, s.Pool.MemberRef(bytecode.Index).Descriptor, 1, add(reads, in.B, Ref), writes)
	case cf.OpNewarray, cf.OpAnewarray:
		reads = add(reads, in.B, Int)
	case cf.OpMultianewarray:
		for i := range bytecode.Value {
			reads = add(reads, in.A+RegOf(i), Int)
		}
	case cf.OpCheckcast:
		reads = add(reads, in.B, Ref)
	case cf.OpInstanceof:
		reads, result = add(reads, in.B, Ref), Int
	}
	return reads, add(writes, in.D, result)
}

func callAccesses(in *Instr, descriptor string, first int, reads, writes []Access) (_, _ []Access) {
	for param := range cf.ParamTypes(descriptor) {
		reads = add(reads, in.Argument(first), KindOf(string(param)))
		first++
	}
	return reads, add(writes, in.D, KindOf(string(cf.ReturnType(descriptor))))
}
