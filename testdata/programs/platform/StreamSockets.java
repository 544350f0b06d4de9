// TCP and Unix sockets on loopback: options, failures, closing under a blocked thread, and asynchronous channels.
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.concurrent.*;
import jdk.net.ExtendedSocketOptions;

public class StreamSockets {
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    static final ScheduledExecutorService POOL = Executors.newScheduledThreadPool(2);

    static void closeSoon(AutoCloseable socket) {
        Thread caller = Thread.currentThread();
        POOL.submit(() -> {
            do Thread.sleep(100); while (!isInNativeIO(caller.getStackTrace()[0]));
            socket.close();
            return null;
        });
    }

    static boolean isInNativeIO(StackTraceElement frame) { return frame.isNativeMethod() && frame.getClassName().startsWith("sun.nio.ch."); }

    public static void main(String[] args) throws Exception {
        blocking();
        channels();
        unixDomain();
        asynchronous();
        show("inherited", System::inheritedChannel);
        POOL.shutdown();
    }

    static void blocking() throws Exception {
        var server = new ServerSocket();
        server.bind(ANY_PORT);
        show("in use", () -> new ServerSocket(server.getLocalPort(), 1, ANY_PORT.getAddress()));
        try (var deaf = new Socket()) {
            deaf.bind(ANY_PORT);
            show("refused", () -> new Socket(deaf.getLocalAddress(), deaf.getLocalPort()));
        }
        Socket client = new Socket(server.getInetAddress(), server.getLocalPort()), served = server.accept();
        show("peer", () -> served.getInetAddress() + " " + (served.getPort() == client.getLocalPort()));
        client.setTcpNoDelay(true);
        client.setSendBufferSize(32768);
        client.setTrafficClass(0x11);
        client.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, 77);
        show("options", () -> client.getTcpNoDelay() + " " + client.getSendBufferSize() + " " + client.getSoLinger() + " "
                + client.getTrafficClass() + " " + client.getOption(ExtendedSocketOptions.TCP_KEEPIDLE));
        show("supported", () -> client.supportedOptions().stream().map(SocketOption::name).sorted().toList());
        POOL.submit(() -> { client.getOutputStream().write(new byte[5_000_000]); return null; });
        show("bulk", () -> served.getInputStream().readNBytes(4_999_999).length + " " + served.getInputStream().read() + " " + served.getInputStream().available());
        served.setOOBInline(true);
        client.sendUrgentData(7);
        show("urgent", served.getInputStream()::read);
        served.setSoTimeout(20);
        show("timeout", served.getInputStream()::read);
        served.setSoTimeout(0);
        client.setSoLinger(true, 0);
        closeSoon(client);
        show("closed while reading", client.getInputStream()::read);
        show("reset", served.getInputStream()::read);
        closeSoon(server);
        show("closed while accepting", server::accept);
    }

    static void channels() throws Exception {
        Path file = Files.write(Path.of("file"), new byte[4_000_000]);
        try (var server = ServerSocketChannel.open(StandardProtocolFamily.INET).bind(ANY_PORT);
                var client = SocketChannel.open(); var selector = Selector.open(); var source = FileChannel.open(file)) {
            client.configureBlocking(false);
            client.connect(server.getLocalAddress());
            SocketChannel served = server.accept();
            while (!client.finishConnect()) {
                Thread.yield();
            }
            client.register(selector, SelectionKey.OP_READ);
            ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 16);
            show("idle", () -> client.read(buffer) + " " + selector.select(20) + " " + selector.wakeup().select());
            Future<Long> sent = POOL.submit(() -> { try (served) { return source.transferTo(0, source.size(), served); } });
            long received = 0;
            for (int n; (n = client.read(buffer.clear())) >= 0; selector.select(key -> { })) {
                received += n;
            }
            System.out.println("transferred " + sent.get() + " " + received);
            closeSoon(server);
            show("channel closed while accepting", server::accept);
        }
    }

    static void unixDomain() throws Exception {
        var address = UnixDomainSocketAddress.of("@socket");
        show("no socket", () -> SocketChannel.open(address));
        try (var server = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address);
                var client = SocketChannel.open(address); var served = server.accept()) {
            client.write(ByteBuffer.allocate(3));
            client.shutdownOutput();
            show("unix", () -> served.read(ByteBuffer.allocate(9)) + " " + served.read(ByteBuffer.allocate(9)) + " "
                    + served.getLocalAddress() + " [" + served.getRemoteAddress() + "] " + Files.exists(address.getPath()));
            show("credentials", () -> served.getOption(ExtendedSocketOptions.SO_PEERCRED).user().equals(Files.getOwner(address.getPath())));
        }
        show("long path", () -> ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(UnixDomainSocketAddress.of("x".repeat(120))));
    }

    static void asynchronous() throws Exception {
        try (var server = AsynchronousServerSocketChannel.open().bind(ANY_PORT); var client = AsynchronousSocketChannel.open()) {
            var accepted = server.accept();
            client.connect(server.getLocalAddress()).get();
            Future<Integer> read = accepted.get().read(ByteBuffer.allocate(10));
            show("asynchronous", () -> client.write(ByteBuffer.allocate(4)).get() + " " + read.get());
        }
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
