import java.util.*;

public class Calls {
    public static int counter;
    public static final String CONSTANT = "fixed";
    public static Comparable<?> comparable;
    private static final ThreadLocal<String> LOCAL = new ThreadLocal<>();

    public String name;
    private long secret = 7;

    public Calls() { this("nobody"); }
    public Calls(String name) { this.name = name; }
    public String greet() { return "hello " + name; }

    public static class Loud extends Calls {
        @Override public String greet() { return "HELLO"; }
    }

    public static boolean z(boolean v) { return v; }
    public static byte b(byte v) { return v; }
    public static char c(char v) { return v; }
    public static short s(short v) { return v; }
    public static int i(int v) { return v; }
    public static long j(long v) { return v; }
    public static float f(float v) { return v; }
    public static double d(double v) { return v; }
    public static String text(String v) { return v; }
    public static Long boxed(Long v) { return v; }
    public static Object object(Object v) { return v; }
    public static byte[] bytes(byte[] v) { return v; }
    public static long[][] table(long[][] v) { return v; }
    public static String[] texts(String[] v) { return v; }
    public static Runnable runnable(Runnable v) { return v; }
    public static String typeOf(Object v) { return v.getClass().getTypeName(); }
    public static String halfPair() { return "\ud83d"; }
    public static Object[] cycle() { Object[] a = new Object[2]; a[0] = a[1] = a; return a; }
    public static long many(int a, long b, double c, byte d, short e, char f, float g, boolean h) {
        return a + b + (long) c + d + e + f + (long) g + (h ? 1 : 0);
    }

    public static String pick(int v) { return "int"; }
    public static String pick(long v) { return "long"; }
    public static String pick(double v) { return "double"; }
    public static String pick(char v) { return "char"; }
    public static String pick(String v) { return "String"; }
    public static String pick(CharSequence v) { return "CharSequence"; }
    public static String pick(Object v) { return "Object"; }
    public static String pick(int[] v) { return "int[]"; }
    public static String pick(Object[] v) { return "Object[]"; }
    public static String pick(Runnable v) { return "Runnable"; }
    public static String pick(java.util.concurrent.Callable<?> v) { return "Callable"; }
    public static String pick(String first, Object... rest) { return "varargs " + rest.length; }
    private static String pick(short v) { return "short"; }

    public static String cross(int a, long b) { return "int, long"; }
    public static String cross(long a, int b) { return "long, int"; }

    public static void setLocal(String v) { LOCAL.set(v); }
    public static String getLocal() { return LOCAL.get(); }
    public static synchronized int count() { return ++counter; }
    public static void print(String v) { System.out.print(v); System.out.flush(); }

    public static String digest(int seed) {
        Map<Integer, String> squares = new TreeMap<>();
        for (int i = seed; i < seed + 3; i++) squares.put(i, "" + i * i);
        return String.join(",", squares.values());
    }

    public static void fail() {
        try {
            Integer.parseInt("x");
        } catch (NumberFormatException e) {
            throw new IllegalStateException("outer", e);
        }
    }

    public static void failInCircles() throws Exception {
        Exception first = new Exception("first") {
            @Override public String getMessage() { return "overridden"; }
        };
        throw (Exception) first.initCause(new Exception("second", first));
    }

    public static class Broken {
        public static int value = 1 / counter();
        private static int counter() { return 0; }
    }
}
