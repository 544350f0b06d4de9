import java.lang.invoke.*;
import java.util.function.IntBinaryOperator;

public class Watched {
    static int runs;

    static int add(int a, int b) {
        runs++;
        return a + b;
    }

    static int divide(int a, int b) { return a / b; }

    static int steps(int n) {
        int total = 0;
        for (int i = 0; i < n; i++) {
            try {
                total += divide(6, i);
            } catch (ArithmeticException e) {
                total = add(total, 100);
            }
        }
        return total;
    }

    static String mixed(long j, double d, String s, byte b, char c, boolean z) { return j + " " + d + " " + s + " " + b + " " + c + " " + z; }

    static int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }

    static synchronized int locked(int n) { return 1 / n; }

    static boolean holdsLock() { return Thread.holdsLock(Watched.class); }

    static boolean keepsInterrupt() {
        Thread.currentThread().interrupt();
        add(0, 0);
        return Thread.interrupted();
    }

    static String trace() { return java.util.Arrays.toString(new Throwable().getStackTrace()); }

    static void nothing() {}

    private int size = 1;

    int size() { return size; }

    static int shortcuts(Watched w) {
        nothing();
        new Base();
        return w.size() + Math.floorMod(7, 4) + Math.max(0, 0);
    }

    static int everyWay() throws Throwable {
        IntBinaryOperator reference = Watched::add;
        MethodHandle handle = MethodHandles.lookup().findStatic(Watched.class, "add", MethodType.methodType(int.class, int.class, int.class));
        return add(1, 0) + reference.applyAsInt(1, 0) + (int) handle.invokeExact(1, 0)
            + (int) Watched.class.getDeclaredMethod("add", int.class, int.class).invoke(null, 1, 0);
    }

    static class Base implements Comparable<Base> {
        String name() { return "base"; }

        @Override public int compareTo(Base other) { return 0; }
    }

    static class Late extends Base {
        static int ready = add(1, 1);

        @Override String name() { return "late"; }
    }

    static String late() { return new Late().name(); }
}
