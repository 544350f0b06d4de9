//go:build linux

package conformance_test

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	cf "github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/loader/linkage"
)

// oddConstants has methods that javac would not write. testdata/Twice.java calls each of them twice.
func oddConstants(t *testing.T) string {
	const self, object = "Odd", "Ljava/lang/Object;"
	b := cf.NewBuilder(cf.Java17, cf.AccPublic|cf.AccSuper, self, "java/lang/Object")
	p := b.Pool
	method := func(name string, locals int) *cf.CodeBuilder {
		return b.AddMethod(cf.AccPublic|cf.AccStatic, name, "()"+object).NewCode(2, locals)
	}
	load := func(name string, constant int) { method(name, 0).Ldc(constant).Return(object) }
	load("absentMethod", p.MethodHandle(cf.RefInvokeStatic, p.Methodref(self, "absent", "(LAbsent;)V")))
	load("absentField", p.MethodHandle(cf.RefGetStatic, p.Fieldref(self, "absent", "LAbsent;")))
	load("privateMethod", p.MethodHandle(cf.RefInvokeStatic, p.Methodref("Twice", "hidden", "()V")))
	load("notStatic", p.MethodHandle(cf.RefInvokeStatic, p.Methodref("java/lang/String", "length", "()I")))
	load("interfaceAsClass", p.MethodHandle(cf.RefInvokeStatic, p.Methodref("java/util/List", "of", "()Ljava/util/List;")))
	load("classAsInterface", p.MethodHandle(cf.RefInvokeStatic, p.InterfaceMethodref("java/lang/Math", "random", "()D")))
	load("polymorphic", p.MethodHandle(cf.RefInvokeVirtual, p.Methodref("java/lang/invoke/MethodHandle", "invoke", "(I)J")))
	failing := p.MethodHandle(cf.RefInvokeStatic, p.Methodref("Twice", "fail", "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Class;)"+object))
	load("failingConstant", p.Dynamic(b.AddBootstrapMethod(failing), "itsName", object))
	const last = math.MaxUint16 - 1
	method("manyLocals", last+1).Ldc(p.String("kept")).Store(object, last).Op(cf.OpLconst1).Store("J", last-2).
		Invoke(cf.OpInvokestatic, "java/lang/System", "gc", "()V").Load(object, last).Return(object)
	data, err := b.Bytes()
	require.NoError(t, err)
	return string(data)
}

// narrowedOverride has a public method, a package-private one that overrides it, and below that a public one in another package.
func narrowedOverride(t *testing.T, major uint16) testjdk.Files {
	const result = "Ljava/lang/Object;"
	files, super := testjdk.Files{}, "java/lang/Object"
	for _, name := range []string{"a/Top", "a/Middle", "Odd"} {
		b := cf.NewBuilder(major, cf.AccPublic|cf.AccSuper, name, super)
		b.AddMethod(cf.AccPublic, "<init>", "()V").NewCode(1, 1).Op(cf.OpAload0).Invoke(cf.OpInvokespecial, super, "<init>", "()V").Return("V")
		b.AddMethod(map[string]cf.Flags{"a/Top": cf.AccPublic, "Odd": cf.AccPublic}[name], "name", "()"+result).NewCode(1, 1).Ldc(b.Pool.String(name)).Return(result)
		b.AddMethod(cf.AccPublic|cf.AccStatic, "get", "()"+result).NewCode(2, 0).Class(cf.OpNew, name).Op(cf.OpDup).
			Invoke(cf.OpInvokespecial, name, "<init>", "()V").Invoke(cf.OpInvokevirtual, "a/Top", "name", "()"+result).Return(result)
		data, err := b.Bytes()
		require.NoError(t, err)
		files[name+".class"], super = string(data), name
	}
	return files
}

