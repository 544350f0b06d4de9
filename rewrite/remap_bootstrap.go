package rewrite

import (
	"strings"

	"github.com/gojvm/gojvm/classfile"
)

// Some bootstrap methods take names in places where a JVM sees only text.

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
