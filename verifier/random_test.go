package verifier_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/verifier"
)

func pick[T any](r *rand.Rand, items ...T) T { return items[r.IntN(len(items))] }

// TestMutants changes one method each of copies of real classes, and expects HotSpot's verdict.
func TestMutants(t *testing.T) {
	forEachJDK(t, func(t *testing.T, jdk testjdk.JDK) {
		k := newLinker(t, jdk, moduleClasses(t, jdk.Image(t), "jdk.jdeps"))
		names := slices.Sorted(maps.Keys(k.library))
		r := rand.New(rand.NewPCG(*seed, 0))
		var mutants [][]byte
		var labels []string
		for len(mutants) < 1500**scale {
			original, err := classfile.Parse([]byte(k.library[pick(r, names...)]))
			require.NoError(t, err)
			b := original.Edit()
			b.Major = pick(r, classfile.Java5, classfile.Java6, b.Major)
			if _, err := k.link(t.Context(), build(t, b)); err != nil || len(b.Methods) == 0 {
				continue // it has features that the older version lacks
			}
			if method := pick(r, b.Methods...); method.Code != nil && len(method.Code.Bytecode) > 20 {
				mutate(r, method.Code, b.Pool.Len())
				mutants, labels = append(mutants, build(t, b)), append(labels, fmt.Sprint(original.Name(), ".", method.Name, ", version ", b.Major))
			}
		}
		counts := map[string]int{}
		for i, want := range k.hotSpots(t, mutants) {
			got, _ := k.ours(t, mutants[i])
			assert.Equal(t, want.Error, got.Error, "mutant %d of %s:\n%s\n%s", i, labels[i], want.Message, got.Message)
			counts[want.Error]++
		}
		for _, kind := range []string{"", "java.lang.VerifyError", "java.lang.ClassFormatError"} {
			assert.Greater(t, counts[kind], len(mutants)/50, "too few verdicts of %q", kind)
		}
	})
}

func build(tb testing.TB, b *classfile.Builder) []byte {
	data, err := b.Bytes()
	require.NoError(tb, err)
	return data
}

func mutate(r *rand.Rand, code *classfile.CodeBuilder, poolSize int) {
	var all []classfile.Instruction
	for in := (classfile.Instruction{}); in.Decode(code.Bytecode, in.Next()) == nil; {
		all = append(all, in)
	}
	in := pick(r, all...)
	bytes := code.Bytecode[in.PC:in.Next()]
	nudge := pick(r, -2, -1, 1, 2)
	switch r.IntN(9) {
	case 0:
		bytes[0] += byte(nudge)
	case 1:
		bytes[r.IntN(len(bytes))] = byte(r.Uint32())
	case 2:
		clear(bytes)
	case 3:
		if other := pick(r, all...); other.Len == in.Len {
			copy(bytes, code.Bytecode[other.PC:])
		}
	case 4:
		if in.Op.Format() == classfile.FormatBranch {
			copy(bytes[1:], classfile.U2s((pick(r, all...).PC-in.PC)&0xFFFF))
		} else if len(bytes) >= 3 {
			copy(bytes[1:], classfile.U2s(r.IntN(poolSize)))
		}
	case 5:
		limit := pick(r, &code.MaxStack, &code.MaxLocals)
		*limit = max(*limit+nudge, 0)
	case 6:
		code.Handlers = append(code.Handlers, classfile.Handler{Start: in.PC, End: in.Next() + r.IntN(3), Target: pick(r, all...).PC})
	default:
		for i, a := range code.Attributes {
			if a.Name == "StackMapTable" {
				code.Attributes[i].Data = slices.Clone(a.Data)
				code.Attributes[i].Data[r.IntN(len(a.Data))] += byte(nudge)
			}
		}
	}
}

// TestRandomPrograms runs type inference on tangles of branches, handlers and
// subroutines. HotSpot must give the same verdict, having loaded the same classes in the same order.
func TestRandomPrograms(t *testing.T) {
	r := rand.New(rand.NewPCG(*seed, 1))
	var programs []class
	var classes [][]byte
	for range 4000 * *scale {
		programs = append(programs, randomProgram(r))
		classes = append(classes, programs[len(programs)-1].Assemble(t, classfile.Java5))
	}
	k := newLinker(t, testjdk.Default(t), smallLibrary(t))
	passed := 0
	for i, want := range k.hotSpots(t, classes) {
		got, _ := k.ours(t, classes[i])
		if want.Error == "java.lang.LinkageError" && strings.HasPrefix(want.Message, "Illegal class file encountered") {
			want.Error = "" // HotSpot's verifier passed it; a later step, which gojvm lacks, did not
		}
		require.Equal(t, want.Error+" after "+want.Asked, got.Error+" after "+got.Asked, "%s\n%s\n%+v", want.Message, got.Message, programs[i])
		if want.Error == "" {
			passed++
		}
	}
	assert.Greater(t, passed, len(classes)/10)
}

