import java.util.concurrent.atomic.AtomicLong;

/** Counts the calls of instrumented methods, and prints the counts as the program ends. */
public class Counter {
    private static final AtomicLong entries = new AtomicLong(), exits = new AtomicLong();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.err.println("entries " + entries + " exits " + exits)));
    }

    public static void enter() {
        entries.incrementAndGet();
    }

    public static void exit() {
        exits.incrementAndGet();
    }
}
