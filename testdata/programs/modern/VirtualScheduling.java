// java: 21
// flags: -Xmx64m -Djdk.virtualThreadScheduler.parallelism=1
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.LockSupport;

/** Virtual threads take turns on one carrier, and are small while they are parked. */
public class VirtualScheduling {
    static volatile boolean done;

    static void all(int count, Callable<?> task) throws Exception {
        try (var executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (var result : executor.invokeAll(Collections.nCopies(count, (Callable<Object>) task::call))) result.get();
        }
    }

    static long parkBeneath(int depth, long kept) throws Exception {
        if (depth == 0) Thread.sleep(2);
        var boxed = new long[] {kept * 31 + depth};
        return depth == 0 ? kept : parkBeneath(depth - 1, boxed[0]) ^ boxed[0];
    }

    static class Slow {
        static int value;
        static {
            LockSupport.parkNanos(20_000_000);
            value = 7;
        }
    }

    public static void main(String[] args) throws Exception {
        AtomicInteger running = new AtomicInteger(), most = new AtomicInteger();
        all(20, () -> {
            for (int i = 0; i < 3; i++) {
                most.accumulateAndGet(running.incrementAndGet(), Math::max);
                for (long end = System.nanoTime() + 1_000_000; System.nanoTime() < end; ) Thread.onSpinWait();
                running.decrementAndGet();
                if (i == 0) Thread.yield(); else Thread.sleep(1);
            }
            return null;
        });
        System.out.println("at once: " + most);

        for (Callable<?> giveWay : List.<Callable<?>>of(
            () -> { Thread.yield(); return null; }, () -> { Thread.sleep(0); return null; }, () -> { LockSupport.parkNanos(1); return null; })) {
            done = false;
            all(1, () -> {
                Thread.startVirtualThread(() -> done = true);
                while (!done) giveWay.call();
                return null;
            });
        }

        var sums = new ConcurrentSkipListSet<Long>();
        all(400, () -> {
            for (int depth = 0; depth < 40; depth += 3) sums.add(parkBeneath(depth, 1) + Slow.value);
            return null;
        });
        System.out.println("frames kept: " + sums.hashCode());

        var turns = new SynchronousQueue<Integer>();
        var sides = new AtomicInteger();
        all(2, () -> {
            boolean gives = sides.getAndIncrement() == 0;
            for (int i = 0; i < 2000; i++) {
                if (gives) turns.put(i); else if (turns.take() != i) throw new AssertionError(i);
            }
            return null;
        });

        CountDownLatch go = new CountDownLatch(1), parked = new CountDownLatch(20_000);
        var interrupted = new AtomicInteger();
        var threads = new ArrayList<Thread>();
        for (int i = 0; i < 20_000; i++) threads.add(Thread.startVirtualThread(() -> {
            try {
                parked.countDown();
                go.await();
            } catch (InterruptedException e) {
                interrupted.incrementAndGet();
            }
        }));
        parked.await();
        System.gc();
        long each = (Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory()) / threads.size();
        Thread first = threads.getFirst();
        System.out.println(first.getState() + " small: " + (each < 3000) + " "
            + Arrays.stream(first.getStackTrace()).anyMatch(frame -> frame.getMethodName().equals("await")));
        for (Thread thread : threads.subList(0, 100)) {
            thread.interrupt();
            thread.join();
        }
        go.countDown();
        for (Thread thread : threads) thread.join();
        System.out.println("interrupted: " + interrupted);
    }
}
