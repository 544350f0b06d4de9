// flags: --add-opens java.management/sun.management=ALL-UNNAMED
// not emulated: qemu makes up /proc/self/stat
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.util.*;
import java.util.concurrent.atomic.AtomicLong;

/** What metrics libraries read: HotSpot's own beans, and the processor time of threads. */
public class InternalBeans {
    public static void main(String[] args) throws Exception {
        System.gc();
        var helper = Class.forName("sun.management.ManagementFactoryHelper");
        for (String name : List.of("Runtime", "ClassLoading", "Thread", "Memory")) {
            Object bean = helper.getMethod("getHotspot" + name + "MBean").invoke(null);
            Method[] getters = Class.forName("sun.management.Hotspot" + name + "MBean").getMethods();
            Arrays.sort(getters, Comparator.comparing(Method::getName));
            for (Method getter : getters) {
                Object value = getter.invoke(bean);
                if (getter.getName().matches("getSafepointCount|getLoadedClassSize|getInitializedClassCount")) {
                    System.out.println(getter.getName() + " " + ((Long) value > 0));
                }
            }
        }

        var threads = ManagementFactory.getThreadMXBean();
        var sum = new AtomicLong();
        var busy = new Thread[4 * Runtime.getRuntime().availableProcessors()];
        long before = processTime(), end = System.nanoTime() + 400_000_000;
        for (int i = 0; i < busy.length; i++) (busy[i] = new Thread(() -> {
            while (System.nanoTime() < end) Thread.onSpinWait();
            sum.addAndGet(threads.getCurrentThreadCpuTime());
        })).start();
        for (Thread thread : busy) thread.join();
        System.out.println("within the process's: " + (sum.get() > 0 && sum.get() < (processTime() - before) * 1.5 + 100_000_000));
    }

    static long processTime() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
    }
}
