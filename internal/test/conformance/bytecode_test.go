//go:build linux

package conformance_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/internal/test/verifytest"
)

// A coder writes valid bytecode that javac never would: any stack shuffle, operands kept across
// branches, stores and subroutines, and wide locals. Types are their opcodes' first letters.
type coder struct {
	*rand.Rand
	code   []string
	stack  string
	labels int
}

const types = "ilfda"

var (
	descriptors = map[byte]string{'i': "I", 'l': "J", 'f': "F", 'd': "D", 'a': "Ljava/lang/Object;"}
	variables   = map[byte][]int{'i': {0, 1, 300}, 'l': {2, 4, 301}, 'f': {6, 7}, 'd': {8, 10, 303}, 'a': {12, 13, 305}}
	constants   = map[byte][]string{
		'i': {"iconst_m1", "iconst_0", "iconst_3"}, 'l': {"lconst_1"}, 'f': {"fconst_2"}, 'd': {"dconst_1"}, 'a': {"aconst_null", "ldc x", "ldc y"},
	}
	// Each is an instruction, what it pops and what it pushes.
	operations = strings.Fields(`nop:: iadd:ii:i isub:ii:i idiv:ii:i ishl:ii:i ineg:i:i i2b:i:i i2l:i:l i2f:i:f i2d:i:d lsub:ll:l lmul:ll:l lshl:li:l
		lcmp:ll:i l2i:l:i fsub:ff:f fcmpg:ff:i f2d:f:d dmul:dd:d dadd:dd:d dsub:dd:d dcmpl:dd:i d2l:d:l`)
	// Each gives the words that a shuffle copies from the top, and the words that the copy goes under.
	duplications = map[string][2]int{"dup": {1, 0}, "dup_x1": {1, 1}, "dup_x2": {1, 2}, "dup2": {2, 0}, "dup2_x1": {2, 1}, "dup2_x2": {2, 2}}
)

func choose[T any](c *coder, choices ...T) T { return choices[c.IntN(len(choices))] }

func (c *coder) emit(format string, args ...any) {
	c.code = append(c.code, fmt.Sprintf(format, args...))
}

func (c *coder) label() string {
	c.labels++
	return fmt.Sprint("L", c.labels)
}

func (c *coder) push(wanted string) {
	for _, t := range []byte(wanted) {
		c.emit("%s", choose(c, choose(c, constants[t]...), fmt.Sprintf("%cload %d", t, choose(c, variables[t]...)), fmt.Sprintf("%cload %d", t, variables[t][0])))
	}
	c.stack += wanted
}

// pop stores or records the top value.
func (c *coder) pop() {
	t := c.stack[len(c.stack)-1]
	c.stack = c.stack[:len(c.stack)-1]
	c.emit("%s", choose(c, fmt.Sprintf("%cstore %d", t, choose(c, variables[t]...)), fmt.Sprintf("invokestatic Main note (%s)V", descriptors[t])))
}

// take has an instruction consume these types, using what is on the stack where it can.
func (c *coder) take(wanted, instruction string) {
	present := len(wanted)
	for !strings.HasSuffix(c.stack, wanted[:present]) {
		present--
	}
	c.push(wanted[present:])
	c.stack = strings.TrimSuffix(c.stack, wanted)
	c.emit("%s", instruction)
}

// split takes whole values of so many words off the end of a stack.
func split(stack string, words int) (rest, top string, ok bool) {
	n := len(stack)
	for ; words > 0 && n > 0; n-- {
		words -= 1 + strings.Count("ld", stack[n-1:n])
	}
	return stack[:n], stack[n:], words == 0
}

func (c *coder) shuffle() {
	name := choose(c, "swap", "pop", "pop2", "dup", "dup_x1", "dup_x2", "dup2", "dup2_x1", "dup2_x2")
	words := duplications[name]
	if words[0] == 0 {
		words = map[string][2]int{"swap": {1, 1}, "pop": {1, 0}, "pop2": {2, 0}}[name]
	}
	rest, top, fits := split(c.stack, words[0])
	rest, under, fitsUnder := split(rest, words[1])
	if !fits || !fitsUnder {
		return
	}
	c.emit("%s", name)
	switch name {
	case "swap":
		c.stack = rest + top + under
	case "pop", "pop2":
		c.stack = rest
	default:
		c.stack = rest + top + under + top
	}
}

