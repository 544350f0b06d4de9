// Asynchronous sockets and files, and pipes.
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.Arrays;
import java.util.concurrent.*;

public class AsyncChannels {
    static ByteBuffer bytes(String text) { return ByteBuffer.wrap(text.getBytes()); }
    static String text(ByteBuffer buffer) { return new String(buffer.array(), 0, buffer.position()); }

    public static void main(String[] args) throws Throwable {
        AsynchronousChannelGroup group = AsynchronousChannelGroup.withFixedThreadPool(2, Executors.defaultThreadFactory());
        AsynchronousServerSocketChannel server = AsynchronousServerSocketChannel.open(group).bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        SocketAddress address = server.getLocalAddress();
        Future<AsynchronousSocketChannel> accepted = server.accept();
        AsynchronousSocketChannel client = AsynchronousSocketChannel.open(group);
        client.connect(address).get();
        AsynchronousSocketChannel peer = accepted.get();
        ByteBuffer buffer = ByteBuffer.allocate(100);
        Future<Integer> read = peer.read(buffer);
        p(read.isDone(), client.write(bytes("hello")).get(), read.get(), text(buffer), peer.getRemoteAddress().equals(client.getLocalAddress()));

        CompletableFuture<Object> outcome = new CompletableFuture<>();
        peer.read(buffer, 20, TimeUnit.MILLISECONDS, null, new CompletionHandler<Integer, Void>() {
            public void completed(Integer n, Void none) { outcome.complete(n); }
            public void failed(Throwable e, Void none) { outcome.complete(e); }
        });
        p("timeout", outcome.get());
        Future<Integer> end = client.read(ByteBuffer.allocate(1));
        peer.close();
        p("end", end.get());
        Future<AsynchronousSocketChannel> abandoned = server.accept();
        server.close();
        t("closed", abandoned::get);
        group.shutdownNow();
        p(group.awaitTermination(10, TimeUnit.SECONDS));

        try (var file = AsynchronousFileChannel.open(Path.of("data"), StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            p(file.write(bytes("0123456789"), 0).get(), file.read(buffer.clear(), 4).get(), text(buffer), file.lock().get().isValid(), file.truncate(3).size());
        }
        Pipe pipe = Pipe.open();
        p(pipe.sink().write(new ByteBuffer[] {bytes("a"), bytes("bc")}), pipe.source().read(buffer.clear()), text(buffer), System.inheritedChannel());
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
