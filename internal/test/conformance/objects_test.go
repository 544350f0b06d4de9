//go:build linux

package conformance_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gojvm/gojvm/internal/test/testjdk"
)

// objectGrammar favors what the compiler inlines, removes and moves, and values that make its bets fail late.
var objectGrammar = map[string][]string{
	"I": {
		"i", "j", "k", "r", "3", "-1", "p.i", "count",
		"(<I> + <I>)", "(<I> - <I>)", "(<I> * <I>)", "(<I> / <K>)", "(<I> % <K>)", "(<I> / <I>)", "(<I> >> <I>)", "(<I> << <K>)", "(<I> ^ <I>)",
		"<P>.i", "<P>.b", "<P>.c", "<P>.v", "<P>.size()", "<P>.size()", "<A>[<I> & 3]", "<A>[k]", "<A>.length", "(int) <L>", "(int) <F>", "(<B> ? <I> : <I>)",
		"Math.min(<I>, <I>)", "Math.abs(<I>)", "Integer.rotateLeft(<I>, <I>)", "Integer.bitCount(<I>)", "Long.numberOfLeadingZeros(<L>)",
		"Integer.reverseBytes(<I>)", "Long.compare(<L>, <L>)", "(int) (Integer) (Object) <O>", "apply(x -> x * 3 + r, <I>)", "adder(<I>).applyAsInt(<I>)",
		"many(<I>, <L>, <P>, <F>, <I>, <O>, <L>, <F>, <P>, <I>)", "risky(<I>)", "text.charAt(<I> & 7)", "bump()",
		"switch (<I> & 15) { case 0 -> <I>; case 1, 5 -> 7; case 2 -> j; case 3 -> i; case 4 -> 9; case 11 -> <I>; default -> 0; }",
	},
	"K": {"2", "3", "7", "8", "10", "31", "1000", "2147483647", "-1", "-4", "1"},
	"L": {
		"l", "5L", "p.l", "(long) i", "0x8000000000000000L", "0x123456789abL", "l", "(long) r",
		"(<L> + <L>)", "(<L> * <L>)", "(<L> / <K>)", "(<L> % 1000000007000L)", "(<L> >> <I>)", "(<L> >>> <K>)", "((long) <I> >> 40)", "(<I> & 0xffffffffL)",
		"<P>.l", "(long) <F>", "Math.max(<L>, <L>)", "Math.multiplyHigh(<L>, <L>)", "Long.rotateRight(<L>, <I>)", "(<B> ? <I> : <L>)", "(long) Long.valueOf(<L>)",
	},
	"F": {
		"f", "p.f", "0f", "1.5f", "(float) i", "Float.NaN", "1e30f", "f",
		"(<F> + <F>)", "(<F> * <F>)", "(<F> / <F>)", "-(<F>)", "(float) <L>", "Math.abs(<F>)", "(float) Math.floor(<F>)", "(<B> ? <F> : 0)", "<P>.f", "(<F> % <F>)",
	},
	"P": {
		"p", "q", "p", "q", "shared", "new Point(i)", "p", "q",
		"new Point(<I>)", "new Wide(<I>)", "new Deep(<I>, <P>)", "<P>.next", "<P>.copy()", "((Point) (Object) <O>)", "(<B> ? <P> : <P>)", "points[<I> & 3]",
	},
	"O": {"o", "p", "text", "(Object) i", "q", "a", "o", "(Object) 1000", "(Object) (<I>)", "<P>", "<A>", "objects[<I> & 1]", "(r > 9 ? null : <O>)"},
	"A": {"a", "a", "a", "ints", "a", "ints", "new int[] {i, j, k, r}", "a", "new int[] {<I>, 1, <I>, 2}", "(new int[<I> & 7])", "<A>.clone()", "java.util.Arrays.copyOf(<A>, 5)"},
	"B": {
		"i < j", "r > 8", "r == 11", "p == q", "k == 2", "o instanceof Point", "q == null", "f > 1",
		"<I> < <I>", "<L> >= <L>", "<F> <= <F>", "<F> == <F>", "<F> != <F>", "(Object) <O> instanceof Wide", "(Object) <O> instanceof Sized", "(Object) <O> instanceof Object[]", "<P> == <P>",
		"<P>.z", "<P>.isSmall()", "(<B> && <B>)", "(<B> || <B>)", "!(<B>)", "((Object) <O>).getClass() == Point.class", "text.equals(<O>)", "(Object) (<I>) == (Object) (<I> & 63)",
	},
	"S": {
		"i++;", "p.i += j;", "q = new Point(j);", "a[1] = i;", "j = p.i;", "count += i;", "p.next = q;", "l += k;",
		"i = <I>;", "j = <I>;", "l = <L>;", "f = <F>;", "p = <P>;", "q = <P>;", "o = <O>;", "<P>.i = <I>;", "<P>.b = (byte) <I>;", "<P>.c += <I>;", "<P>.z = <B>;",
		"<P>.l = <L>;", "<P>.f = <F>;", "<P>.v = <I>;", "<P>.next = <P>;", "<A>[<I> & 3] = <I>;", "objects[<I> & 1] = <O>;", "if (r == 10) shared = <P>;",
		"if (<B>) { <S> } else { <S> }", "if (r > 9) { <S> }", "synchronized (<P>) { <S> }", "<P>.add(<I>);", "try { <S> <S> } catch (Failure x) { j += x.code; }",
		"try { <S> } finally { i ^= j; }", "try { <S> } catch (NullPointerException | ClassCastException x) { note(x); }",
		"System.arraycopy(<A>, <I> & 1, <A>, <I> & 1, <I> & 3);",
	},
}