// block writes some code that leaves these types on the stack.
func (c *coder) block(depth int, result string) {
	for range 3 + c.IntN(8) {
		switch n := c.IntN(12); {
		case n < 3:
			c.push(string(choose(c, []byte(types)...)))
		case n < 6:
			c.shuffle()
		case n < 7 && c.stack != "":
			c.pop()
		case n < 8:
			c.emit("iinc %d", choose(c, variables['i']...))
		case n < 10 || depth == 0:
			operation := strings.Split(choose(c, operations...), ":")
			c.take(operation[1], operation[0])
			c.stack += operation[2]
		default:
			c.control(depth - 1)
		}
	}
	for !strings.HasPrefix(result, c.stack) {
		c.pop()
	}
	c.push(result[len(c.stack):])
}

// control writes a branch, a loop, a subroutine or a handler. Each depth has locals of its own.
func (c *coder) control(depth int) {
	a, b, end, local := c.label(), c.label(), c.label(), 20+depth
	switch before := c.stack; c.IntN(4) {
	case 0:
		test := choose(c, [2]string{"i", "iflt"}, [2]string{"ii", "if_icmpge"}, [2]string{"a", "ifnull"}, [2]string{"aa", "if_acmpne"})
		c.take(test[0], test[1]+" "+a)
		forked := c.stack
		c.block(depth, before)
		c.emit("%s %s, %s:", choose(c, "goto", "goto_w"), end, a)
		c.stack = forked
		c.block(depth, before)
	case 1:
		c.emit("iconst_0, istore %d, %s:", local, a)
		c.block(depth, before)
		c.emit("iinc %d, iload %[1]d, iconst_3, if_icmplt %s", local, a)
	case 2:
		c.emit("jsr %s, iinc 1, jsr_w %[1]s, goto %s, %[1]s: astore %[3]d", a, end, 310+depth)
		c.block(depth, before)
		c.emit("ret %d", 310+depth)
	case 3:
		c.emit("%s: nop", a)
		c.block(depth, before)
		c.emit("goto %s, %s: pop, catch %s %[2]s %[2]s java/lang/ArithmeticException", end, b, a)
		c.stack = ""
		c.push(before)
	}
	c.emit("%s: nop", end)
}

func (c *coder) method() string {
	eachVariable := func(format string) {
		for _, t := range []byte(types) {
			for _, variable := range variables[t] {
				c.emit(format, t, variable, descriptors[t])
			}
		}
	}
	eachVariable("invokestatic Main %[1]c ()%[3]s, %[1]cstore %[2]d")
	for range 3 {
		c.block(3, "")
	}
	eachVariable("%cload %d, invokestatic Main note (%s)V")
	return strings.Join(append(c.code, "return"), "\n")
}

const bytecodeMain = `public class Main {
	static int seed;
	static long sum;
	static int i() { return seed = (seed * 31 + 7) & 1023; }
	static long l() { return i() * -0x12345678L; }
	static float f() { return i() / 8f; }
	static double d() { return i() / -3.0; }
	static Object a() { return "" + i(); }
	static void note(long x) { sum = sum * 31 + x; }
	static void note(int x) { note((long) x); }
	static void note(float x) { note((double) x); }
	static void note(double x) { note(Double.doubleToLongBits(x)); }
	static void note(Object x) { note(java.util.Objects.hashCode(x)); }
	public static void main(String[] args) throws Exception {
		for (int n = 0; n < %d; n++, sum = 0) {
			for (int round = 0; round < 8; round++) {
				try {
					Class.forName("T" + n).getMethod("m").invoke(null);
				} catch (java.lang.reflect.InvocationTargetException e) {
					note(e.getCause().toString());
				}
			}
			System.out.println("T" + n + " " + sum);
		}
	}
}`

func TestGeneratedBytecode(t *testing.T) {
	const count = 400
	jdk, random := testjdk.Default(t), rand.New(rand.NewPCG(*seed, 0))
	classes := jdk.Compile(t, testjdk.Files{"Main.java": fmt.Sprintf(bytecodeMain, count)})
	var methods []string
	for n := range count {
		class := verifytest.Class{Name: fmt.Sprint("T", n), Stack: 200, Locals: 320, Code: (&coder{Rand: random}).method()}
		testjdk.Write(t, classes, testjdk.Files{class.Name + ".class": string(class.Assemble(t, classfile.Java5))})
		methods = append(methods, class.Code)
	}
	main := program{name: "Main"}
	want, gojvm := main.runIn(t, interpreted, jdk, jdk.Tool("java"), classes), buildGojvm(t)
	require.Zero(t, want.ExitCode, want.Stderr)
	for _, m := range generatedModes {
		got := main.runIn(t, m, jdk, gojvm, classes)
		require.Zero(t, got.ExitCode, "%s: %s", m.name, got.Stderr)
		wantLines, gotLines := strings.Split(want.Stdout, "\n"), strings.Split(got.Stdout, "\n")
		for n, method := range methods {
			require.Equal(t, wantLines[n], gotLines[n], "%s\n%s", m.name, method)
		}
	}
}
