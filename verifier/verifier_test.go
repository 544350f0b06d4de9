package verifier_test

import (
	"errors"
	"io/fs"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/verifier"
)

// smallNamespace has smallLibrary and java.base.
func smallNamespace(tb testing.TB) *verifier.Namespace {
	library := smallLibrary(tb)
	base, _ := testjdk.Default(tb).Image(tb).Module("java.base")
	return verifier.NewNamespace(func(name string) ([]byte, error) {
		if data, found := library[name+".class"]; found {
			return []byte(data), nil
		}
		return base.ReadFile(name + ".class")
	})
}

func prepare(tb testing.TB, namespace *verifier.Namespace, c class, major uint16) (*classfile.Class, verifier.Hierarchy) {
	file, err := classfile.ParseChecked(c.Assemble(tb, major), classfile.CheckOptions{})
	require.NoError(tb, err)
	env, err := namespace.Hierarchy(file)
	require.NoError(tb, err)
	return file, env
}

// loading changes what a hierarchy loads.
type loading struct {
	verifier.Hierarchy
	load func(name string) (verifier.Class, error)
}

func (l loading) Load(name string) (verifier.Class, error) { return l.load(name) }

func TestErrorIsData(t *testing.T) {
	file, env := prepare(t, smallNamespace(t), class{Method: "static m (JLp/A;)V", Code: `
		line 3, nop, nop, aload_2, astore_3
		line 4, iconst_0, ifeq done, return
		done: frame J Lp/A; Lp/B;, return`}, classfile.Java8)
	rejection, ok := errors.AsType[*verifier.Error](verifier.Verify(file, env, verifier.Options{}))
	require.True(t, ok)
	assert.Equal(t, &verifier.Error{
		Kind: verifier.VerifyError, Reason: "Inconsistent stackmap frames at branch target 9", Section: "4.10.1.4",
		Class: "T", Method: "m", Descriptor: "(JLp/A;)V", PC: 5, SourceFile: "T.java", Line: 4,
		Slot: "local 3", Expected: "p/B", Found: "p/A",
		Frame:  &verifier.Frame{PC: 5, Locals: []string{"long", "second half of long", "p/A", "p/A"}, Stack: []string{}},
		Target: &verifier.Frame{PC: 9, Locals: []string{"long", "second half of long", "p/A", "p/B"}, Stack: []string{}},
		Code: []verifier.Instruction{
			{PC: 2, Text: "aload_2"}, {PC: 3, Text: "astore_3"}, {PC: 4, Text: "iconst_0"},
			{PC: 5, Text: "ifeq 9"}, {PC: 8, Text: "return"}, {PC: 9, Text: "return"},
		},
	}, rejection)
}

func TestNamesStayText(t *testing.T) {
	file, env := prepare(t, smallNamespace(t), class{Name: "red\x1b\nT", Code: "pop"}, classfile.Java8)
	rejection, ok := errors.AsType[*verifier.Error](verifier.Verify(file, env, verifier.Options{}))
	require.True(t, ok)
	assert.Equal(t, `Operand stack underflow at red\u001b\nT.m()V @0`, rejection.Error())
	assert.Contains(t, rejection.Report(), `red\u001b\nT.m()V @0`)
}

func TestHierarchyErrorPassesThrough(t *testing.T) {
	for _, major := range []uint16{classfile.Java5, classfile.Java6, classfile.Java8} {
		file, env := prepare(t, smallNamespace(t), class{Method: "static m (Lp/B;)Lp/A;", Code: "aload_0, areturn"}, major)
		// Even the verdict on another class is not taken for a reason to fall back.
		thrown, calls := &verifier.Error{Reason: "another class"}, 0
		err := verifier.Verify(file, loading{env, func(string) (verifier.Class, error) { calls++; return nil, thrown }}, verifier.Options{})
		assert.Same(t, thrown, err)
		assert.Equal(t, 1, calls)
	}
}

