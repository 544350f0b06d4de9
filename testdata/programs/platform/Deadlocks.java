// What the platform MXBeans say of stuck threads, and that every attribute of theirs can be read.
// not emulated: qemu makes up /proc/self/stat
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;
import javax.management.*;

public class Deadlocks {
    static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    static final CountDownLatch HOLDING = new CountDownLatch(4);
    static class A {}
    static class B {}

    static void meet() { for (HOLDING.countDown(); HOLDING.getCount() > 0; ) Thread.yield(); }
    static void nest(long unused, Object first, Object second) { synchronized (first) { meet(); synchronized (second) {} } }
    static synchronized void outer(Object first, Object second) { nest(0, first, second); }
    static void lock(ReentrantLock first, ReentrantLock second) { first.lock(); meet(); second.lock(); }

    static void start(String name, Runnable body) {
        Thread thread = new Thread(body, name);
        thread.setDaemon(true);
        thread.start();
    }

    public static void main(String[] args) throws Exception {
        Object a = new A(), b = new B();
        ReentrantLock x = new ReentrantLock(), y = new ReentrantLock();
        start("ab", () -> outer(a, b));
        start("ba", () -> nest(0, b, a));
        start("xy", () -> lock(x, y));
        start("yx", () -> lock(y, x));
        long[] stuck;
        while ((stuck = THREADS.findDeadlockedThreads()) == null || stuck.length < 4) Thread.sleep(10);
        Arrays.sort(stuck);
        System.out.println(THREADS.findMonitorDeadlockedThreads().length);
        for (ThreadInfo info : THREADS.getThreadInfo(stuck, true, true)) {
            System.out.println(info.getThreadName() + " " + info.getThreadState() + " " + info.getLockInfo().getClassName() + " "
                + info.getLockOwnerName() + " " + info.getLockedSynchronizers().length + " " + (info.getBlockedCount() + info.getWaitedCount() > 0));
            for (MonitorInfo held : info.getLockedMonitors()) System.out.println("  " + held.getClassName() + " " + held.getLockedStackFrame());
        }
        System.out.println(THREADS.getThreadInfo(Long.MAX_VALUE) + " " + THREADS.getThreadInfo(stuck[0], 1).getStackTrace().length);

        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        String dump = (String) server.invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"), "threadPrint",
            new Object[] {new String[0]}, new String[] {String[].class.getName()});
        for (String text : List.of("Found 2 deadlocks.", "- waiting to lock <0x", "(a java.lang.Class for Deadlocks)", "which is held by \"yx\"")) {
            System.out.println(dump.contains(text));
        }
        for (ObjectName name : server.queryNames(null, null)) {
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
                try {
                    server.getAttribute(name, attribute.getName());
                } catch (RuntimeMBeanException e) {
                    if (!(e.getCause() instanceof UnsupportedOperationException)) throw e;
                }
            }
        }
        var system = (com.sun.management.UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        System.out.println(system.getTotalMemorySize() + " " + (system.getOpenFileDescriptorCount() >= 3) + " " + (system.getProcessCpuTime() > 0));
        long collections = 0;
        System.gc();
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) collections += collector.getCollectionCount();
        System.out.println(collections > 0);
    }
}
