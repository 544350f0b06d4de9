// Every attribute of the platform's MXBeans can be read, and the measurements of a thread grow as it works.
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.Callable;
import javax.management.*;

public class Beans {
    static volatile Object sink;

    public static void main(String[] args) throws Throwable {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        Set<String> failures = new TreeSet<>(), kinds = new TreeSet<>();
        for (ObjectName name : server.queryNames(new ObjectName("java.*:*"), null)) {
            kinds.add(name.getKeyProperty("type"));
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
                try {
                    server.getAttribute(name, attribute.getName());
                } catch (RuntimeMBeanException e) {
                    if (!(e.getCause() instanceof UnsupportedOperationException)) failures.add(name + " " + attribute.getName() + " " + e);
                }
            }
        }
        p(failures, kinds.containsAll(List.of("BufferPool", "ClassLoading", "GarbageCollector", "Memory", "MemoryPool", "OperatingSystem", "Runtime", "Threading")));

        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        long self = Thread.currentThread().getId();
        t("processor time", () -> {
            long before = threads.getCurrentThreadCpuTime();
            Thread.sleep(300);
            long slept = threads.getCurrentThreadCpuTime();
            while (threads.getCurrentThreadCpuTime() < slept + 30_000_000) sink = new Object();
            return List.of(before > 0, slept - before < 150_000_000, threads.getCurrentThreadUserTime() >= 0, threads.getThreadCpuTime(self) > slept);
        });
        t("that of another thread", () -> {
            Thread busy = new Thread(() -> { while (!Thread.interrupted()) sink = null; });
            busy.start();
            while (threads.getThreadCpuTime(busy.getId()) < 20_000_000) Thread.sleep(5);
            busy.interrupt();
            busy.join();
            return List.of(threads.getThreadCpuTime(1 << 30), threads.getThreadCpuTime(new long[] {self, 1 << 30})[1], threads.getThreadUserTime(1 << 30));
        });
        t("allocation", () -> {
            long before = threads.getThreadAllocatedBytes(self);
            for (int i = 0; i < 100; i++) sink = new byte[10_000];
            return List.of((threads.getCurrentThreadAllocatedBytes() - before) / 100_000, threads.getThreadAllocatedBytes(new long[] {1 << 30})[0]);
        });
        t("switched off", () -> {
            threads.setThreadCpuTimeEnabled(false);
            threads.setThreadAllocatedMemoryEnabled(false);
            return List.of(threads.isThreadCpuTimeEnabled(), threads.getCurrentThreadCpuTime(), threads.getThreadAllocatedBytes(self));
        });
        t("contention", () -> {
            long untimed = threads.getThreadInfo(self).getWaitedTime();
            threads.setThreadContentionMonitoringEnabled(true);
            Thread.sleep(50);
            ThreadInfo info = threads.getThreadInfo(self);
            return List.of(untimed, threads.isThreadContentionMonitoringEnabled(), info.getWaitedTime() >= 45, info.getBlockedTime() >= 0);
        });
        t("option", () -> ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).getVMOption("NoSuchOption"));
        t("pending", () -> ManagementFactory.getMemoryMXBean().getObjectPendingFinalizationCount());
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
