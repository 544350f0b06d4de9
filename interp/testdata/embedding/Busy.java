import java.util.*;
import java.util.concurrent.*;

/** Starts threads in the ways that libraries do, and works until it is asked to stop. */
public class Busy {
    static volatile boolean asked, sawInterrupt, cleanedUp;
    static Timer timer; // whose thread would end if it were collected

    static String work(Runnable ready, boolean fail) {
        for (ready.run(); !asked; ) sawInterrupt |= Thread.currentThread().isInterrupted();
        asked = false;
        if (fail) throw new CancellationException("as asked");
        return "stopped";
    }

    static List<Thread> startThreads() throws Exception {
        BlockingQueue<Thread> started = new LinkedBlockingQueue<>();
        Runnable ready = () -> started.add(Thread.currentThread());
        new Thread(() -> {
            try {
                ready.run();
                Thread.sleep(Long.MAX_VALUE);
            } catch (InterruptedException e) {
                cleanedUp = true;
            }
        }).start();
        Thread stubborn = new Thread(() -> Stuck.swallowInFinally(ready));
        stubborn.setContextClassLoader(null);
        stubborn.start();
        Executors.newFixedThreadPool(1).execute(ready);
        Executors.newScheduledThreadPool(1).schedule(ready, 1, TimeUnit.MILLISECONDS);
        timer = new Timer();
        timer.schedule(new TimerTask() { public void run() { ready.run(); } }, 1);
        List<Thread> threads = new ArrayList<>();
        while (threads.size() < 5) threads.add(started.take());
        return threads;
    }

    static long alive(List<Thread> threads) { return threads.stream().filter(Thread::isAlive).count(); }

    static String threadNames() { return Thread.getAllStackTraces().keySet().toString(); }

    static Thread useCommonPool() throws Exception {
        CompletableFuture<Thread> worker = new CompletableFuture<>();
        ForkJoinPool.commonPool().execute(() -> worker.complete(Thread.currentThread()));
        return worker.get();
    }
}
