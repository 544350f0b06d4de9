// flags: -Xmx48m -XX:MaxDirectMemorySize=200m -Xss4m -XX:-UseGCOverheadLimit
// With that limit, HotSpot may go on refusing memory after the hoards have gone.
import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.*;

/** The heap's limit counts objects alone, however many threads there are. */
public class CrowdedHeap {
    static volatile Object sink;
    static volatile boolean full;
    static final Semaphore arrived = new Semaphore(0), never = new Semaphore(0);

    static void idle(int depth) {
        if (depth > 0) {
            idle(depth - 1);
            return;
        }
        arrived.release();
        never.acquireUninterruptibly();
    }

    static int failuresOf(int count, Runnable work) throws Exception {
        var failures = new AtomicInteger();
        var go = new Semaphore(0);
        var threads = new Thread[count];
        for (int i = 0; i < count; i++) (threads[i] = new Thread(() -> {
            try {
                go.acquireUninterruptibly();
                work.run();
            } catch (OutOfMemoryError e) {
                full = true;
                failures.incrementAndGet();
            }
        })).start();
        go.release(count);
        for (Thread thread : threads) thread.join();
        return failures.get();
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 300; i++) {
            int depth = i < 60 ? 10_000 : 0;
            var thread = new Thread(() -> idle(depth));
            thread.setDaemon(true);
            thread.start();
        }
        arrived.acquire(300);
        List<Object> outside = new ArrayList<>(List.of(ByteBuffer.allocateDirect(100 << 20)));
        for (int i = 0; i < 300; i++) {
            var deflater = new Deflater();
            var inflater = new Inflater();
            byte[] packed = new byte[500];
            deflater.setInput(new byte[40_000]);
            inflater.setInput(packed, 0, deflater.deflate(packed, 0, packed.length, Deflater.SYNC_FLUSH));
            inflater.inflate(new byte[40_000]);
            outside.addAll(List.of(deflater, inflater));
        }
        byte[][] live = new byte[24_000][1000];

        System.out.println("garbage fails: " + failuresOf(100, () -> {
            for (int i = 0; i < 500; i++) sink = new byte[2000];
        }));
        System.out.println("hoarding fails: " + (failuresOf(100, () -> {
            for (var hoard = new ArrayList<byte[]>(); !full; Thread.yield()) hoard.add(new byte[20_000]);
        }) > 0));
        System.out.println("recovered: " + new byte[2 << 20].length + " " + live.length + " " + outside.size());
    }
}
