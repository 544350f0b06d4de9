// flags: -XX:-OmitStackTraceInFastThrow
import java.util.*;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/** What a program sees of its stack is the same after its methods have been compiled and inlined. */
public class HotTraces {
    static final class Link { Link next; int[] data = new int[2]; Object payload = "text"; }

    static int inner(Link link, int n) { return link.next.data[n % 3] / n + ((String) link.payload).length(); }
    static int middle(Link link, int n) { return inner(link, n) + 1; }
    static synchronized int outer(Link link, int n) { return middle(link, n) * 2; }

    static String walk() {
        return StackWalker.getInstance().walk(s -> s.limit(3).map(f -> f.getMethodName() + ":" + f.getLineNumber()).collect(Collectors.joining(" ")));
    }

    static String walker(int n) { return n % 5000 == 0 ? walk() : ""; }

    static int depth;

    static long recurse(long a, double b, Object c) { depth++; return recurse(a + 1, b * 2, c) + c.hashCode(); }

    static void collect(Map<String, Integer> seen, int rounds, IntFunction<String> work) {
        for (int n = 0; n < rounds; n++) {
            String outcome;
            try {
                outcome = work.apply(n);
            } catch (RuntimeException e) {
                outcome = e.getClass().getName() + " " + (e instanceof ClassCastException ? "" : e.getMessage()) + Arrays.asList(e.getStackTrace()).subList(0, 3);
            }
            seen.merge(outcome, 1, Integer::sum);
        }
    }

    public static void main(String[] args) {
        Link whole = new Link(), broken = new Link(), odd = new Link();
        whole.next = odd.next = whole;
        odd.payload = 1;
        Map<String, Integer> seen = new TreeMap<>();
        collect(seen, 10_000, n -> "" + outer(whole, 1));
        collect(seen, 5_000, n -> "" + outer(n % 7 == 0 ? broken : n % 11 == 0 ? odd : whole, n % 5));
        collect(seen, 20_001, HotTraces::walker);
        seen.forEach((outcome, count) -> System.out.println(count + " " + outcome));
        System.out.println(Thread.holdsLock(HotTraces.class));
        for (int i = 0; i < 4; i++) {
            try {
                recurse(depth = 0, 1, whole);
            } catch (StackOverflowError e) {
                System.out.println(e.getStackTrace()[5] + " " + (depth > 2000));
            }
        }
    }
}
