import java.lang.invoke.*;
import java.nio.*;
import java.util.*;
import java.util.concurrent.atomic.*;

/** The methods and operations that the compiler builds itself, at the edges of their ranges. */
public class KnownMethods {
    static final long[] LONGS = {0, 1, -1, 2, 7, -7, 127, 128, -128, -129, 65535, Integer.MAX_VALUE, Integer.MIN_VALUE, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE, 0x123456789abcdefL};
    static final double[] DOUBLES = {0, -0.0, 0.5, -0.5, 1.5, 2.5, -2.5, 1e10, -1e10, 1e19, -1e19, 2147483647.5, Double.MIN_VALUE, Double.NaN, 1 / 0.0, -1 / 0.0};
    static long sum;

    static void note(long x) { sum = sum * 31 + x; }
    static void note(boolean x) { note(x ? 1 : 2); }
    static void real(double x) { note(Double.doubleToLongBits(x)); }

    static void integers(int x, int y) {
        note(x / 2 + x / 3 * 5 + x / 7 + x / 641 + x / 1024 + x / Integer.MAX_VALUE + x / -1 + x / -8);
        note(x % 2 + x % 3 * 5 + x % 10 + x % 4096 + x % -1 + (x & 1023) % 8 + (x >>> 1) / 6);
        if (y != 0) note(x / y * 3 + x % y);
        note(Integer.rotateLeft(x, y) + Integer.rotateRight(x, 5) + (x << y) + (x >> y) + (x >>> y) + (x << 7 | x >>> 25));
        note(Integer.bitCount(x) + Integer.numberOfLeadingZeros(x) * 40 + Integer.numberOfTrailingZeros(x) * 1600 + Integer.reverseBytes(x));
        note(Math.min(x, y) * 3 + Math.max(x, y) + Math.abs(x) + Integer.compare(x, y) + (byte) x + (short) y + (char) x);
        note(Integer.valueOf(x) == Integer.valueOf(x & 127));
    }

    static void longs(long x, long y) {
        note(x / 2 + x / 3 * 5 + x / 7 + x / 1000000007 + x / (1L << 40) + x / Long.MAX_VALUE + x / -1);
        note(x % 2 + x % 10 + x % 10_000_000_000L + x % (1L << 33));
        if (y != 0) note(x / y * 3 + x % y);
        note(Long.rotateLeft(x, (int) y) + Long.rotateRight(x, 45) + (x << y) + (x >> y) + (x >>> y));
        note(Long.bitCount(x) + Long.numberOfLeadingZeros(x) * 70 + Long.numberOfTrailingZeros(x) * 4900 + Long.reverseBytes(x));
        note(Math.min(x, y) * 3 + Math.max(x, y) + Math.abs(x) + Long.compare(x, y) + Math.multiplyHigh(x, y));
        note(Long.valueOf(x) == Long.valueOf(x & 127));
        real((float) x + (double) y);
    }

    static void reals(double x, double y) {
        float f = (float) x, g = (float) y;
        note((int) x + (long) x * 3 + (int) f * 5 + (long) f * 7);
        for (double d : new double[] {Math.floor(x), Math.ceil(x), Math.rint(x), Math.abs(x), -x, Math.sqrt(x), x % y, Math.fma(x, y, 0.1), Math.pow(x, 2)}) real(d);
        for (float d : new float[] {Math.abs(f), -f, f % g, f / g, Math.fma(f, g, 0.1f), Math.min(f, g)}) real(d);
        note(x < y); note(x <= y); note(x == y); note(x != y); note(!(x > y)); note(f < g); note(f >= g); note(f == g); note(!(f <= g));
    }

    static void copies(int from, int to, int n) {
        byte[] bytes = new byte[150];
        long[] longs = new long[80];
        String[] names = new String[80];
        for (int i = 0; i < 80; i++) { bytes[i] = (byte) (i * 7); longs[i] = i * 11L; names[i] = i % 3 == 0 ? "a" : "b"; }
        byte[] before = bytes.clone();
        Object[] objects = Arrays.copyOf(new Object[] {"x", n}, 80);
        for (Object[] pair : new Object[][] {{bytes, bytes}, {longs, longs}, {names, names}, {names, objects}, {objects, names}, {bytes, longs}}) {
            try {
                System.arraycopy(pair[0], from, pair[1], to, n);
            } catch (RuntimeException e) {
                note(e.getClass().getName().hashCode());
            }
        }
        note(Arrays.hashCode(bytes) + Arrays.hashCode(longs) + Arrays.hashCode(names) + Arrays.hashCode(objects) + Arrays.mismatch(before, bytes));
        note(new String(before, 0, 0, Math.abs(n)).equals(new String(bytes, 0, 0, Math.abs(n))));
    }

    interface Marked {}
    static class A implements Marked {} static class B extends A {} static class C extends B {} static class D extends C {} static class E extends D {}
    static class F extends E {} static class G extends F {} static class H extends G {} static class I extends H implements Runnable { public void run() {} }

    static final Object[] SAMPLES = {null, "", new A(), new H(), new I(), new int[0], new int[0][], new I[0], new Marked[0][], new Runnable[0], new Object[0]};
    static final Class<?>[] TYPES = {Object.class, H.class, I.class, Marked.class, Marked[].class, Object[].class, Object[][].class, Cloneable[].class, int.class, int[].class};

    static void types(Object o) {
        note(o instanceof H); note(o instanceof Marked); note(o instanceof Runnable); note(o instanceof Marked[]); note(o instanceof Object[][]);
        note(o instanceof Cloneable); note(o instanceof java.io.Serializable[]); note(o instanceof int[]);
        for (Class<?> c : TYPES) { note(c.isInstance(o)); note(c.isArray()); note(c.isPrimitive()); }
    }

    static final VarHandle SHORTS = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
    static final ByteBuffer DIRECT = ByteBuffer.allocateDirect(64);
    static final AtomicLong COUNTER = new AtomicLong();
    static final AtomicReference<Object> LATEST = new AtomicReference<>();

    static void memory(long x, int at) {
        byte[] bytes = new byte[40];
        SHORTS.set(bytes, at, (short) x);
        DIRECT.putLong(at, x).putFloat(at + 9, x).put(at + 20, (byte) x);
        note((short) SHORTS.get(bytes, at + 1) + DIRECT.getInt(at + 1) + DIRECT.getChar(at + 9) + DIRECT.get(at + 20));
        note(COUNTER.getAndAdd(x) + COUNTER.compareAndExchange(x, at));
        note(LATEST.compareAndSet(SAMPLES[at % 3], SAMPLES[at % 2]));
    }

    static void report(String what) { System.out.println(what + " " + sum); }

    public static void main(String[] args) {
        for (int round = 0; round < 12; round++) {
            for (long x : LONGS) for (long y : LONGS) { integers((int) x, (int) y); longs(x, y); memory(x, (int) (y & 15)); }
            report("integers");
            for (double x : DOUBLES) for (double y : DOUBLES) reals(x, y);
            report("reals");
            for (int n = -1; n < 80; n++) { copies(0, round % 5, n); copies(round % 7, 0, n); }
            report("copies");
            for (int n = 0; n < 20; n++) for (Object o : SAMPLES) types(o);
            report("types");
        }
    }
}
