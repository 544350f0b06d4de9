package benchmarks

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/rewrite"
)

const (
	firstWithoutASM, firstWithClassFileAPI = 25, 24

	exportASM = "--add-exports=java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED"
)

// eachBaseClass times work on the classes of java.base in turn, so that an operation is one class.
func eachBaseClass(b *testing.B, work func(data []byte) error) {
	base, _ := testjdk.Default(b).Image(b).Module("java.base")
	entries, err := base.Entries()
	require.NoError(b, err)
	var classes [][]byte
	size := 0
	for _, e := range entries {
		if strings.HasSuffix(e.Name(), ".class") && e.Name() != "module-info.class" {
			data, err := e.Read()
			require.NoError(b, err)
			classes, size = append(classes, data), size+len(data)
		}
	}
	b.ReportAllocs()
	b.SetBytes(int64(size / len(classes)))
	for i := 0; b.Loop(); i++ {
		if err := work(classes[i%len(classes)]); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkParse compares with the JDK's own two parsers, where an installed JDK has them.
// They too look at the members and skip the code.
func BenchmarkParse(b *testing.B) {
	b.Run("gojvm", func(b *testing.B) {
		eachBaseClass(b, func(data []byte) error {
			class, err := classfile.Parse(data)
			if err != nil {
				return err
			}
			for _, members := range [][]classfile.Member{class.Fields, class.Methods} {
				for i := range members {
					if members[i].Name() == "" || members[i].Descriptor() == "" {
						b.Fatal("a member has no name or descriptor")
					}
				}
			}
			return nil
		})
	})
	if testing.Short() {
		return
	}
	jdks, ours := testjdk.All(), testjdk.Default(b)
	if ours.Release < firstWithoutASM {
		askPeer(b, "asm", ours, exportASM, "testdata/AsmParse.java")
	}
	if newest := jdks[len(jdks)-1]; newest.Release >= firstWithClassFileAPI {
		askPeer(b, "classfile-api", newest, "testdata/ClassFileParse.java", ours.Home)
	}
}

// askPeer runs a Java program that times itself.
func askPeer(b *testing.B, name string, jdk testjdk.JDK, args ...string) {
	b.Run(name, func(b *testing.B) {
		nanoseconds, err := strconv.ParseFloat(strings.TrimSpace(jdk.Run(b, "java", args...)), 64)
		require.NoError(b, err)
		b.ReportMetric(nanoseconds, "ns/op")
	})
}

// BenchmarkFormatCheck includes parsing.
func BenchmarkFormatCheck(b *testing.B) {
	eachBaseClass(b, func(data []byte) error {
		_, err := classfile.ParseChecked(data, classfile.CheckOptions{Preview: true})
		return err
	})
}

// BenchmarkFrames parses a class, lays out each method anew, computes its limits and frames, and writes the class.
func BenchmarkFrames(b *testing.B) {
	jdk := testjdk.Default(b)
	b.Run("gojvm", func(b *testing.B) {
		base, _ := jdk.Image(b).Module("java.base")
		opts := rewrite.Options{Hierarchy: rewrite.NewHierarchy(base.ReadFile)}
		eachBaseClass(b, func(data []byte) error {
			class, err := classfile.Parse(data)
			if err != nil {
				return err
			}
			edited := class.Edit()
			for _, m := range edited.Methods {
				if m.Code != nil {
					m.Code.AtEntry().Op(classfile.OpNop)
				}
			}
			_, err = rewrite.Write(edited, opts)
			return err
		})
	})
	if jdk.Release < firstWithoutASM && !testing.Short() {
		askPeer(b, "asm", jdk, exportASM, "testdata/AsmFrames.java")
	}
}

// BenchmarkRewrite parses a class and writes it again.
func BenchmarkRewrite(b *testing.B) {
	eachBaseClass(b, func(data []byte) error {
		class, err := classfile.Parse(data)
		if err == nil {
			_, err = class.Edit().Bytes()
		}
		return err
	})
}

// BenchmarkBuildLambda builds the sort of class that stands behind a lambda.
func BenchmarkBuildLambda(b *testing.B) {
	const name, object, text = "a/Main$$Lambda", "java/lang/Object", "Ljava/lang/String;"
	b.ReportAllocs()
	for b.Loop() {
		class := classfile.NewBuilder(classfile.Java17, classfile.AccFinal|classfile.AccSuper, name, object, "java/lang/Runnable")
		class.AddField(classfile.AccPrivate|classfile.AccFinal, "captured", text)
		class.AddMethod(classfile.AccPrivate, "<init>", "("+text+")V").NewCode(2, 2).
			Op(classfile.OpAload0).Invoke(classfile.OpInvokespecial, object, "<init>", "()V").
			Op(classfile.OpAload0, classfile.OpAload1).Field(classfile.OpPutfield, name, "captured", text).Return("V")
		class.AddMethod(classfile.AccPublic, "run", "()V").NewCode(1, 1).
			Op(classfile.OpAload0).Field(classfile.OpGetfield, name, "captured", text).
			Invoke(classfile.OpInvokestatic, "a/Main", "lambda$main$0", "("+text+")V").Return("V")
		if _, err := class.Bytes(); err != nil {
			b.Fatal(err)
		}
	}
}
