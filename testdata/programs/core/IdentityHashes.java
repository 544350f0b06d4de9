import java.util.*;
import java.util.function.Supplier;

/** Identity hashes stay as they are under locking, and do not come back with a dead object's memory. */
public class IdentityHashes {
    static class Full implements Cloneable { int a; long b; }
    static class Roomy implements Cloneable {
        Object a;
        Roomy copy() throws Exception { return (Roomy) clone(); }
    }
    static class FillsTheEnd extends Roomy { int b = -1, c = -1; }
    static class Bytes { byte a = -1, b = -1, c = -1, d = -1, e = -1; }

    static void nest(Object o, int depth, int hash) throws Exception {
        synchronized (o) {
            if (depth > 0) nest(o, depth - 1, hash); else o.wait(1);
            if (o.hashCode() != hash || !Thread.holdsLock(o)) throw new AssertionError(depth);
        }
    }

    public static void main(String[] args) throws Exception {
        List<Supplier<Object>> kinds = List.of(Object::new, Full::new, Roomy::new, FillsTheEnd::new, Bytes::new, () -> new int[2], () -> new Object[0]);
        for (var kind : kinds) {
            int[] hashes = new int[1000];
            for (int i = 0; i < hashes.length; i++) {
                hashes[i] = kind.get().hashCode();
                if (i % 200 == 0) System.gc();
            }
            Object before = kind.get(), during = kind.get();
            nest(before, 9, before.hashCode());
            int hash;
            synchronized (during) { hash = during.hashCode(); }
            System.out.println((Arrays.stream(hashes).distinct().count() > 995) + " " + Arrays.stream(hashes).allMatch(h -> h >= 0)
                + " " + (hash == during.hashCode()) + " " + Thread.holdsLock(before) + " " + Thread.holdsLock(during));
        }
        int[] counter = new int[1];
        System.identityHashCode(counter);
        Runnable count = () -> {
            for (int i = 0; i < 50_000; i++) synchronized (counter) { synchronized (counter) { counter[0]++; } }
        };
        var other = new Thread(count);
        other.start();
        count.run();
        other.join();
        System.out.println(counter[0]);

        var ends = new FillsTheEnd();
        var bytes = new Bytes();
        System.out.println((ends.hashCode() != ends.copy().hashCode()) + " " + (bytes.hashCode() == bytes.hashCode()) + " " + ends.b + ends.c + bytes.d + bytes.e);
    }
}
