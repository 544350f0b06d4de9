import java.io.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.util.*;
import java.util.concurrent.*;
import sun.misc.Signal;

/** Goes up to the limit that its argument names. */
public class Limits {
    static final class Leak { Leak next; final long[] payload = new long[100]; }
    static Leak leaks;

    static String failureOf(Callable<?> step) throws Exception {
        try {
            for (var kept = new ArrayList<>(); ; ) kept.add(step.call());
        } catch (OutOfMemoryError | StackOverflowError e) {
            return e.getClass().getSimpleName();
        }
    }

    static int recurse() { return recurse() + 1; }

    static Thread daemon(Callable<?> task) {
        var thread = new Thread(new FutureTask<>(task));
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static int count(String folder) { return new File("/proc/self/" + folder).list().length; }

    static void leak() {
        var leak = new Leak();
        leak.next = leaks;
        leaks = leak;
    }

    static void await() throws IOException {
        System.out.write("ready\n".getBytes());
        System.in.read();
    }

    static void readers() throws Exception {
        var server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        var ends = new ArrayList<OutputStream>();
        var sources = new ArrayList<InputStream>();
        for (int i = 0; i < 100; i++) {
            ends.add(new Socket(server.getInetAddress(), server.getLocalPort()).getOutputStream());
            sources.add(server.accept().getInputStream());
            var pipe = Pipe.open();
            ends.add(Channels.newOutputStream(pipe.sink()));
            sources.add(Channels.newInputStream(pipe.source()));
        }
        int descriptors = count("fd"), tasks = count("task") + 2 * Runtime.getRuntime().availableProcessors();
        var read = new LinkedBlockingQueue<Integer>();
        for (var source : sources) daemon(() -> read.add(source.read()));
        Thread.sleep(300);
        System.out.println("cheap: " + (count("fd") < descriptors + 10) + " " + (count("task") < tasks + 20));
        int sum = 0;
        for (var end : ends) {
            end.write(2);
            sum += read.take();
        }
        System.out.println(sum);
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "heap" -> System.out.println(failureOf(() -> new byte[1 << 20]) + " " + failureOf(() -> new byte[1 << 20]));
            case "array" -> System.out.println(failureOf(() -> new byte[Integer.MAX_VALUE]));
            case "direct" -> System.out.println(failureOf(() -> ByteBuffer.allocateDirect(8 << 20)));
            case "stack" -> System.out.println(failureOf(Limits::recurse));
            case "threads" -> System.out.println(failureOf(() -> daemon(System.in::read)));
            case "readers" -> readers();
            case "child" -> System.out.print(new String(new ProcessBuilder("ls", "/proc/self/fd").start().getInputStream().readAllBytes()));
            case "leak" -> {
                for (int i = 0; i < 1234; i++) leak();
                long[] local = new long[300_000];
                local[local.length - 1] = 0x0123456789abcdefL;
                await();
                System.out.println(local.length);
            }
            case "full" -> {
                Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook " + new byte[100_000].length)));
                System.out.println("filling");
                for (boolean told = false; ; ) {
                    try {
                        for (;;) leak();
                    } catch (OutOfMemoryError e) {
                        if (!told) System.out.println("ready");
                        told = true;
                        Thread.sleep(100);
                    }
                }
            }
            case "signal" -> {
                var signal = new Signal("USR1");
                Signal.handle(signal, s -> {
                    Signal.handle(signal, sun.misc.SignalHandler.SIG_DFL);
                    System.out.println("handled");
                });
                await();
            }
            default -> throw new IllegalArgumentException(args[0]);
        }
    }
}