func TestLinking(t *testing.T) {
	jdk, gojvm := testjdk.Default(t), buildGojvm(t)
	classes := jdk.CompileDir(t, "testdata")
	same := func(t *testing.T, want string, args ...string) {
		theirs, ours := jdk.Java(t, args...), testjdk.Exec(t, gojvm, append([]string{"--java-home", jdk.Home}, args...)...)
		require.Contains(t, theirs.Stdout, want, theirs.Stderr)
		assert.Equal(t, theirs.Stdout, ours.Stdout, ours.Stderr)
		assert.Equal(t, theirs.ExitCode, ours.ExitCode, ours.Stderr)
	}
	t.Run("constants", func(t *testing.T) {
		same(t, "kept", "-cp", classes+":"+testjdk.Dir(t, testjdk.Files{"Odd.class": oddConstants(t)}), "Twice")
	})
	t.Run("verify and check agree with the run", func(t *testing.T) {
		odd := testjdk.Dir(t, testjdk.Files{"Odd.class": oddConstants(t)})
		assert.Zero(t, testjdk.Exec(t, gojvm, "verify", odd).ExitCode)
		var findings []linkage.Finding
		report := testjdk.Exec(t, gojvm, "check", "--format", "json", "-cp", classes+":"+odd).Stdout
		for lines := json.NewDecoder(strings.NewReader(report)); lines.More(); {
			findings = append(findings, linkage.Finding{})
			require.NoError(t, lines.Decode(&findings[len(findings)-1]))
		}
		thrown := regexp.MustCompile(`(?m)^(\w+) (java\.lang\.\w+Error):`).FindAllStringSubmatch(jdk.Java(t, "-cp", classes+":"+odd, "Twice").Stdout, -1)
		require.NotEmpty(t, thrown)
		for _, line := range thrown {
			predicted := slices.ContainsFunc(findings, func(f linkage.Finding) bool { return f.At != nil && f.At.Method == line[1] && f.Error == line[2] })
			assert.True(t, predicted || line[1] == "failingConstant", "%s\n%s", line[0], report) // only a run shows what a bootstrap method throws
		}
	})
	t.Run("overriding", func(t *testing.T) {
		for _, major := range []uint16{cf.Java6, cf.Java7} {
			same(t, "get ", "-cp", classes+":"+testjdk.Dir(t, narrowedOverride(t, major)), "Twice")
		}
	})
	t.Run("a layer of the app loader", func(t *testing.T) { same(t, "module own", "-cp", classes, "OwnLayer") })

	patch := func(module, file, source string) string {
		dir := testjdk.Dir(t, testjdk.Files{file: source, "java/sql/added.txt": "text"})
		jdk.Run(t, "javac", "--patch-module", module+"="+dir, "-d", dir, filepath.Join(dir, file))
		if module != "java.sql" {
			require.NoError(t, os.RemoveAll(filepath.Join(dir, "java/sql")))
		}
		return dir
	}
	base := patch("java.base", "java/util/Added.java", "package java.util; public class Added {}")
	sql := patch("java.sql", "java/sql/Savepoint.java", "package java.sql; public class Savepoint {}")
	t.Run("patches", func(t *testing.T) {
		jar := testjdk.JarDir(t, "sql.jar", sql)
		same(t, "class java.sql.Savepoint", "--patch-module", "java.base=absent:"+base, "--patch-module=java.sql="+jar, "-cp", classes, "Patched")
	})
	t.Run("a patch is verified", func(t *testing.T) {
		added := testjdk.Read(t, base, "")["java/util/Added.class"]
		broken := testjdk.Dir(t, testjdk.Files{"java/util/Added.class": strings.Replace(added, "\x2a\xb7", "\x03\xb7", 1)}) // iconst_0 for aload_0
		assert.Contains(t, testjdk.Exec(t, gojvm, "--patch-module", "java.base="+broken, "-cp", classes, "Patched").Stderr, "java.lang.VerifyError")
	})
	t.Run("a patch that cannot work", func(t *testing.T) {
		got := testjdk.Exec(t, gojvm, "--patch-module", "java.base="+patch("java.base", "java/lang/Object.java", "package java.lang; public class Object {}"), "-version")
		assert.Contains(t, got.Stderr, "Object.class: Incompatible definition of java.lang.Object")
		assert.Equal(t, 1, got.ExitCode)
	})
}
