package verifier_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/internal/test/verifytest"
	"github.com/gojvm/gojvm/verifier"
)

type class = verifytest.Class

const (
	ok        = ""
	superInit = "invokespecial java/lang/Object <init> ()V"
	badStack  = "Bad type on operand stack"
	noJsr     = "Bad instruction: a8"
)

// rules gives, for each class, part of the message from type checking and from type inference.
var rules = []struct {
	name              string
	checked, inferred string
	class
}{
	{"underflow", "Operand stack underflow", "Unable to pop", class{Code: "pop, return"}},
	{"overflow", "Operand stack overflow", "Stack size too large", class{Stack: 1, Code: "lconst_0, return"}},
	{"wrong primitive", badStack, "find integer", class{Code: "fconst_0, ineg, return"}},
	{"half a long", badStack, "split long or double", class{Code: "lconst_0, dup, return"}},
	{"slot under half a long", badStack, "split long or double", class{Code: "lconst_0, iconst_0, dup_x1, return"}},
	{"long under a long", ok, ok, class{Code: "lconst_0, dconst_0, dup2_x2, dneg, pop2, lneg, return"}},
	{"one slot for a long", "Operand stack underflow", "find long", class{Code: "iconst_0, lneg, return"}},
	{"unset local", "Bad local variable type", "uninitialized register 1", class{Code: "iload_1, return"}},
	{"spoilt long", "Bad local variable type", "Register pair 0/1", class{Code: "lconst_0, lstore_0, iconst_0, istore_1, lload_0, return"}},
	{"load past the locals", "Local variable table overflow", "Illegal local variable number", class{Method: "m ()V", Code: "aload 16, return"}},
	{"long past the set locals", "overflows locals", "uninitialized register pair 0/1", class{Method: "static m (I)V", Code: "lload_0, return"}},
	{"store past the locals", "Local variable table overflow", "Illegal local variable number", class{Code: "lconst_0, lstore 7, return"}},
	{"falling off the end", "falls through code end", "Falling off the end", class{Code: "nop"}},
	{"dead code", "Expecting a stack map frame", ok, class{Code: "return, pop"}},
	{"bad opcode", "Bad instruction", "Illegal instruction", class{Code: "raw 255"}},
	{"HotSpot's own opcode", "Bad instruction: cb", "Illegal instruction", class{Code: "raw 203 0 0, return"}},
	{"handler inside HotSpot's own opcode", "Illegal exception table start_pc", "Illegal instruction",
		class{Code: "raw 203, a: nop, nop, b: return, catch a b b"}},
	{"tableswitch with high below low", "Bad instruction", "Illegal instruction", class{Code: "iconst_0, raw 170 0 0  0 0 0 15  0 0 0 1  0 0 0 0, return"}},
	{"lookupswitch with a negative count", "Bad instruction", "Illegal instruction", class{Code: "iconst_0, raw 171 0 0  0 0 0 0  255 255 255 255, return"}},
	{"HotSpot's own switch", "Bad instruction: e4", "Illegal instruction", class{Code: "raw 228 0 0 0  255 255 255 255  0 0 0 0, return"}},
	{"jump into an instruction", "Expecting a stackmap frame", "Illegal target", class{Code: "raw 167 0 2, return"}},
	{"no frame", "Expecting a stackmap frame at branch target 3", ok, class{Code: "goto a, a: return"}},
	{"stack heights", "Inconsistent stackmap frames", "Inconsistent stack height", class{Code: "a: frame, iconst_0, goto a"}},
	{"stack types", "does not match stack map", "Mismatched stack types",
		class{Code: "iconst_0, iconst_0, ifeq a, pop, fconst_0, a: frame | I, return"}},
	{"frame too large", "bad type array size", ok, class{Locals: 1, Code: "frame J, return"}},
	{"frame for no new", "bad offset for Uninitialized", ok, class{Code: "frame new@0, return"}},
	{"top on the stack", badStack, ok, class{Code: "iconst_0, frame | top, pop, return"}},
	{"missing result", "expects a return value", "Wrong return type", class{Method: "static m ()I", Code: "return"}},
	{"wrong result", "Bad return type", "Wrong return type", class{Method: "static m (Lp/A;)Lp/B;", Code: "aload_0, areturn"}},

	{"any class for an interface", ok, ok, class{Method: "static m (Lp/Absent;)Lp/I;", Code: "aload_0, areturn"}},
	{"absent target", "p/Absent", "p/Absent", class{Method: "static m (Lp/A;)Lp/Absent;", Code: "aload_0, areturn"}},
	{"int[] for an interface", "Bad return type", ok, class{Method: "static m ([I)Lp/I;", Code: "aload_0, areturn"}},
	{"int[] for Object[]", "Bad return type", "Wrong return type", class{Method: "static m ([I)[Ljava/lang/Object;", Code: "aload_0, areturn"}},
	{"boolean[] for byte[]", "Bad return type", "Wrong return type", class{Method: "static m ([Z)[B", Code: "aload_0, areturn"}},
	{"baload of boolean[]", ok, ok, class{Method: "static m ([Z)I", Code: "aload_0, iconst_0, baload, ireturn"}},
	{"aaload of int[]", badStack + " in aaload", "array of objects", class{Method: "static m ([I)V", Code: "aload_0, iconst_0, aaload, return"}},
	{"too many dimensions", "Illegal dimension", "Illegal dimension", class{Code: "iconst_0, iconst_0, multianewarray [I 2, return"}},
	{"field of an array", "Expecting reference to class", ok, class{Method: "static m ([I)V", Code: "aload_0, getfield [I f I, return"}},
	{"common superclass", ok, ok, class{Method: "static m (Lp/D;Lp/C;)Lp/A;",
		Code: "aload_0, iconst_0, ifeq a, pop, aload_1, a: frame | Lp/A;, areturn"}},
	{"throwing a string", badStack, "only throw Throwable", class{Code: "ldc text, athrow"}},
	{"catching a string", "not a subclass of Throwable", "not a subclass of Throwable",
		class{Code: "a: nop, b: return, catch a b b java/lang/String"}},
	{"handler at 0", "does not match the one at exception handler", "Illegal exception table handler",
		class{Code: "a: frame, nop, b: return, catch a b a"}},
	{"handler sees a store", "does not match the one at exception handler", "Register 0 contains wrong type", class{Method: "static m (II)V",
		Code: "a: fconst_0, fstore_0, nop, b: return, h: frame I | Ljava/lang/Throwable;, iload_0, return, catch a b h"}},
	{"handler ends with a store", ok, ok, class{Method: "static m (I)V",
		Code: "a: fconst_0, fstore_0, b: return, h: frame I | Ljava/lang/Throwable;, iload_0, return, catch a b h"}},

	{"no call to super", "must call super()", "must call super()", class{Method: "<init> ()V", Code: "return"}},
	{"wrong super", "Bad <init> method call", "wrong initialization method", class{Method: "<init> ()V", Super: "p/A", Code: "aload_0," + superInit + ", return"}},
	{"wrong constructor", "wrong <init> method", "wrong initialization method", class{Code: "new p/B," + superInit + ", return"}},
	{"constructed twice", "when invoking <init>", "itialized object on stack", class{Code: "new java/lang/Object, dup," + superInit + "," + superInit + ", return"}},
	{"own field before super", ok, ok, class{Method: "<init> ()V", Code: "aload_0, iconst_0, putfield T f I, aload_0," + superInit + ", return"}},
	{"uninitialized this into an own field", badStack, ok,
		class{Method: "<init> ()V", Code: "aload_0, dup, putfield T o Ljava/lang/Object;, aload_0," + superInit + ", return"}},
	{"other field before super", badStack + " in putfield", "object/array", class{Method: "<init> ()V", Code: "aload_0, iconst_0, putfield T g I, return"}},
	{"locking an uninitialized object", ok, "object/array", class{Code: "new p/B, monitorenter, return"}},
	{"retrying super", "does not match the one at exception handler", "Register 0 contains wrong type", class{Method: "<init> (I)V",
		Code: "aload_0, a:," + superInit + ", b: return, h: frame this | Ljava/lang/Throwable;, aload_0," + superInit + ", return, catch a b h"}},
	{"protected field", "protected data in getfield", "protected data", class{Super: "p/B", Method: "m (Lp/B;)V", Code: "aload_1, getfield p/B guarded I, return"}},
	{"own protected field", ok, ok, class{Super: "p/B", Method: "m ()V", Code: "aload_0, getfield p/B guarded I, return"}},
	{"protected field in the package", ok, ok, class{Name: "p/T", Super: "p/B", Method: "m (Lp/B;)V", Code: "aload_1, getfield p/B guarded I, return"}},
	{"protected constructor", "protected <init>", "protected data", class{Super: "p/A", Code: "new p/A, invokespecial p/A <init> ()V, return"}},
	{"array clone", ok, ok, class{Method: "static m ([I)V", Code: "aload_0, invokevirtual java/lang/Object clone ()Ljava/lang/Object;, return"}},
	{"array finalize", "protected data", "protected data", class{Method: "static m ([I)V", Code: "aload_0, invokevirtual java/lang/Object finalize ()V, return"}},
	{"invokespecial of a stranger", "isn't assignable", "nonvirtual", class{Method: "m ()V", Code: "aload_0, invokespecial p/A m ()V, return"}},

	{"subroutine keeps each caller's locals", noJsr, ok,
		class{Code: "iconst_0, istore_1, jsr s, iinc 1, fconst_0, fstore_1, jsr s, fload_1, return, s: astore_0, ret 0"}},
	{"subroutine changes a local", noJsr, "Register 1 contains wrong type",
		class{Code: "iconst_0, istore_1, jsr s, iinc 1, return, s: astore_0, jsr t, ret 0, t: astore_2, fconst_0, fstore_1, ret 2"}},
	{"ret from two levels", noJsr, ok, class{Code: "jsr s, return, s: astore_0, jsr t, t: pop, ret 0"}},
	{"recursive subroutine", noJsr, "Recursive call", class{Code: "jsr s, return, s: astore_0, jsr s, ret 0"}},
	{"two rets", noJsr, "Multiple returns", class{Code: "jsr s, return, s: astore_0, iconst_0, ifeq a, ret 0, a: ret 0"}},
	{"ret after returning", noJsr, "Multiple returns", class{Code: "jsr s, ret 0, s: astore_0, ret 0"}},
	{"loading a return address", noJsr, "Cannot load return address", class{Code: "jsr s, return, s: astore_0, aload_0, return"}},
	{"new object into a subroutine", noJsr, "Register 0 contains wrong type", class{Code: "new p/B, astore_0, jsr s, return, s: astore_1, aload_0, return"}},
}

