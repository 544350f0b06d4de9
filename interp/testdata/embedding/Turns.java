import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.IntSupplier;

/** Threads that Java orders in each of its ways, and one that meets code which another has compiled. */
public class Turns {
    static final int ROUNDS = 500;
    static final AtomicInteger taken = new AtomicInteger();
    static volatile byte turn;
    volatile Integer holder = 0;

    // These are plain, so that they order nothing.
    static Throwable handed;
    static int received, next, chosen, polls, answer;

    /** Go keeps the trace of an exception, and so reads here what it has written on the other thread. */
    static void handOver() {
        if (handed != null && handed.getStackTrace().length > 0) received++;
        handed = new Throwable();
    }

    public static int byMonitor() throws InterruptedException {
        return alternate(me -> {
            while (next != me) Thread.yield(); // a monitor that is contended is Go's
            synchronized (Turns.class) { handOver(); }
            next = 1 - me;
        });
    }

    public static int byStaticVolatile() throws InterruptedException {
        return alternate(me -> {
            while (turn != me) Thread.yield();
            handOver();
            turn = (byte) (1 - me);
        });
    }

    public static int byVolatile() throws InterruptedException {
        Turns turns = new Turns();
        return alternate(me -> {
            while (turns.holder != me) Thread.yield();
            handOver();
            turns.holder = 1 - me;
        });
    }

    public static int byAtomic() throws InterruptedException {
        return alternate(me -> {
            while (!taken.compareAndSet(2 * me, 1)) Thread.yield();
            handOver();
            taken.lazySet(2 - 2 * me);
        });
    }

    static int alternate(IntConsumer round) throws InterruptedException {
        handed = null;
        received = 0;
        Thread other = new Thread(() -> repeat(round, 1));
        other.start();
        repeat(round, 0);
        other.join();
        return received;
    }

    static void repeat(IntConsumer round, int me) {
        for (int i = 0; i < ROUNDS; i++) round.accept(me);
    }

    // They are too many to inline. The last goes back to the interpreter when there is an answer.
    static final IntSupplier[] suppliers = {
        () -> 0, () -> 0, () -> 0, () -> 0, () -> 0, () -> 0, () -> 0, () -> 0, () -> answer == 0 ? 0 : String.valueOf(answer).length(),
    };

    public static int poll() {
        int seen;
        while ((seen = suppliers[Math.max(chosen, polls++ & 7)].getAsInt()) == 0) {}
        return seen;
    }

    public static void choose(int calls) {
        while (polls < 100_000) Thread.yield();
        for (int i = 0; i < calls; i++) suppliers[8].getAsInt();
        answer = 4242;
        chosen = 8;
    }
}
