import java.io.*;
import java.nio.file.*;
import java.util.concurrent.Semaphore;

public class Greedy {
    static Object sink;

    static int depth(int n) {
        try {
            return depth(n + 1);
        } catch (StackOverflowError e) {
            return n;
        }
    }

    static void churn(int times, int size) { for (int i = 0; i < times; i++) sink = new byte[size]; }
    static void objects(int times) { for (int i = 0; i < times; i++) sink = new Object(); }
    static void direct(int size) { sink = java.nio.ByteBuffer.allocateDirect(size); }
    static void doubling(int times) { String s = "x"; for (int i = 0; i < times; i++) s = s + s; }

    static void threads(int n) throws InterruptedException {
        Semaphore gate = new Semaphore(0);
        Thread[] threads = new Thread[n];
        try {
            for (int i = 0; i < n; i++) (threads[i] = new Thread(gate::acquireUninterruptibly)).start();
        } finally {
            gate.release(n);
            for (Thread thread : threads) if (thread != null) thread.join();
        }
    }

    static String read(String path) throws IOException { try (var in = new FileInputStream(path)) { return new String(in.readAllBytes()); } }
    static String readNio(String path) throws IOException { return Files.readString(Path.of(path)); }
    static void write(String path) throws IOException { new FileOutputStream(path).close(); }
    static void writeNio(String path) throws IOException { Files.writeString(Path.of(path), "new"); }
    static void delete(String path) throws IOException { Files.delete(Path.of(path)); }
    static void link(String path, String target) throws IOException { Files.createSymbolicLink(Path.of(path), Path.of(target)); }
    static void listen() throws IOException { new java.net.ServerSocket(0, 1, java.net.InetAddress.getLoopbackAddress()).close(); }
    static int spawn() throws Exception { return new ProcessBuilder("true").start().waitFor(); }

    static String resource(String name) throws IOException {
        try (var in = Greedy.class.getResource(name).openStream()) { return new String(in.readAllBytes()); }
    }

    /** Needs the JDK's image, its time zones and its security configuration. */
    static String useLibraryFiles() throws Exception {
        return Object.class.getResource("Object.class").openStream().read() + " "
            + java.time.Instant.EPOCH.atZone(java.time.ZoneId.of("Asia/Tokyo")).getHour() + " "
            + javax.crypto.Cipher.getMaxAllowedKeyLength("AES");
    }

    static String walk(String folder) throws IOException {
        Path root = Path.of(folder).toRealPath();
        try (var paths = Files.walk(root)) {
            return paths.filter(Files::isRegularFile).map(p -> root.relativize(p) + ":" + p.toFile().length()).sorted().toList()
                + " " + java.util.List.of(root.toFile().list());
        }
    }

    /** Leaves behind all that Close has to clean up. */
    static void litter(String path) throws Exception {
        var file = new RandomAccessFile(path, "r");
        sink = new Object[] {file, file.getChannel().map(java.nio.channels.FileChannel.MapMode.READ_ONLY, 0, 1), new byte[1 << 20],
            java.nio.channels.Selector.open(), new Object() { @Override @SuppressWarnings("all") protected void finalize() { sink = null; } }};
        new Thread(new Semaphore(0)::acquireUninterruptibly).start();
        new Thread(() -> { while (true) Thread.yield(); }).start();
    }
}
