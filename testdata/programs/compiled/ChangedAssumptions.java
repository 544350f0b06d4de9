import java.lang.invoke.*;
import java.util.concurrent.CountDownLatch;

/** Changes what compiled frames have assumed while they are running, in this thread and in another. */
public class ChangedAssumptions {
    static final int ROUNDS = 400_000;

    static class Base { int value() { return 1; } }
    static class Later extends Base { @Override int value() { return 1000; } }
    static class Shape { int sides() { return 3; } }
    static class Square extends Shape { @Override int sides() { return 4; } }
    static class Task { int run(int n) { return n; } }
    static class Failing extends Task { @Override int run(int n) { throw new IllegalStateException("at " + n); } }
    static final class Sum { long total; double half; }

    static Base base = new Base();
    static volatile Shape shape = new Shape();
    static Task task = new Task();

    @SuppressWarnings("unchecked")
    static <T> T make(String name) throws Exception {
        return (T) Class.forName("ChangedAssumptions$" + name).getDeclaredConstructor().newInstance();
    }

    static int step(int i) throws Exception {
        if (i == ROUNDS - 10) base = make("Later");
        return i & 1;
    }

    /** The frames beneath the one that loads the class hold a lock and an object that was never allocated. */
    static String beneath() throws Exception {
        Sum sum = new Sum();
        for (int i = 0; i < ROUNDS; i++) {
            synchronized (sum) {
                sum.total += step(i) + base.value();
                sum.half += 0.5;
            }
        }
        return sum.total + " " + sum.half + " " + Thread.holdsLock(sum);
    }

    static void inAnotherThread() throws Exception {
        CountDownLatch hot = new CountDownLatch(1);
        Thread spinner = new Thread(() -> {
            for (long n = 0; shape.sides() == 3; n++) if (n == 20L * ROUNDS) hot.countDown();
        });
        spinner.start();
        hot.await();
        shape = make("Square");
        spinner.join();
        System.out.println("the spinner saw a square");
    }

    static String throwing() throws Exception {
        long total = 0;
        for (int i = 0; ; i++) {
            try {
                if (i == ROUNDS) task = make("Failing");
                total += task.run(i);
            } catch (IllegalStateException e) {
                return total + " " + e.getMessage() + " " + e.getStackTrace()[1].getMethodName();
            }
        }
    }

    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 1));
    static final MethodHandle INVOKER = SITE.dynamicInvoker();

    static long retargeted() throws Throwable {
        long total = 0;
        for (int i = 0; i < 2 * ROUNDS; i++) {
            if (i % (ROUNDS / 2) == 0) SITE.setTarget(MethodHandles.constant(int.class, i));
            total += (int) INVOKER.invokeExact();
        }
        return total;
    }

    public static void main(String[] args) throws Throwable {
        System.out.println(beneath());
        inAnotherThread();
        System.out.println(throwing());
        System.out.println(retargeted());
    }
}
