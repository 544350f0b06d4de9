/** Answers each byte of its input. */
public class Clock {
    String read(int hour) {
        throw new IllegalStateException("stopped at " + hour);
    }

    public static void main(String[] args) throws Exception {
        Clock clock = new Clock();
        System.out.println("ready");
        while (System.in.read() >= 0) {
            try {
                System.out.println("clock: " + clock.read(12));
            } catch (IllegalStateException e) {
                System.out.println("clock: " + e.getMessage());
            }
        }
    }
}