func TestHiddenClassIsNotItsNamesake(t *testing.T) {
	namespace := smallNamespace(t)
	verify := func(method, code string, hidden bool) error {
		file, env := prepare(t, namespace, class{Name: "p/C", Method: method, Code: code}, classfile.Java17)
		namesake := func(string) (verifier.Class, error) { return env.Load("p/B") }
		return verifier.Verify(file, loading{env, namesake}, verifier.Options{Hidden: hidden})
	}
	assert.NoError(t, verify("m ()I", "aload_0, getfield p/C f I, ireturn", true))
	assert.NoError(t, verify("m ()Lp/C;", "aload_0, areturn", false))
	assert.ErrorContains(t, verify("m ()Lp/C;", "aload_0, areturn", true), "Bad return type")
}

func TestMissingClassesAreAssumed(t *testing.T) {
	for _, major := range []uint16{classfile.Java5, classfile.Java8} {
		verify := func(method, code string) (assumed []verifier.Assumption, err error) {
			file, env := prepare(t, smallNamespace(t), class{Method: method, Code: code}, major)
			lenient := loading{env, func(name string) (verifier.Class, error) {
				if class, err := env.Load(name); !errors.Is(err, fs.ErrNotExist) {
					return class, err
				}
				return verifier.Missing(name), nil
			}}
			err = verifier.Verify(file, lenient, verifier.Options{Assume: func(a verifier.Assumption) { assumed = append(assumed, a) }})
			return assumed, err
		}
		assumed, err := verify("static m (Lx/X;Lp/B;)Lp/A;", "aload_0, iconst_0, ifeq a, pop, aload_1, a: frame | Lp/A;, areturn")
		require.NoError(t, err)
		assert.Contains(t, assumed, verifier.Assumption{From: "x/X", To: "p/A", Missing: "x/X"})

		assumed, err = verify("static m (Lp/B;)Lx/X;", "aload_0, areturn")
		require.NoError(t, err)
		assert.Equal(t, []verifier.Assumption{{From: "p/B", To: "x/X", Missing: "x/X"}}, assumed)

		_, err = verify("static m (Lx/X;)[I", "aload_0, areturn")
		assert.Error(t, err, "no class is an array")
	}
}

func TestNamespaceRefusesCycles(t *testing.T) {
	namespace := verifier.NewNamespace(func(name string) ([]byte, error) {
		return class{Name: name, Super: map[string]string{"A": "B", "B": "A"}[name], Code: "return"}.Assemble(t, classfile.Java8), nil
	})
	file, err := classfile.Parse(class{Super: "A", Code: "return"}.Assemble(t, classfile.Java8))
	require.NoError(t, err)
	_, err = namespace.Hierarchy(file)
	assert.EqualError(t, err, `class "A" is its own supertype`)
}

// FuzzVerify skips the format checks, on which Verify may rely for its verdict but not for its safety.
func FuzzVerify(f *testing.F) {
	for _, rule := range rules {
		f.Add(rule.Assemble(f, classfile.Java6))
	}
	for name, data := range moduleClasses(f, testjdk.Default(f).Image(f), "jdk.jartool") {
		if len(data) < 3000 && strings.Contains(name, "$") {
			f.Add([]byte(data))
		}
	}
	namespace, workspace := smallNamespace(f), new(verifier.Workspace)
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := classfile.Parse(data)
		if err != nil {
			return
		}
		env, err := namespace.Hierarchy(file)
		if err != nil {
			return
		}
		fresh := verifier.Verify(file, env, verifier.Options{})
		require.Equal(t, fresh, verifier.Verify(file, env, verifier.Options{Workspace: workspace}), "buffers that were used before")
		if rejection, ok := errors.AsType[*verifier.Error](fresh); ok {
			require.NotContains(t, rejection.Error(), "\n")
			require.Contains(t, rejection.Report(), "JVMS §4.")
			require.NotContains(t, rejection.Details(file), "\x1b")
		}
		_ = verifier.VerifyInHaste(file, env, 0)
	})
}
