package rewrite

import (
	"strings"

	"github.com/gojvm/gojvm/classfile"
)

// A class with serializable lambdas has this method, which recognizes them in a
// stream by comparing each part of a SerializedLambda with a string.
const (
	deserializerName       = "$deserializeLambda$"
	deserializerDescriptor = "(Ljava/lang/invoke/SerializedLambda;)Ljava/lang/Object;"
)

// renameSerializedLambdas takes the renamed class, and makes that method expect the new names.
func (m *remapping) renameSerializedLambdas(data []byte) []byte {
	old := m.class.Method(deserializerName, deserializerDescriptor)
	if old == nil || m.err != nil {
		return data
	}
	class, err := classfile.Parse(data)
	if err != nil {
		m.fail(err)
		return nil
	}
	b := class.Edit()
	method := b.Method(deserializerName, deserializerDescriptor)
	if method == nil || method.Code == nil {
		return data
	}
	expect := func(in classfile.Instruction, text string) {
		if class.Pool.String(in.Index) != text {
			method.Code.Replace(in.PC).Ldc(b.Pool.String(text))
		}
	}
	var asked, face string // the part that the code last asked for, and the interface that it last expected
	var name classfile.Instruction
	for in := range method.Code.Instructions() {
		if ref := m.pool.MemberRef(in.Index); in.Op == classfile.OpInvokevirtual && ref.Class == "java/lang/invoke/SerializedLambda" {
			if asked = ref.Name; asked == "getImplMethodName" {
				m.restoreImplementationName(b.Pool, method.Code, in.PC)
			}
		}
		if in.Op != classfile.OpLdc && in.Op != classfile.OpLdcW || m.pool.Tag(in.Index) != classfile.TagString {
			continue
		}
		switch text := m.pool.String(in.Index); {
		case strings.HasSuffix(asked, "Class"):
			face = text
			expect(in, m.ClassName(text))
		case asked == "getFunctionalInterfaceMethodName":
			name = in
		case strings.HasSuffix(asked, "Signature"):
			if expect(in, m.descriptor(text)); name.Len > 0 {
				expect(name, m.memberName(Member{face, m.pool.String(name.Index), text}))
				name.Len = 0
			}
		}
	}
	if data, err = Write(b, Options{}); err != nil {
		m.fail(err)
	}
	return data
}

// restoreImplementationName turns the name that the instruction at pc gets back
// into the old one, since the code goes on to switch on its hash.
func (m *remapping) restoreImplementationName(pool *classfile.PoolBuilder, code *classfile.CodeBuilder, pc int) {
	var end classfile.Label
	for _, b := range m.bootstraps {
		if m.handleTarget(b.Handle).Name != "altMetafactory" || len(b.Args) < 2 {
			continue
		}
		target := m.handleTarget(b.Args[1])
		if name := m.memberName(Member{target.Class, target.Name, target.Descriptor}); name != target.Name {
			if end == 0 {
				end = code.After(pc).NewLabel()
			}
			next := code.NewLabel()
			code.Op(classfile.OpDup).Ldc(pool.String(name)).Invoke(classfile.OpInvokevirtual, objectName, "equals", "(Ljava/lang/Object;)Z").
				Branch(classfile.OpIfeq, next).Op(classfile.OpPop).Ldc(pool.String(target.Name)).Branch(classfile.OpGoto, end).Bind(next)
		}
	}
	if end != 0 {
		code.Bind(end)
	}
}
