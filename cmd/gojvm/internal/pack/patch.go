package pack

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/rewrite"
)

// The JDK starts from a table of its modules that jlink has generated as bytecode. Without one it
// would parse and resolve them at each start, so the table is kept, behind a class that narrows it.

// After a change below java/, this compiles it into classes/.
//go:generate go test -run TestSupportClassIsFresh -update

//go:embed classes/PackedModules.class
var supportClassFile []byte

const supportClass = "jdk/internal/module/PackedModules"

// patchedClasses returns the classes of java.base that differ in an image with only these modules, by file name.
func (j *jdkModules) patchedClasses(kept map[string]bool) (map[string][]byte, error) {
	absent := "\n"
	for _, name := range slices.Sorted(maps.Keys(j.modules)) {
		if !kept[name] {
			for _, pkg := range j.modules[name].packages {
				absent += classfile.BinaryName(pkg) + " " + name + "\n"
			}
		}
	}
	texts := map[string]string{"present": " " + strings.Join(slices.Sorted(maps.Keys(kept)), " ") + " ", "absent": absent}
	edits := map[string]func(*classfile.Builder, *classfile.MemberBuilder){
		supportClass: func(b *classfile.Builder, m *classfile.MemberBuilder) {
			if text, ok := texts[m.Name]; ok {
				m.NewCode(1, 0).Ldc(b.Pool.String(text)).Op(classfile.OpAreturn)
			}
		},
		"jdk/internal/module/SystemModuleFinders": func(_ *classfile.Builder, m *classfile.MemberBuilder) {
			const table = "Ljdk/internal/module/SystemModules;"
			if classfile.ReturnType(m.Descriptor) != table {
				return
			}
			for in := range m.Code.Instructions() {
				if in.Op == classfile.OpAreturn {
					m.Code.Before(in.PC).Invoke(classfile.OpInvokestatic, supportClass, "of", "("+table+")"+table)
				}
			}
		},
		"java/lang/ClassNotFoundException": func(_ *classfile.Builder, m *classfile.MemberBuilder) {
			const text = "Ljava/lang/String;"
			if m.Name == "<init>" && strings.HasPrefix(m.Descriptor, "("+text) {
				m.Code.AtEntry().Load(text, 1).Invoke(classfile.OpInvokestatic, supportClass, "explain", "("+text+")"+text).Store(text, 1)
			}
		},
	}
	read := func(file string) ([]byte, error) {
		if file == supportClass+".class" {
			return supportClassFile, nil
		}
		return j.modules[baseModule].source.ReadFile(file)
	}
	patched := map[string][]byte{}
	for name, edit := range edits {
		data, err := read(name + ".class")
		if err != nil {
			return nil, err
		}
		class, err := classfile.Parse(data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		b := class.Edit()
		for _, m := range b.Methods {
			edit(b, m)
		}
		if patched[name+".class"], err = rewrite.Write(b, rewrite.Options{Hierarchy: rewrite.NewHierarchy(read)}); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return patched, nil
}
