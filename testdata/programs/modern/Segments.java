// Memory segments, which need no foreign linker.
// java: 22
import java.lang.foreign.*;
import java.lang.invoke.VarHandle;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.Arrays;
import java.util.concurrent.*;

import static java.lang.foreign.ValueLayout.*;

public class Segments {
    public static void main(String[] args) throws Throwable {
        MemorySegment escaped;
        try (Arena arena = Arena.ofConfined()) {
            StructLayout point = MemoryLayout.structLayout(JAVA_INT.withName("x"), JAVA_INT.withName("y"));
            VarHandle y = point.varHandle(MemoryLayout.PathElement.groupElement("y"));
            MemorySegment points = escaped = arena.allocate(point, 2);
            y.set(points, 8L, 7);
            p(y.getAndAdd(points, 8L, 1), points.toArray(JAVA_INT), arena.allocateFrom("grüße").getString(0), arena.allocate(1, 4096).address() % 4096);
            p(points.mismatch(MemorySegment.ofArray(new int[4])), points.fill((byte) 1).get(JAVA_SHORT, 2), points.asByteBuffer().isDirect());
            t("other thread", () -> CompletableFuture.supplyAsync(() -> points.get(JAVA_BYTE, 0), task -> new Thread(task).start()).get());
        }
        t("closed", () -> escaped.get(JAVA_BYTE, 0));

        Arena shared = Arena.ofShared();
        try (FileChannel file = FileChannel.open(Path.of("data"), StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            MemorySegment mapped = file.map(FileChannel.MapMode.READ_WRITE, 0, 1 << 16, shared);
            mapped.setString(0, "kept");
            mapped.force();
            mapped.load();
            mapped.unload();
            CountDownLatch reading = new CountDownLatch(1);
            FutureTask<Long> reader = new FutureTask<>(() -> { for (;; reading.countDown()) mapped.get(JAVA_LONG, 8); });
            new Thread(reader).start();
            reading.await();
            shared.close();
            try { reader.get(); } catch (ExecutionException e) { p(e.getCause().getClass()); }
        }
        p(Files.readString(Path.of("data")).trim());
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
