// RMI and JMX over loopback.
// flags: -Djava.rmi.server.hostname=127.0.0.1
import java.lang.management.*;
import java.net.*;
import java.rmi.*;
import java.rmi.server.*;
import java.util.*;
import java.util.concurrent.Callable;
import javax.management.remote.*;
import javax.management.remote.rmi.RMIConnectorServer;

public class RemoteBeans {
    public interface Halver extends Remote { int half(int n) throws RemoteException; }

    public static void main(String[] args) throws Throwable {
        RMIServerSocketFactory loopback = port -> new ServerSocket(port, 0, InetAddress.getLoopbackAddress());
        Halver local = n -> { if (n % 2 != 0) throw new IllegalArgumentException("odd"); return n / 2; };
        Halver remote = (Halver) UnicastRemoteObject.exportObject(local, 0, null, loopback);
        t("even", () -> remote.half(84));
        t("odd", () -> remote.half(1));
        UnicastRemoteObject.unexportObject(local, true);
        t("gone", () -> remote.half(2));

        JMXConnectorServer server = JMXConnectorServerFactory.newJMXConnectorServer(new JMXServiceURL("service:jmx:rmi://127.0.0.1"),
            Map.of(RMIConnectorServer.RMI_SERVER_SOCKET_FACTORY_ATTRIBUTE, loopback), ManagementFactory.getPlatformMBeanServer());
        server.start();
        try (JMXConnector connector = JMXConnectorFactory.connect(server.getAddress())) {
            ThreadMXBean threads = ManagementFactory.getPlatformMXBean(connector.getMBeanServerConnection(), ThreadMXBean.class);
            p(threads.getThreadInfo(Thread.currentThread().getId()).getThreadName());
        }
        Thread.sleep(200);
        p("lease keeper", Thread.getAllStackTraces().keySet().stream().anyMatch(thread -> thread.getName().equals("RMI GC Daemon")));
        server.stop();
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
