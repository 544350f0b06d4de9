package rewrite

import (
	"strings"

	"github.com/gojvm/gojvm/classfile"
)

// Some bootstrap methods, and the code that javac writes for serializable
// lambdas, have names in places where a JVM sees only text.

// noteBootstraps leaves none if the attribute is malformed, which no JVM accepts.
func (m *remapping) noteBootstraps() { m.bootstraps, _ = m.class.BootstrapMethods() }

// handleTarget returns the member behind a MethodHandle constant.
func (m *remapping) handleTarget(handle int) classfile.MemberRef {
	return m.pool.MemberRef(m.pool.MethodHandle(handle).RefIndex)
}

// callSiteName returns the new name of a call site. That of a lambda is the name of the method which it implements.
func (m *remapping) callSiteName(site classfile.Dynamic) string {
	if len(m.byName[site.Name]) == 0 || site.Bootstrap >= len(m.bootstraps) {
		return site.Name
	}
	b := m.bootstraps[site.Bootstrap]
	if m.handleTarget(b.Handle).Class != "java/lang/invoke/LambdaMetafactory" || len(b.Args) == 0 {
		return site.Name
	}
	return m.memberName(Member{classfile.ReturnType(site.Descriptor).ClassName(), site.Name, m.pool.MethodType(b.Args[0])})
}

// visitBootstrapArguments renames the strings among them. The first is at an offset.
func (m *remapping) visitBootstrapArguments(b classfile.BootstrapMethod, at int) {
	if len(b.Args) < 2 || m.pool.Tag(b.Args[1]) != classfile.TagString {
		return
	}
	old, text := m.pool.String(b.Args[1]), ""
	switch first := m.handleTarget(b.Args[0]); {
	case m.handleTarget(b.Handle).Class == "java/lang/runtime/ObjectMethods": // the names of a record's components
		names := strings.Split(old, ";")
		for i := range min(len(names), len(b.Args)-2) {
			if field := m.handleTarget(b.Args[2+i]); field.Name == names[i] {
				names[i] = m.memberName(Member{field.Class, field.Name, field.Descriptor})
			}
		}
		text = strings.Join(names, ";")
	case first.Class == "java/lang/constant/ClassDesc" && first.Name == "of": // an enum in a pattern switch
		text = classfile.BinaryName(m.ClassName(classfile.InternalName(old)))
	default:
		return
	}
	// The program may use the same String constant as plain text.
	if text != old {
		m.patches = append(m.patches, patch{at + 2, m.add(classfile.TagString, m.addText(text))})
	}
}

// noteSerializedLambdas marks the strings by which a class recognizes its lambdas in a stream.
func (m *remapping) noteSerializedLambdas() {
	method := m.class.Method("$deserializeLambda$", "(Ljava/lang/invoke/SerializedLambda;)Ljava/lang/Object;")
	if method == nil {
		return
	}
	code, _ := method.Code()
	asked := "" // what the code last asked of the SerializedLambda
	for in := range code.Instructions() {
		switch in.Op {
		case classfile.OpInvokevirtual:
			asked = m.pool.MemberRef(in.Index).Name
		case classfile.OpLdc, classfile.OpLdcW:
			if m.pool.Tag(in.Index) == classfile.TagString && (strings.HasSuffix(asked, "Class") || strings.HasSuffix(asked, "Signature")) {
				m.constants[in.Index].kept = true
			}
		}
	}
}

// serializedName renames one of those strings: an internal name or a method descriptor.
func (r *Remapper) serializedName(text string) string {
	if strings.HasPrefix(text, "(") {
		return r.descriptor(text)
	}
	return r.ClassName(text)
}
