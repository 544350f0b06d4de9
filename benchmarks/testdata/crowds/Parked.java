import java.util.concurrent.CountDownLatch;

/** Parks virtual threads, waits to be measured, and lets them end. */
public class Parked {
    public static void main(String[] args) throws Exception {
        int count = Integer.parseInt(args[0]);
        CountDownLatch parked = new CountDownLatch(count), go = new CountDownLatch(1), ended = new CountDownLatch(count);
        for (int i = 0; i < count; i++) Thread.startVirtualThread(() -> {
            try {
                parked.countDown();
                go.await();
                ended.countDown();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        });
        parked.await();
        System.out.println("ready");
        System.in.read();
        go.countDown();
        ended.await();
    }
}
