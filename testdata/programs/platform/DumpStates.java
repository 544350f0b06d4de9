// What a dump says of locks that nobody else wants, of a notified waiter, and of one that waits for a class.
// flags: -Djava.vm.vendor=overridden
import java.lang.management.*;
import java.util.concurrent.locks.*;
import javax.management.ObjectName;

public class DumpStates {
    static final Object MONITOR = new Object();

    static class Slow {
        static {
            startToucher();
            String line = "- waiting on the Class initialization monitor for DumpStates$Slow";
            while (!dump().contains(line)) Thread.yield();
            System.out.println(line);
        }
    }

    static void touch() { new Slow(); }

    static Thread start(Runnable body) {
        Thread thread = new Thread(body);
        thread.start();
        return thread;
    }

    static void startToucher() { start(DumpStates::touch); }

    static String dump(String... options) {
        try {
            return (String) ManagementFactory.getPlatformMBeanServer().invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"),
                "threadPrint", new Object[] {options}, new String[] {String[].class.getName()});
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) throws Exception {
        Lock plain = new ReentrantLock(), write = new ReentrantReadWriteLock().writeLock(), released = new ReentrantLock();
        plain.lock();
        write.lock();
        released.lock();
        released.unlock();
        ThreadInfo self = ManagementFactory.getThreadMXBean().getThreadInfo(new long[] {Thread.currentThread().getId()}, false, true)[0];
        java.util.Arrays.stream(self.getLockedSynchronizers()).map(LockInfo::getClassName).sorted().forEach(System.out::println);
        String held = "(a java.util.concurrent.locks.ReentrantReadWriteLock$NonfairSync)";
        System.out.println(dump().contains(held) + " " + dump("-l").contains(held));
        plain.unlock();
        write.unlock();

        Thread waiter = start(() -> {
            synchronized (MONITOR) {
                try {
                    MONITOR.wait();
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            }
        });
        while (waiter.getState() != Thread.State.WAITING) Thread.yield();
        synchronized (MONITOR) {
            MONITOR.notify();
            System.out.println(waiter.getState() + " " + dump().contains("- waiting to re-lock in wait() <0x"));
        }
        touch();
        System.out.println(System.getProperty("java.vm.vendor").equals("overridden"));
    }
}
