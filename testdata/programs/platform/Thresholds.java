// A listener hears that a pool of the heap has passed its thresholds.
// flags: -Xmx256m -XX:+UseSerialGC
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.*;
import javax.management.NotificationEmitter;

public class Thresholds {
    static byte[] kept;

    public static void main(String[] args) throws Exception {
        Set<String> heard = new ConcurrentSkipListSet<>();
        ((NotificationEmitter) ManagementFactory.getMemoryMXBean()).addNotificationListener((n, unused) -> heard.add(n.getType()), null, null);
        MemoryPoolMXBean pool = ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(p -> p.getType() == MemoryType.HEAP && p.isUsageThresholdSupported()).findFirst().get();
        System.gc();
        pool.setUsageThreshold(100 << 20);
        pool.setCollectionUsageThreshold(100 << 20);
        System.gc();
        Thread.sleep(250);
        System.out.println(heard + " " + pool.isUsageThresholdExceeded());
        kept = new byte[110 << 20];
        for (int i = 0; i < 300 && heard.size() < 2; i++) {
            System.gc();
            Thread.sleep(100);
        }
        System.out.println(heard + " " + pool.isCollectionUsageThresholdExceeded() + " " + pool.getUsageThresholdCount());
    }
}
