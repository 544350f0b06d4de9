// Virtual threads that wait on sockets and monitors, and how they show to management.
// java: 21
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.time.Duration;
import java.util.*;
import java.util.concurrent.*;

public class VirtualWaits {
    static Object interrupted(Callable<?> body) throws Exception {
        FutureTask<?> task = new FutureTask<>(body);
        Thread thread = Thread.startVirtualThread(task);
        while (thread.getState() == Thread.State.RUNNABLE) Thread.sleep(5);
        thread.interrupt();
        return task.get();
    }

    public static void main(String[] args) throws Throwable {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        try (ServerSocket server = new ServerSocket(0, 500, loopback); ExecutorService pool = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<Integer>> answers = new ArrayList<>();
            List<Socket> peers = new ArrayList<>();
            for (int i = 0; i < 300; i++) {
                answers.add(pool.submit(() -> { try (Socket s = new Socket(loopback, server.getLocalPort())) { return s.getInputStream().read(); } }));
                peers.add(server.accept());
            }
            p("platform threads", threads.getThreadCount() < 200, threads.getPeakThreadCount() < 200, threads.getTotalStartedThreadCount() < 200,
                threads.getAllThreadIds().length < 200, Thread.getAllStackTraces().size() < 200, Thread.activeCount());
            for (var format : HotSpotDiagnosticMXBean.ThreadDumpFormat.values()) {
                Path file = Path.of(format.name()).toAbsolutePath();
                ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpThreads(file.toString(), format);
                p(format, Files.readAllLines(file).stream().filter(line -> line.contains("VirtualWaits.lambda")).count());
            }
            int sum = 0;
            for (Socket peer : peers) try (peer) { peer.getOutputStream().write(2); }
            for (Future<Integer> answer : answers) sum += answer.get();
            p(sum);
            t("socket", () -> interrupted(() -> new Socket(loopback, server.getLocalPort()).getInputStream().read()));
            t("channel", () -> interrupted(() -> SocketChannel.open(server.getLocalSocketAddress()).read(ByteBuffer.allocate(1))));
            t("timeout", () -> pool.submit(() -> {
                try (Socket s = new Socket(loopback, server.getLocalPort())) { s.setSoTimeout(20); return s.getInputStream().read(); }
            }).get());
            t("selector", () -> pool.submit(() -> { try (Selector selector = Selector.open()) { return selector.select(20); } }).get());
            t("own info", () -> pool.submit(() -> Arrays.asList(threads.getThreadInfo(Thread.currentThread().threadId()))).get());
            t("walk", () -> pool.submit(() -> StackWalker.getInstance().walk(frames -> frames.findFirst().get().getClassName())).get());
        }
        t("wait", () -> interrupted(() -> { synchronized (loopback) { loopback.wait(); } return "woke"; }));
        Thread sleeper = Thread.startVirtualThread(() -> { try { Thread.sleep(Duration.ofDays(1)); } catch (InterruptedException e) { p(e.getClass()); } });
        while (sleeper.getState() == Thread.State.RUNNABLE) Thread.sleep(5);
        p(sleeper.join(Duration.ofMillis(10)), sleeper.getState(), Arrays.stream(sleeper.getStackTrace()).anyMatch(f -> f.getClassName().equals("VirtualWaits")));
        sleeper.interrupt();
        sleeper.join();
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
