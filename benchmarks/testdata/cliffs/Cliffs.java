import java.util.*;

/**
 * Times idioms that a VM may run far slower than the code around them.
 *
 * <pre>java [-Dseconds=1] Cliffs [IDIOM...]</pre>
 *
 * A line has the idiom, its nanoseconds per operation, and an answer that every VM must agree on.
 */
public class Cliffs {
    /** Does n operations. The result depends on n alone. */
    interface Idiom {
        long run(int n) throws Throwable;
    }

    static final long BATCH_NANOS = 4_000_000;
    static volatile long sink;

    /** The time of the fastest batch, by which the compiler has had most of the seconds. */
    static double nanosPerOperation(Idiom idiom, double seconds) throws Throwable {
        double best = Double.MAX_VALUE;
        long end = System.nanoTime() + (long) (seconds * 1e9);
        for (int n = 1; System.nanoTime() < end || best == Double.MAX_VALUE; ) {
            long start = System.nanoTime();
            sink = idiom.run(n);
            long elapsed = System.nanoTime() - start;
            if (elapsed > BATCH_NANOS / 8 || n == 1 << 30) best = Math.min(best, (double) elapsed / n);
            if (elapsed < BATCH_NANOS / 2 && n < 1 << 30) n *= 2;
        }
        return best;
    }

    public static void main(String[] args) throws Throwable {
        Map<String, Idiom> idioms = new LinkedHashMap<>();
        Language.addTo(idioms);
        Access.addTo(idioms);
        Library.addTo(idioms);
        Bulk.addTo(idioms);
        List<String> names = args.length > 0 ? List.of(args) : List.copyOf(idioms.keySet());
        if (!idioms.keySet().containsAll(names)) {
            System.err.println("The idioms are: " + String.join(" ", idioms.keySet()));
            System.exit(2);
        }
        double seconds = Double.parseDouble(System.getProperty("seconds", "1"));
        for (String name : names) {
            Idiom idiom = idioms.get(name);
            double nanos = nanosPerOperation(idiom, seconds);
            System.out.printf(Locale.ROOT, "%-18s %12.2f ns/op  %x%n", name, nanos, idiom.run(20));
        }
    }

    /** Makes each operation depend on the one before, so that no compiler can fold or vectorize a loop. */
    static long mix(long sum, long value) {
        return sum * 31 + value;
    }
}
