package machine

import (
	"encoding/binary"
	"runtime"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/ir"
)

// inPlace returns the instruction that does the whole of a method's work, if
// there is one. It takes its operands where a call has its arguments.
func (t *Thread) inPlace(m *heap.Method) rewrite {
	if m.Class.Def.Loader() == t.vm.System.Bootstrap() {
		if r := t.vm.builtIn(m); r.op != ir.End {
			return r
		}
	}
	body, ok := m.Def.Member().Code()
	if !ok || len(body.Bytecode) > 6 || m.Def.Flags().Has(classfile.AccSynchronized) || !m.Class.Def.IsLinked() || t.vm.goBody(m) != nil {
		return rewrite{}
	}
	switch code := body.Bytecode; {
	case t.vm.doesNothing(m) && m.Def.IsStatic():
		return rewrite{op: ir.Nop}
	case t.vm.doesNothing(m):
		return rewrite{op: ir.CheckNull}
	case m.Def.IsStatic() || classfile.Opcode(code[0]) != classfile.OpAload0:
	case len(code) == 5 && classfile.Opcode(code[1]) == classfile.OpGetfield && isValueReturn(code[4]):
		return t.accessor(m, code[1:], string(classfile.ReturnType(m.Def.Descriptor())))
	case len(code) == 6 && loadsLocal1(code[1]) && classfile.Opcode(code[2]) == classfile.OpPutfield &&
		classfile.Opcode(code[5]) == classfile.OpReturn:
		return t.accessor(m, code[2:], m.Def.Descriptor()[1:])
	}
	return rewrite{}
}

func isValueReturn(op byte) bool {
	return classfile.Opcode(op) >= classfile.OpIreturn && classfile.Opcode(op) <= classfile.OpAreturn
}

func loadsLocal1(op byte) bool {
	return slices.Contains([]classfile.Opcode{
		classfile.OpIload1, classfile.OpLload1, classfile.OpFload1, classfile.OpDload1, classfile.OpAload1,
	}, classfile.Opcode(op))
}

// accessor inlines a getter or setter whose value has the type that starts descriptor.
func (t *Thread) accessor(m *heap.Method, access []byte, descriptor string) rewrite {
	op, index, pool := classfile.Opcode(access[0]), int(binary.BigEndian.Uint16(access[1:])), m.Class.Def.Pool()
	if pool.File().Pool.MemberRef(index).Class != m.Class.Def.Name() {
		return rewrite{} // resolving it could load a class, which must happen in the method's own frame
	}
	def, err := pool.Field(t.Context, index, op, m.Def)
	if err != nil || heap.KindOf(def.Descriptor()) != heap.KindOf(descriptor) {
		return rewrite{}
	}
	f := t.vm.Heap.FieldOf(def)
	return rewrite{op: instanceAccess(f, op == classfile.OpPutfield), k: int32(f.Offset)}
}

// doesNothing reports whether a method only returns, or is a constructor that
// only calls one which does nothing.
func (vm *VM) doesNothing(m *heap.Method) bool {
	body, _ := m.Def.Member().Code()
	code := body.Bytecode
	if len(code) == 1 {
		return classfile.Opcode(code[0]) == classfile.OpReturn
	}
	if len(code) != 5 || m.Def.Name() != "<init>" || classfile.Opcode(code[0]) != classfile.OpAload0 ||
		classfile.Opcode(code[1]) != classfile.OpInvokespecial || classfile.Opcode(code[4]) != classfile.OpReturn {
		return false
	}
	called, super := m.Class.Def.File().Pool.MemberRef(int(binary.BigEndian.Uint16(code[2:]))), m.Class.Super
	if called.Class != super.Def.Name() || called.Name != "<init>" {
		return false
	}
	constructor := super.Method(called.Name, called.Descriptor)
	return constructor != nil && constructor.Class == super &&
		constructor.Def.Flags().Has(classfile.AccPublic|classfile.AccProtected) && vm.goBody(constructor) == nil && vm.doesNothing(constructor)
}

// builtIn returns the instruction that the hot loop has for a method of the JDK.
func (vm *VM) builtIn(m *heap.Method) rewrite {
	name, descriptor := m.Def.Name(), m.Def.Descriptor()
	switch m.Class.Def.Name() {
	case "java/lang/Object":
		if name == "getClass" {
			return rewrite{op: ir.GetClass}
		}
	case "java/lang/String":
		fields := int32(vm.known.stringValue.Offset | vm.known.stringCoder.Offset<<8)
		switch name {
		case "length":
			return rewrite{op: ir.StringLength, k: fields}
		case "coder":
			return rewrite{op: ir.GetByte, k: int32(vm.known.stringCoder.Offset)}
		case "charAt":
			return rewrite{op: ir.StringCharAt, k: fields}
		}
	case "java/lang/Math", "java/lang/StrictMath":
		switch integral := descriptor == "(II)I" || descriptor == "(JJ)J"; {
		case name == "min" && integral:
			return rewrite{op: ir.Min}
		case name == "max" && integral:
			return rewrite{op: ir.Max}
		case name == "sqrt":
			return rewrite{op: ir.Sqrt}
		}
	case "java/util/Objects", "jdk/internal/util/Preconditions":
		switch name {
		case "requireNonNull":
			return rewrite{op: ir.RequireNonNull}
		case "checkIndex":
			return rewrite{op: ir.CheckIndex}
		}
	case "java/lang/Float", "java/lang/Double":
		switch name {
		case "floatToRawIntBits", "intBitsToFloat", "doubleToRawLongBits", "longBitsToDouble":
			return rewrite{op: ir.Move}
		}
	case "jdk/internal/misc/Unsafe":
		if strings.HasPrefix(descriptor, "(Ljava/lang/Object;J") {
			return rewrite{op: unsafeAccess(name)}
		}
	}
	return rewrite{}
}

func unsafeAccess(name string) ir.Op {
	switch name {
	case "getByte":
		return ir.UnsafeGetByte
	case "getIntVolatile", "getIntAcquire", "getIntOpaque":
		return ir.UnsafeGet32
	case "getLongVolatile", "getLongAcquire", "getLongOpaque":
		return ir.UnsafeGet64
	case "getReference", "getReferenceVolatile", "getReferenceAcquire", "getReferenceOpaque":
		return ir.UnsafeGetRef
	case "putByte":
		return ir.UnsafePutByte
	case "putInt":
		return ir.UnsafePut32
	case "putLong":
		return ir.UnsafePut64
	case "compareAndSetInt", "weakCompareAndSetInt":
		return ir.UnsafeSwap32
	case "compareAndSetLong", "weakCompareAndSetLong":
		return ir.UnsafeSwap64
	}
	// The loads are atomic, and only amd64 allows that at any alignment.
	if runtime.GOARCH == "amd64" {
		switch name {
		case "getInt":
			return ir.UnsafeGet32
		case "getLong":
			return ir.UnsafeGet64
		}
	}
	return ir.End
}
