import java.util.*;

/** Waiters leave a monitor's wait set from its front, middle and end, and the others stay in it. */
public class WaitSets {
    public static void main(String[] args) throws Exception {
        Object lock = new Object();
        List<String> events = Collections.synchronizedList(new ArrayList<>());
        List<Thread> waiters = new ArrayList<>();
        for (int round = 0; round < 2; round++) {
            for (int i = 0; i < 6; i++) {
                var waiter = new Thread(() -> {
                    synchronized (lock) {
                        try {
                            lock.wait();
                            events.add("notified");
                        } catch (InterruptedException e) {
                            events.add("interrupted");
                        }
                    }
                });
                waiter.start();
                while (waiter.getState() != Thread.State.WAITING) Thread.sleep(1);
                waiters.add(waiter);
            }
            for (int at : new int[] {waiters.size() - 1, 2, 0}) {
                waiters.get(at).interrupt();
                waiters.remove(at).join();
            }
        }
        for (int i = 0; i < waiters.size(); i++) synchronized (lock) { lock.notify(); }
        for (Thread waiter : waiters) waiter.join();
        System.out.println(events);
    }
}
