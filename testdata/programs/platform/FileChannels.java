// File channels: scatter and gather, mapping, locks, transfers, pipes and interruption.
import static java.nio.file.StandardOpenOption.*;

import java.io.*;
import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.concurrent.*;

public class FileChannels {
    static ByteBuffer bytes(String text) {
        return ByteBuffer.wrap(text.getBytes());
    }

    public static void main(String[] args) throws Exception {
        Path path = Path.of("data"), other = Path.of("other");
        try (var file = FileChannel.open(path, CREATE, READ, WRITE); var target = FileChannel.open(other, CREATE, READ, WRITE)) {
            show("gather", () -> file.write(new ByteBuffer[] {bytes("hello "), bytes(""), bytes("world")}) + " " + file.write(bytes("W"), 6));
            ByteBuffer[] parts = {ByteBuffer.allocate(4), ByteBuffer.allocateDirect(20)};
            show("scatter", () -> file.position(0).read(parts) + " " + parts[1].position() + " " + file.read(parts) + " " + file.read(parts[1], 99));
            file.force(false);

            MappedByteBuffer shared = file.map(FileChannel.MapMode.READ_WRITE, 1, 9000);
            shared.put(0, (byte) 'E');
            shared.force();
            file.map(FileChannel.MapMode.PRIVATE, 0, 5).put((byte) '!');
            show("mapped", () -> shared.load().isLoaded() + " " + file.size() + " " + Files.readString(path).substring(0, 11));
            show("truncated", () -> file.truncate(11).size());

            try (FileLock lock = file.lock(0, 5, false); var again = FileChannel.open(path, READ, WRITE)) {
                show("overlap", () -> again.tryLock(4, 5, true));
                show("beside", () -> again.tryLock(5, Long.MAX_VALUE - 5, true).isShared());
            }
            show("to", () -> file.transferTo(6, 100, target) + " " + target.position());
            show("from", () -> target.transferFrom(file.position(0), 5, 5) + " " + file.position() + " " + Files.readString(other));
            try (var appending = FileChannel.open(other, APPEND)) {
                show("to the end", () -> file.transferTo(0, 2, appending) + " " + Files.readString(other));
            }
            System.out.flush();
            var out = new FileOutputStream(FileDescriptor.out).getChannel();
            file.transferTo(0, 11, out);
            out.write(new ByteBuffer[] {bytes(" on standard"), bytes(" output\n")});
        }
        try (var file = AsynchronousFileChannel.open(path, READ)) {
            show("asynchronous", () -> file.read(ByteBuffer.allocate(50), 3).get());
        }

        ExecutorService pool = Executors.newCachedThreadPool();
        Pipe pipe = Pipe.open();
        Future<Long> written = pool.submit(() -> pipe.sink().write(new ByteBuffer[] {ByteBuffer.allocate(300_000), ByteBuffer.allocate(200_000)}));
        for (ByteBuffer all = ByteBuffer.allocate(500_000); all.hasRemaining(); ) {
            pipe.source().read(all);
        }
        show("pipe", written::get);
        Thread main = Thread.currentThread();
        pool.submit(() -> { Thread.sleep(100); main.interrupt(); return null; });
        show("interrupted", () -> pipe.source().read(ByteBuffer.allocate(1)));
        Thread.interrupted();
        show("no reader", () -> pipe.sink().write(bytes("x")));

        new ProcessBuilder("mkfifo", "fifo").start().waitFor();
        pool.submit(() -> Files.writeString(Path.of("fifo"), "through a named pipe"));
        show("fifo", () -> new BufferedReader(new FileReader("fifo")).readLine());
        pool.shutdown();
    }

    interface Action {
        Object run() throws Exception;
    }

    static void show(String what, Action action) {
        try {
            System.out.println(what + ": " + action.run());
        } catch (Exception e) {
            System.out.println(what + " throws " + e);
        }
    }
}
