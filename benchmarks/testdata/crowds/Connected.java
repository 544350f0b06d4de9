import java.net.*;
import java.util.ArrayList;
import java.util.concurrent.FutureTask;

/** Gives each connection a thread that reads from it, waits to be measured, and sends each a byte. */
public class Connected {
    public static void main(String[] args) throws Exception {
        var server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        var ends = new ArrayList<Socket>();
        var reads = new ArrayList<FutureTask<Integer>>();
        for (int i = 0; i < Integer.parseInt(args[0]); i++) {
            ends.add(new Socket(server.getInetAddress(), server.getLocalPort()));
            reads.add(new FutureTask<>(server.accept().getInputStream()::read));
            new Thread(reads.get(i)).start();
        }
        System.out.println("ready");
        System.in.read();
        for (Socket end : ends) end.getOutputStream().write(7);
        for (var read : reads) if (read.get() != 7) throw new AssertionError();
    }
}
