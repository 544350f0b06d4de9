import java.util.concurrent.*;
import java.util.concurrent.locks.*;

/** Each method tells Go when it is about to get stuck. */
public class Stuck {
    static final Object MONITOR = new Object();
    static final ReentrantLock LOCK = new ReentrantLock();
    static final Condition CONDITION = LOCK.newCondition();
    static volatile boolean hang;

    static Runnable starting;

    public static void main(String[] args) { swallow(starting); }

    static void spin(Runnable ready) { ready.run(); while (true) {} }
    static void sleep(Runnable ready) throws Exception { ready.run(); Thread.sleep(Long.MAX_VALUE); }
    static void await(Runnable ready) throws Exception { synchronized (MONITOR) { ready.run(); MONITOR.wait(); } }
    static void park(Runnable ready) { ready.run(); while (true) LockSupport.park(); }
    static void take(Runnable ready) throws Exception { ready.run(); new LinkedBlockingQueue<>().take(); }
    static void join(Runnable ready) { ready.run(); new CompletableFuture<>().join(); }
    static void read(Runnable ready) throws Exception { ready.run(); System.in.read(); }
    static void spinInLibrary(Runnable ready) { ready.run(); java.util.stream.LongStream.range(0, Long.MAX_VALUE).sum(); }

    static void spinLocked(Runnable ready) {
        synchronized (MONITOR) {
            LOCK.lock();
            try {
                spin(ready);
            } finally {
                if (LOCK.isHeldByCurrentThread()) LOCK.unlock();
            }
        }
    }

    static void churnLocks() {
        while (true) {
            LOCK.lock();
            try {
                synchronized (MONITOR) { hang = false; }
            } finally {
                release();
            }
        }
    }

    static void release() { LOCK.unlock(); }

    /** Shifts the poll at which churnLocks is stopped. */
    static void churnLocksAfter(int polls, Runnable ready) {
        for (ready.run(); !Thread.currentThread().isInterrupted(); ) {}
        for (int i = 0; i < polls; i++) hang = false;
        churnLocks();
    }

    static void swallow(Runnable ready) {
        synchronized (MONITOR) {
            for (ready.run(); ; ) {
                try {
                    Thread.sleep(Long.MAX_VALUE);
                } catch (Throwable ignored) {
                }
            }
        }
    }

    @SuppressWarnings("finally")
    static void swallowInFinally(Runnable ready) {
        synchronized (MONITOR) {
            for (ready.run(); ; ) {
                try {
                    while (true) {}
                } finally {
                    continue;
                }
            }
        }
    }

    static void awaitUninterruptibly(Runnable ready) {
        LOCK.lock();
        try {
            ready.run();
            CONDITION.awaitUninterruptibly();
        } finally {
            LOCK.unlock();
        }
    }

    static void lock(Runnable ready) { ready.run(); LOCK.lock(); LOCK.unlock(); }
    static void enter(Runnable ready) { ready.run(); synchronized (MONITOR) { hang = false; } }
    static void inMonitor(Runnable body) { synchronized (MONITOR) { body.run(); } }

    /** Passes both locks to a thread that has to queue for them. */
    static boolean locksWork() throws Exception {
        Thread waiter = new Thread(() -> lock(() -> enter(() -> {})));
        waiter.setDaemon(true);
        if (!LOCK.tryLock()) return false;
        CONDITION.signalAll();
        waiter.start();
        for (int i = 0; i < 10_000 && waiter.getState() != Thread.State.WAITING; i++) Thread.sleep(1);
        LOCK.unlock();
        waiter.join(10_000);
        return !waiter.isAlive();
    }

    static Runnable initializing;

    static class Slow {
        static int runs;

        static {
            runs++;
            if (hang) spin(initializing);
        }
    }
}
