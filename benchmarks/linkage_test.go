package benchmarks

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/linkage"
)

// tangledClass makes class i of n. All implement Runnable, and each creates and calls ten
// others, directly and through the interface. One in ten also calls a method that is missing.
func tangledClass(b *testing.B, i, n int) (file, data string) {
	name := func(i int) string { return fmt.Sprintf("p%d/C%d", i%n/50, i%n) }
	c := classfile.NewBuilder(classfile.Java8, classfile.AccPublic, name(i), "java/lang/Object", "java/lang/Runnable")
	c.AddMethod(classfile.AccPublic, "<init>", "()V").NewCode(1, 1).
		Op(classfile.OpAload0).Invoke(classfile.OpInvokespecial, "java/lang/Object", "<init>", "()V").Op(classfile.OpReturn)
	code := c.AddMethod(classfile.AccPublic, "run", "()V").NewCode(2, 1)
	for j := range 10 {
		other := name(i*10 + j + 1)
		code.Class(classfile.OpNew, other).Op(classfile.OpDup).Invoke(classfile.OpInvokespecial, other, "<init>", "()V").Op(classfile.OpDup).
			Invoke(classfile.OpInvokevirtual, other, "run", "()V").Invoke(classfile.OpInvokeinterface, "java/lang/Runnable", "run", "()V")
	}
	if i%10 == 0 {
		code.Invoke(classfile.OpInvokestatic, name(i+1), "gone", "()V")
	}
	code.Op(classfile.OpReturn)
	bytes, err := c.Bytes()
	require.NoError(b, err)
	return name(i) + ".class", string(bytes)
}

// BenchmarkCheckScaling shows how the time of a linkage check grows with the number of classes.
func BenchmarkCheckScaling(b *testing.B) {
	jdk := testjdk.Default(b).JDK
	for _, n := range []int{3000, 30000} {
		b.Run(fmt.Sprint(n, "-classes"), func(b *testing.B) {
			files := testjdk.Files{}
			for i := range n {
				name, data := tangledClass(b, i, n)
				files[name] = data
			}
			jar := testjdk.Jar(b, "app.jar", files)
			b.ReportAllocs()
			for b.Loop() {
				system, err := loader.NewSystem(loader.Options{JDK: jdk, ClassPath: jar})
				require.NoError(b, err)
				report, err := linkage.Check(b.Context(), system, linkage.Options{Packages: []string{"p0"}})
				require.NoError(b, err)
				require.Equal(b, n/10, report.Count(linkage.Error))
				require.NoError(b, system.Close())
			}
		})
	}
}

// BenchmarkCheckDepth shows how the time of a linkage check grows with the depth of a hierarchy.
// Each class adds a method, overrides one, or inherits from one that is missing.
func BenchmarkCheckDepth(b *testing.B) {
	jdk := testjdk.Default(b).JDK
	for _, shape := range []string{"adding", "overriding", "orphaned"} {
		for _, depth := range []int{500, 2000} {
			b.Run(fmt.Sprint(shape, "-", depth), func(b *testing.B) {
				files, super := testjdk.Files{}, "java/lang/Object"
				if shape == "orphaned" {
					super = "p/Missing"
				}
				for i := range depth {
					name, declared := fmt.Sprint("p/C", i), "m0"
					if shape == "adding" {
						declared = fmt.Sprint("m", i)
					}
					c := classfile.NewBuilder(classfile.Java8, classfile.AccPublic, name, super)
					c.AddMethod(classfile.AccPublic, declared, "()V").NewCode(1, 1).
						Op(classfile.OpAload0).Invoke(classfile.OpInvokevirtual, name, declared, "()V").Op(classfile.OpReturn)
					data, err := c.Bytes()
					require.NoError(b, err)
					files[name+".class"], super = string(data), name
				}
				jar := testjdk.Jar(b, "app.jar", files)
				for b.Loop() {
					system, err := loader.NewSystem(loader.Options{JDK: jdk, ClassPath: jar})
					require.NoError(b, err)
					_, err = linkage.Check(b.Context(), system, linkage.Options{Packages: []string{"p"}})
					require.NoError(b, err)
					require.NoError(b, system.Close())
				}
			})
		}
	}
}
