/** Waits, in a lock, until its input ends. */
public class Target {
    public static void main(String[] args) throws Exception {
        synchronized (Target.class) {
            System.out.println("ready");
            System.in.read();
        }
    }
}
