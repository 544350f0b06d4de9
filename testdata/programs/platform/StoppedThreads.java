// Thread.stop reaches a thread that spins, sleeps, waits or has not started, and suspend holds one still.
// until: 19
import java.lang.management.ManagementFactory;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;

@SuppressWarnings({"removal", "deprecation"})
public class StoppedThreads {
    static volatile long turns;

    static Object spin() {
        while (true) turns++;
    }

    static Thread start(String label, Callable<?> body) throws InterruptedException {
        CountDownLatch started = new CountDownLatch(1);
        Thread thread = new Thread(() -> {
            try {
                started.countDown();
                body.call();
            } catch (Throwable e) {
                System.out.println(label + " " + e);
            }
        });
        thread.start();
        started.await();
        return thread;
    }

    static void stop(Thread thread, Thread.State when) throws InterruptedException {
        while (thread.getState() != when) Thread.yield();
        thread.stop();
        thread.join();
    }

    static void awaitTurns(long more) throws InterruptedException {
        for (long goal = turns + more; turns < goal; ) Thread.sleep(1);
    }

    public static void main(String[] args) throws Exception {
        Thread spinner = start("spinning", StoppedThreads::spin);
        for (int round = 0; round < 3; round++) {
            awaitTurns(200_000);
            spinner.suspend();
            long before = turns;
            Thread.sleep(20);
            var info = ManagementFactory.getThreadMXBean().getThreadInfo(spinner.getId());
            System.out.println(turns - before + " " + info.isSuspended() + " " + info.getThreadState());
            spinner.resume();
        }
        awaitTurns(200_000);
        stop(spinner, Thread.State.RUNNABLE);

        stop(start("sleeping", () -> { Thread.sleep(600_000); return null; }), Thread.State.TIMED_WAITING);
        Object monitor = new Object();
        stop(start("waiting", () -> { synchronized (monitor) { monitor.wait(); } return null; }), Thread.State.WAITING);
        synchronized (monitor) { System.out.println("the monitor is free"); }
        start("itself", () -> { Thread.currentThread().stop(); return null; }).join();

        Thread unstarted = new Thread(() -> System.out.println("ran"));
        unstarted.stop();
        unstarted.start();
        unstarted.join();
        System.out.println(unstarted.getState());
    }
}
