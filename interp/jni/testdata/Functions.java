import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Drives functions.c. With the argument "collecting", collections run back to back meanwhile. */
public class Functions {
    static native void calls(Class<?> base, Object o, Object tag);
    static native void fields(Object o);
    static native void arrays();
    static native String strings(String s);
    static native void classes(ClassLoader loader, byte[] file);
    static native void keep();
    static native boolean isLost();
    static native Object references();
    static native int exceptions(Throwable given, Runnable failing);
    static synchronized native void monitors(Object o);
    static native ByteBuffer buffers(ByteBuffer direct, ByteBuffer onHeap);
    native void many(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o,
        float f2, double d2, float f3, double d3, float f4, double d4, float f5, double d5, int i2, long j2);
    static native boolean asBoolean(long v);
    static native byte asByte(long v);
    static native char asChar(long v);
    static native short asShort(long v);
    static native int asInt(long v);
    static native float asFloat(long v);
    static native double asDouble(long v);
    static native int over(int v);
    static native int over(String[][] a, long v);
    static native int over();
    static native void rebind(Class<?> c, int step);
    static native int recurse(int depth);
    static native void fatal();
    static native void absent(int[] a);

    static class Lazy {
        static { System.out.println("initialized"); }
        static native int café_au_lait();
    }

    static class Broken {
        static int value = Integer.parseInt("x");
    }

    static class Registered {
        static native int bound();
    }

    static int limit;

    static int descend(int depth) { return depth == limit ? depth : recurse(depth); }

    static String text(Object o) {
        if (o instanceof Module m) return "module " + m.getName();
        if (o instanceof ClassFormatError) return "ClassFormatError";
        if (o instanceof Throwable t) return t + (t.getCause() == null ? "" : " from " + t.getCause());
        StringBuilder ascii = new StringBuilder();
        Arrays.deepToString(new Object[] {o}).chars().forEach(c -> ascii.append(c < 32 || c > 126 ? "\\u" + Integer.toHexString(c) : "" + (char) c));
        return ascii.toString();
    }

    static void attempt(Runnable r) {
        try {
            r.run();
        } catch (Throwable t) {
            System.out.println("threw " + text(t));
        }
    }

    public static void main(String[] args) throws Exception {
        if (args[0].equals("collecting")) {
            Thread collector = new Thread(() -> { while (true) System.gc(); });
            collector.setDaemon(true);
            collector.start();
        }
        attempt(Functions::arrays);
        System.loadLibrary("functions");
        if (args[0].equals("fatal")) fatal();

        calls(Callee.Base.class, new Callee.Derived(), "tag");
        Object o = new Callee.Derived();
        fields(o);
        System.out.println(o);
        arrays();
        for (String s : new String[] {"", "plain", "aé\0z", "€𝄞\ud800"}) System.out.println(strings(s).equals(s));
        classes(new ClassLoader(null) {}, Functions.class.getResourceAsStream("Functions$Lazy.class").readAllBytes());
        keep();
        for (int i = 0; i < 100 && !isLost(); i++) System.gc();
        System.out.println(references());
        attempt(() -> exceptions(new Error("given"), () -> { throw new ArithmeticException("failing"); }));
        monitors(o);
        ByteBuffer direct = ByteBuffer.allocateDirect(9);
        System.out.println(StandardCharsets.US_ASCII.decode(buffers(direct.position(2).slice(), ByteBuffer.allocate(3))) + " " + direct.get(3));

        new Functions().many(true, (byte) -2, '\ufffd', (short) -4, -5, 6L << 40, 7.5f, 8.25, "nine", 10.5f, 11, 12.5f, 13, 14.5f, 15, 16.5f, 17, -18, 19);
        for (long v : new long[] {0x7777_7777_8888_8882L, 0x100}) {
            System.out.println(asBoolean(v) + " " + asByte(v) + " " + (int) asChar(v) + " " + asShort(v) + " " + (long) asInt(v) + " " + (long) asFloat(v) + " " + (long) asDouble(v));
        }
        System.out.println(over(0) + " " + over(null, 0) + " " + over() + " " + Lazy.café_au_lait());
        for (int step = 0; step < 4; step++) {
            System.out.println(Registered.bound());
            rebind(Registered.class, step);
        }
        attempt(Registered::bound);
        attempt(() -> absent(null));
        limit = 200;
        System.out.println(descend(0));
        limit = -1;
        attempt(() -> descend(0));

        long sum = 0;
        for (int i = 0; i < 200_000; i++) sum += asShort(i); // hot enough to be compiled
        System.out.println(sum);
    }
}