const objectMethod = `static void m%d(int r, int i, int j, Object o) {
	int k = 0; long l = r * 0x10000001L; float f = r / 4f; Point p = new Point(r), q = r %% 3 == 0 ? new Wide(j) : p; int[] a = {r, 1, 2, 3};
	try { %s } catch (RuntimeException x) { note(x); }
	System.out.println("m%[1]d " + i + " " + j + " " + k + " " + l + " " + f + " " + count + " " + %[3]s);
}
`

const objectClasses = `
interface Sized { int size(); }
static class Point {
	int i; byte b; char c; boolean z; long l; float f; volatile int v; Point next = this;
	Point(int i) { this.i = i; l = i * 7L; if (i % 5 != 0) next = shared; }
	public int size() { return i + 1; }
	boolean isSmall() { return i < 4 && b >= 0; }
	synchronized void add(int n) { i += 100 / n; }
	Point copy() { Point p = new Point(i); p.f = f; p.c = c; return p; }
	public String toString() { return i + "/" + b + "/" + (int) c + "/" + z + "/" + l + "/" + f + "/" + v + "/" + (next == null ? 0 : next.i); }
}
static class Wide extends Point implements Sized { Wide(int i) { super(i * 2); } public int size() { return risky(i); } }
static final class Deep extends Wide { Deep(int i, Point inner) { super(i); next = inner; } public int size() { return next.i; } }
static class Failure extends RuntimeException { final int code; Failure(int code) { super("" + code); this.code = code; } }
static int count; static Point shared; static String text; static int[] ints; static Point[] points; static Object[] objects;
static int bump() { shared.i++; ints[1]++; return ++count; }
static int risky(int n) { if ((n & 7) == 6) throw new Failure(n); return n + 2; }
static int apply(java.util.function.IntUnaryOperator f, int n) { return f.applyAsInt(n); }
static java.util.function.IntUnaryOperator adder(int n) { return x -> x + n; }
static int many(int a, long b, Point c, float d, int e, Object f, long g, float h, Point i, int j) {
	return a + (int) (b >> 3) + c.i + (int) d + e * 3 + (f == null ? 0 : 1) + (int) g + (int) h + i.b - j;
}
static void note(Exception x) { System.out.println(x.getClass().getName() + " " + x.getStackTrace()[0].getMethodName()); }
static void reset(int r) {
	count = r; shared = null; shared = new Point(5); text = r < 9 ? "abcdefg" : "ab€defgh"; ints = new int[] {4, -5, r, 7};
	points = new Point[] {shared, new Wide(r), new Deep(1, shared), r > 9 ? null : shared};
	objects = r > 10 ? new Point[2] : new Object[] {r, shared};
}
public static void main(String[] args) { for (int r = 0; r < 14; r++) round(r); }
`

func TestGeneratedObjects(t *testing.T) {
	const count = 250
	r := rand.New(rand.NewPCG(*seed, 1))
	var methods, calls strings.Builder
	for i := range count {
		shown := []string{"p.i + a[1]", "p + \" \" + q + a[0]", "shared + \" \" + q"}[i%3] // an object that is not shown may never be made
		fmt.Fprintf(&methods, objectMethod, i, expand(r, objectGrammar, "<S> <S> for (k = 0; k < 4; k++) { <S> <S> <S> } <S>", 3), shown)
		fmt.Fprintf(&calls, "reset(r); try { m%d(r, r * 37 - 200, r %% 4, r %% 2 == 0 ? r : shared); } catch (RuntimeException x) { note(x); }\n", i)
	}
	jdk := testjdk.Default(t)
	classes := jdk.Compile(t, map[string]string{
		"Generated.java": "class Generated {" + objectClasses + "static void round(int r) {" + calls.String() + "}" + methods.String() + "}",
	}, "-g", "-nowarn")
	compareModes(t, jdk, program{name: "Generated"}, classes, fmt.Sprintf("m%d ", count-1))
}
