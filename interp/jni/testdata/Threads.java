import java.io.*;
import java.util.*;
import java.util.concurrent.atomic.AtomicInteger;

/** Drives threads.c. */
public class Threads {
    static native int count();
    static native int destructors();
    static native int detach();
    static native void block(byte[] started);
    static native void onThreadOfC(Runnable task, ThreadGroup group, boolean daemon);
    static native void onManyThreadsOfC(Runnable task);
    static native void call(Runnable task);
    static native void pipe(FileDescriptor in, FileDescriptor out);
    static native int recurse(int left);

    static int descend(int left) {
        if (left > 0) return recurse(left);
        System.gc();
        return 0;
    }

    static Thread last;
    static int total;

    public static void main(String[] args) throws Exception {
        System.loadLibrary("threads");

        // Each thread keeps its own thread of the system, wherever it blocks, and that ends with it.
        AtomicInteger wrong = new AtomicInteger();
        for (int round = 0; round < 3; round++) {
            List<Thread> threads = new ArrayList<>();
            for (int n = 0; n < 6; n++) {
                threads.add(new Thread(() -> {
                    for (int i = 1; i <= 30; i++) {
                        if (count() != i) wrong.incrementAndGet();
                        java.util.concurrent.locks.LockSupport.parkNanos(50_000);
                    }
                }, "counter"));
            }
            threads.forEach(Thread::start);
            for (Thread t : threads) t.join();
        }
        for (int i = 0; i < 2000 && destructors() < 18; i++) Thread.sleep(10);
        System.out.println(wrong + " wrong, " + destructors() + " destructors, detach " + detach());

        Runnable task = () -> {
            last = Thread.currentThread();
            System.out.println(last.getName() + " in " + last.getThreadGroup().getName() + " " + last.isDaemon() + " " + count() + " " + detach()
                + " " + (last.getContextClassLoader() != null));
        };
        ThreadGroup group = new ThreadGroup("pool");
        for (int i = 0; i < 3; i++) {
            onThreadOfC(task, i == 0 ? null : group, i == 2);
            synchronized (task) {
                System.out.println(last.getState());
            }
        }
        onManyThreadsOfC(() -> total++);
        System.out.println(total);

        FileDescriptor in = new FileDescriptor(), out = new FileDescriptor();
        pipe(in, out);
        try (var to = new FileOutputStream(out)) {
            to.write("through a pipe of C's".getBytes());
        }
        System.out.println(new BufferedReader(new FileReader(in)).readLine());

        // A thread that is stuck in C holds up nothing.
        byte[] started = new byte[1];
        Thread stuck = new Thread(() -> block(started));
        stuck.start();
        while (started[0] == 0) Thread.sleep(1);
        System.gc();
        System.out.println(stuck.getState() + " " + Thread.getAllStackTraces().get(stuck)[0]);
        call(() -> System.exit(3));
    }
}
