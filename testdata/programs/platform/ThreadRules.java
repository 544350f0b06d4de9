// The VM's own threads and groups, and the depth of stacks.
// flags: -Xss16m
import java.util.*;
import java.util.concurrent.*;

public class ThreadRules {
    static int depth;
    static int descend(int n) { return n == 0 ? 0 : descend(n - 1) + 1; }
    static void fall() { depth++; fall(); }

    static int depthWith(long stack) throws InterruptedException {
        depth = 0;
        Thread thread = new Thread(null, () -> { try { fall(); } catch (StackOverflowError e) { /* measured */ } }, "deep", stack);
        thread.start();
        thread.join();
        return depth;
    }

    public static void main(String[] args) throws Throwable {
        Thread main = Thread.currentThread();
        p(main.getId(), main.getPriority(), main.getThreadGroup().getName(), main.getThreadGroup().getParent().getName(), Thread.activeCount());
        Map<String, Thread> all = new TreeMap<>();
        Thread.getAllStackTraces().keySet().forEach(thread -> all.put(thread.getName(), thread));
        for (String name : List.of("Reference Handler", "Finalizer")) {
            p(name, all.get(name).isDaemon(), all.get(name).getPriority(), all.get(name).getThreadGroup().getName());
        }
        t("main's stack", () -> descend(100_000));
        p("own stack", depthWith(256 << 10) > 1000, depthWith(64 << 20) > 500_000);
        Thread ended = new Thread(() -> {});
        p(ended.getStackTrace(), ended.isAlive());
        ended.start();
        ended.join();
        ended.interrupt();
        p(ended.getStackTrace(), ended.getThreadGroup(), ended.isInterrupted(), ended.getState());
        t("again", () -> { ended.start(); return "started"; });
        t("short sleep", () -> { Thread.sleep(0, 1); return "slept"; });
        new Thread(() -> {
            try { main.join(); } catch (InterruptedException e) { return; }
            p("after main", main.getState());
        }).start();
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
