//go:build linux

package conformance_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/gojvm/gojvm/internal/test/testjdk"
)

var seed = flag.Uint64("seed", 1, "of the generated program")

// grammar favors the shapes that the translator fuses, and operands that make them fail.
// The first choices of each rule end the recursion.
var grammar = map[string][]string{
	"I": {
		"i", "j", "0", "1", "255", "-7", "n", "2147483647",
		"(<I> + <I>)", "(<I> - <I>)", "(<I> * <I>)", "(<I> / <I>)", "(<I> % 5)", "(<I> >>> <I>)", "(<I> & 0xff)", "(0xffff & <I>)",
		"i++", "j--", "++j", "(i = <I>)", "ints[<X>]", "bytes[<X>]", "(bytes[<X>] & 0xff)", "(0xff & bytes[<X>])", "chars[<X>]",
		"grid[<X>][<X>]", "ints.length", "(int) <L>", "(int) <D>", "(byte) <I>", "(<B> ? <I> : <I>)", "(ints[<X>] += <I>)", "pick(<I>, <D>, <I>)",
	},
	"X": {"i", "j", "k", "1", "k + 1", "k - 1", "1 + j", "i + 2", "i++", "(<I> & 3)", "(<I> & 1) + 1", "1 + (<I> & 1)", "<I> - 2147483647"},
	"L": {"l", "3L", "0x123456789L", "(long) i", "(long) k", "l", "l", "l", "(<L> + <L>)", "(<L> * <L>)", "(<L> / 3)", "(<L> % <L>)", "(bytes[<X>] & 0xffL)", "longs[<X>]", "(long) <D>"},
	"D": {
		"d", "e", "0.0", "0.1", "2.0", "nan", "(double) i", "1.5f",
		"(<D> * <D> + <D>)", "(<D> + <D> * <D>)", "(<D> - <D> * <D>)", "(<D> * <D> - <D>)", "(<D> / <D>)", "(<D> % <D>)", "(d = <D> * <D>)",
		"cells[<X>][<X>]", "(cells[<X>][<X>] += <D>)", "(<B> ? <D> : <D>)", "(<D> + (e = <D>) * e)",
	},
	"B": {
		"i < j", "d < e", "k < ints.length", "bytes.length > j", "l >= ints.length", "i == 0", "d >= nan", "nan > e",
		"<I> <R> <I>", "<L> <R> <L>", "<D> <R> <D>", "!(<D> <R> <D>)", "<I> <R> grid[<X>].length", "grid[<X>].length <R> <I>", "(<B> && <B>)",
	},
	"R": {"<", "<=", ">", ">=", "==", "!="},
	"S": {
		"i = 1;", "j = 2;", "d += 0.25;", "l++;", "bytes[k] = 7;", "ints[k] = 100000;", "e = d;", "i = j++;",
		"i = <I>;", "j = <I> & 3;", "l = <L>;", "d = <D>;", "e = <D>;", "ints[<X>] = <I>;", "bytes[<X>] = (byte) <I>;", "chars[<X>] = (char) <I>;",
		"shorts[<X>] = (short) <I>;", "ints[<X>] = (char) <I>;", "grid[<X>][<X>] = <I>;", "grid[<X>] = ints;", "if (<B>) { <S> } else { <S> }",
		"if (<B>) ints = null;", "try { <S> <S> } catch (RuntimeException x) { note(x); }",
	},
	"loop": {
		"for (k = 0; k < 4; k++)", "for (k = 0; k < ints.length; k++)", "for (k = 3; k >= 0; k--)", "for (k = 0; k <= n; k += 2)",
		"for (k = 0; k < n; k = k + 1)", "for (k = 0; k < 3L + n / 9; k++)", "for (k = 0; bytes.length > k; k++)", "for (k = 0; k * 0.5 < 2.0; k++)",
	},
}

var placeholder = regexp.MustCompile(`<(\w+)>`)

func expand(r *rand.Rand, grammar map[string][]string, text string, depth int) string {
	const simpleChoices = 8
	return placeholder.ReplaceAllStringFunc(text, func(name string) string {
		choices := grammar[strings.Trim(name, "<>")]
		if depth <= 0 {
			choices = choices[:min(simpleChoices, len(choices))]
		}
		return expand(r, grammar, choices[r.IntN(len(choices))], depth-1)
	})
}

const generatedMethod = `static void m%d(int i, int j, int n, double d, double nan) {
	int k = 0; long l = -5; double e = 3;
	int[] ints = {1, -2, 3, 0}; byte[] bytes = {-1, 2, -128, 1}; char[] chars = {1, 65535, 2, 0}; short[] shorts = new short[4];
	long[] longs = {1, -1, 1L << 40, 0}; int[][] grid = {{1, 2, 3, 4}, {5, 6, 7, 8}, {9}, null}; double[][] cells = {{1, 2, 3}, {4, 5, 6}, {}, null};
	try { %s } catch (RuntimeException x) { note(x); }
	System.out.println("m%[1]d " + java.util.Arrays.deepToString(new Object[] {i, j, k, l, d, e, ints, bytes, new String(chars).hashCode(), shorts, grid, cells}));
}
`

func TestGeneratedProgram(t *testing.T) {
	r := rand.New(rand.NewPCG(*seed, 0))
	var methods, calls strings.Builder
	for i := range 400 {
		fmt.Fprintf(&methods, generatedMethod, i, expand(r, grammar, "<S> <loop> { try { <S> <S> } catch (RuntimeException x) { note(x); } <S> } <S>", 3))
		fmt.Fprintf(&calls, "m%d(r & 1, 1 - r %% 2, 3 - r %% 3, r %% 2 == 0 ? 0.5 : -0.0, r < 6 ? Double.NaN : 1e308);\n", i)
	}
	jdk, p := testjdk.Default(t), program{name: "Generated"}
	classes := jdk.Compile(t, map[string]string{"Generated.java": `class Generated {
		static void note(Exception x) { System.out.println(x); }
		static int pick(int a, double b, int c) { return b < a ? a : c; }
		public static void main(String[] args) { for (int r = 0; r < 8; r++) round(r); }
		static void round(int r) {` + calls.String() + "}" + methods.String() + "}",
	}, "-g", "-nowarn")

	compareModes(t, jdk, p, classes, "m399 ")
}