// retiredMessage is from a check that JDK 17.0.15 has and 17.0.21 has not. What it refuses, the handler's frame refuses too.
const retiredMessage = "Bad <init> method call from after the start of a try block"

// TestRules has every verdict confirmed by HotSpot: at version 50 too, where one verifier falls back on the other.
func TestRules(t *testing.T) {
	versions := []uint16{classfile.Java5, classfile.Java6, classfile.Java8}
	var classes [][]byte
	for _, rule := range rules {
		for _, major := range versions {
			classes = append(classes, rule.Assemble(t, major))
		}
	}
	forEachJDK(t, func(t *testing.T, jdk testjdk.JDK) {
		k := newLinker(t, jdk, smallLibrary(t))
		for i, want := range k.hotSpots(t, classes) {
			rule, major := rules[i/len(versions)], versions[i%len(versions)]
			name := fmt.Sprintf("%s, version %d", rule.name, major)
			got, rejection := k.ours(t, classes[i])
			assert.Equal(t, want.Error, got.Error, "%s: %s", name, got.Message)
			assert.Equal(t, want.Asked, got.Asked, name)
			if rejection != nil && want.Message != retiredMessage {
				assert.True(t, strings.HasPrefix(got.Message, want.Message), "%s: %q does not begin with %q", name, got.Message, want.Message)
				assertSameDetails(t, want, rejection, classes[i], name)
			}

			words := rule.checked
			if major == classfile.Java5 || major == classfile.Java6 && rule.inferred == ok {
				words = rule.inferred
			}
			assert.Equal(t, words == ok, got.Error == "", "%s: %s", name, got.Message)
			assert.Contains(t, got.Message, words, name)
		}
	})
}

// assertSameDetails allows for the faults of which HotSpot knows more: its own opcodes, and where a constructor's class is named.
func assertSameDetails(t *testing.T, want verdict, rejection *verifier.Error, data []byte, name string) {
	t.Helper()
	file, err := classfile.Parse(data)
	require.NoError(t, err)
	lines := func(text string) []string { return strings.Fields(emptyHexLine.ReplaceAllString(text, "")) }
	if otherReason.MatchString(want.Message) {
		assert.Equal(t, want.Details == "", rejection.Details(file) == "", name)
	} else if want.Error == "java.lang.VerifyError" && rejection.Reason == want.Message {
		assert.Equal(t, lines(want.Details), lines(rejection.Details(file)), name)
	}
}

var (
	emptyHexLine = regexp.MustCompile(`(?m)^ *[0-9a-f]+: *$`)
	otherReason  = regexp.MustCompile(`^(Bad instruction|Call to wrong <init>|Bad access to protected <init>|Expecting reference to class|StackMapTable error)`)
)
