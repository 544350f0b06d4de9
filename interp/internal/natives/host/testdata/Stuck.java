import java.io.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.List;
import java.util.concurrent.Callable;

/** Blocks a thread in each kind of call, then prints the number of a child process. */
public class Stuck {
    static ByteBuffer held;

    public static void main(String[] args) throws Exception {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        held = new RandomAccessFile(args[0] + "/mapped", "rw").getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 10);
        Process child = new ProcessBuilder("sleep", "600").redirectError(ProcessBuilder.Redirect.INHERIT).start();
        ServerSocket silent = new ServerSocket(0, 2, loopback);
        List<Callable<Object>> calls = List.of(
                System.in::read,
                new ServerSocket(0, 1, loopback)::accept,
                new Socket(loopback, silent.getLocalPort()).getInputStream()::read,
                () -> SocketChannel.open(silent.getLocalSocketAddress()).write(ByteBuffer.allocate(30_000_000)),
                () -> DatagramChannel.open().bind(new InetSocketAddress(loopback, 0)).receive(ByteBuffer.allocate(1)),
                Selector.open()::select,
                FileSystems.getDefault().newWatchService()::take,
                child.getInputStream()::read,
                () -> { child.getOutputStream().write(new byte[1 << 20]); return null; },
                () -> new FileOutputStream(args[0] + "/fifo"),
                () -> FileChannel.open(Path.of(args[0], "locked"), StandardOpenOption.WRITE).lock());
        for (Callable<Object> call : calls) {
            new Thread(() -> {
                try {
                    System.out.println("returned " + call.call());
                } catch (Exception e) {
                    System.out.println(e);
                }
            }).start();
        }
        Thread.sleep(500);
        System.out.println(child.pid());
        System.out.println("which nobody reads");
    }
}
