// What the collector frees when memory is short, with no call of System.gc, and finalizers.
// The serial collector gives the same answers on a busy machine.
// flags: -Xmx48m -XX:+UseSerialGC
import java.lang.ref.*;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;

public class MemoryPressure {
    static final AtomicInteger finalized = new AtomicInteger();
    static volatile Object revived, sink;

    static class Mortal {
        final byte[] load;
        Mortal(int size) { load = new byte[size]; }
        @Override protected void finalize() { finalized.incrementAndGet(); }
    }
    static class Knot extends Mortal {
        final Object self = this;
        Knot() { super(1 << 20); }
    }
    static class Phoenix {
        @Override protected void finalize() { revived = this; throw new IllegalStateException("ignored"); }
    }
    record Link(Link next) {}

    public static void main(String[] args) throws Throwable {
        List<SoftReference<byte[]>> cache = new ArrayList<>();
        ReferenceQueue<byte[]> evicted = new ReferenceQueue<>();
        for (int i = 0; i < 200; i++) cache.add(new SoftReference<>(new byte[1 << 20], evicted));
        p("soft", cache.get(0).get() == null, evicted.remove(10_000) != null);
        cache.clear();

        WeakReference<Object> weak = new WeakReference<>(new Object());
        for (int i = 0; i < 20_000 && !weak.refersTo(null); i++) sink = new byte[100_000];
        p("weak", weak.get());

        t("direct garbage", () -> { for (int i = 0; i < 40; i++) ByteBuffer.allocateDirect(8 << 20).put(0, (byte) 1); return "freed"; });
        t("direct limit", () -> {
            List<ByteBuffer> kept = new ArrayList<>();
            try { while (kept.size() < 100) kept.add(ByteBuffer.allocateDirect(8 << 20)); } catch (OutOfMemoryError e) { return e.getMessage().startsWith("Cannot reserve"); }
            return "no limit";
        });

        for (int i = 0; i < 10; i++) new Mortal(1);
        new Phoenix();
        for (int i = 0; i < 200 && (finalized.get() < 10 || revived == null); i++) { System.gc(); System.runFinalization(); }
        p("finalized", finalized, revived != null);
        t("finalizable garbage", () -> { for (int i = 0; i < 200; i++) { new Mortal(1 << 20); System.runFinalization(); } return "freed"; });
        Mortal survivor = new Mortal(1) { @Override protected void finalize() { revived = null; } };
        t("finalizable cycles", () -> { for (int i = 0; i < 200; i++) { new Knot(); System.runFinalization(); } return "freed"; });
        p("survivor", survivor.load.length, revived != null);
        survivor = null;
        for (int i = 0; i < 200 && revived != null; i++) { System.gc(); System.runFinalization(); }
        p("survivor finalized", revived == null);

        t("small objects", () -> { Link chain = null; for (long i = 0; i < 100_000_000; i++) chain = new Link(chain); return "no limit"; });
        t("text", () -> { StringBuilder text = new StringBuilder("x"); for (int i = 0; i < 28; i++) text.append(text); return "no limit"; });
        t("joined", () -> { String text = "x"; for (int i = 0; i < 28; i++) text += text; return "no limit"; });
        t("another thread", () -> CompletableFuture.supplyAsync(() -> new long[10 << 20], task -> new Thread(task).start()).get());
        t("recovered", () -> new byte[16 << 20].length);
    }

    /** Prints the result, or the throwable with its message. */
    static void t(String label, Callable<?> body) {
        try { p(label, body.call()); } catch (Throwable e) { p(label, e); }
    }

    static void p(Object... values) {
        String line = Arrays.deepToString(values);
        System.out.println(line.substring(1, line.length() - 1));
    }
}