var (
	randomTypes = []string{
		"Lp/A;", "Lp/B;", "Lp/C;", "Lp/D;", "Lp/I;", "Lp/Absent;", "LT;", "Ljava/lang/Object;", "Ljava/lang/Cloneable;",
		"[I", "[[I", "[Lp/B;", "[Lp/C;", "[Lp/I;", "[[Lp/D;", "[Ljava/lang/Object;", "[Ljava/io/Serializable;",
	}
	// In these, # is a local, @ a label and ? a type.
	commonStatements = []string{
		"getstatic T g ?, astore #", "getstatic T g ?, astore #", "aload #, astore #", "aconst_null, astore #", "aload #, pop",
		"iconst_0, ifeq @", "iconst_0, ifeq @", "iconst_0, ifeq @", "nop",
	}
	rareStatements = []string{
		"aload #, putstatic T g ?", "aload #, aload #, invokestatic T n (??)V", "aload #, iconst_0, aaload, astore #",
		"aload #, aload #, putfield T o Ljava/lang/Object;", "aload #, getfield p/A guarded I, pop", "aload #, invokevirtual p/A guarded ()V",
		"iconst_0, istore #", "iinc #", "lconst_0, lstore #", "lload #, pop2",
		"new p/C, astore #", "aload #, invokespecial p/C <init> ()V", "aload_0, invokespecial p/B <init> ()V",
		"goto @", "return", "aconst_null, athrow", "iconst_0, tableswitch @ @ @", "ret 4", "ret 5",
		"getstatic T g ?, aload #, iconst_0, ifeq join, pop2, aload #, getstatic T g ?, join: astore #, astore #",
		"jsr s4", "jsr s4", "jsr s4", "jsr s5", "jsr s5",
	}
)

// randomProgram has a body, two subroutines and a handler, which may jump into one another.
func randomProgram(r *rand.Rand) class {
	const sections, statementsEach = 4, 5
	var code strings.Builder
	label := func(section int) string {
		if r.IntN(8) == 0 {
			section = r.IntN(sections)
		}
		return fmt.Sprint("l", section*statementsEach+r.IntN(statementsEach))
	}
	for section, frame := range [sections][2]string{{"nop", "return"}, {"s4: astore 4", "ret 4"}, {"s5: astore 5", "ret 5"}, {"h: pop", "aconst_null, athrow"}} {
		code.WriteString(frame[0] + "\n")
		for i := range statementsEach {
			here := fmt.Sprint("l", section*statementsEach+i)
			code.WriteString(here + ": ")
			statement := pick(r, pick(r, commonStatements, commonStatements, rareStatements)...)
			for _, c := range strings.ReplaceAll(statement, "join", here+"j") {
				switch c {
				case '#':
					fmt.Fprint(&code, r.IntN(4))
				case '@':
					code.WriteString(label(section))
				case '?':
					code.WriteString(pick(r, randomTypes...))
				default:
					code.WriteRune(c)
				}
			}
			code.WriteString("\n")
		}
		code.WriteString(frame[1] + "\n")
	}
	for range r.IntN(3) {
		start := r.IntN(sections*statementsEach - 1)
		fmt.Fprintf(&code, "catch l%d l%d h\n", start, start+1+r.IntN(sections*statementsEach-1-start))
	}
	parameters := pick(r, randomTypes...) + pick(r, randomTypes...) + pick(r, randomTypes...)
	return class{Super: "p/B", Method: pick(r, "m", "m", "m", "<init>") + " (" + parameters + ")V", Code: code.String()}
}

// TestHasteKeepsVerdicts runs small programs the way that only huge ones are run.
func TestHasteKeepsVerdicts(t *testing.T) {
	r := rand.New(rand.NewPCG(*seed, 2))
	namespace := smallNamespace(t)
	for range 4000 * *scale {
		program := randomProgram(r)
		program.Code = strings.ReplaceAll(program.Code, "p/Absent", "p/A")
		program.Method = strings.ReplaceAll(program.Method, "p/Absent", "p/A")
		file, env := prepare(t, namespace, program, classfile.Java5)
		want, got := verifier.Verify(file, env, verifier.Options{}), verifier.VerifyInHaste(file, env, r.IntN(1000)-200)
		// These two faults depend on which path reaches a subroutine first.
		if text := fmt.Sprint(want, got); !strings.Contains(text, "Recursive call") && !strings.Contains(text, "Multiple returns") {
			require.Equal(t, want == nil, got == nil, "%v\n%v\n%+v", want, got, program)
		}
	}
}

// TestLargeExceptionTables has more handlers than the type checker checks one by one.
func TestLargeExceptionTables(t *testing.T) {
	const stores, handlers = 40, 70
	r := rand.New(rand.NewPCG(*seed, 3))
	var classes [][]byte
	for range 300 * *scale {
		var code strings.Builder
		for i := range stores {
			stored := pick(r, "Lp/A;", "Lp/B;", "Lp/C;", "Lp/D;")
			if r.IntN(stores) == 0 {
				stored = "Ljava/lang/Object;"
			}
			fmt.Fprintf(&code, "s%d: getstatic T g %s, astore %d\n", i, stored, r.IntN(4))
		}
		code.WriteString("return\n")
		for i := range handlers {
			locals, start := []string{"top", "top", "top", "top"}, r.IntN(stores-1)
			if r.IntN(10) == 0 {
				locals[r.IntN(4)] = "Lp/A;"
			}
			fmt.Fprintf(&code, "h%d: frame %s | Ljava/lang/Throwable;, athrow, catch s%d s%d h%[1]d\n",
				i, strings.Join(locals, " "), start, start+1+r.IntN(stores-1-start))
		}
		classes = append(classes, class{Method: "static m (Lp/A;Lp/A;Lp/A;Lp/A;)V", Code: code.String()}.Assemble(t, classfile.Java8))
	}
	k := newLinker(t, testjdk.Default(t), smallLibrary(t))
	passed := 0
	for i, want := range k.hotSpots(t, classes) {
		got, _ := k.ours(t, classes[i])
		require.Equal(t, want.Error, got.Error, "class %d:\n%s\n%s", i, want.Message, got.Message)
		if want.Error == "" {
			passed++
		}
	}
	assert.InDelta(t, 0.5, float64(passed)/float64(len(classes)), 0.4)
}
