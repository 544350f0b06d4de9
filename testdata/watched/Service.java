import java.util.*;

/** Answers each line of its input with a line, so that a test decides when calls happen. */
public class Service {
    public static void main(String[] args) {
        System.out.println("ready");
        for (var lines = new Scanner(System.in); lines.hasNextLine(); ) {
            String[] words = lines.nextLine().split(" ");
            try {
                System.out.println(switch (words[0]) {
                    case "share" -> share(words[1], Integer.parseInt(words[2]));
                    case "flood" -> flood();
                    case "awkward" -> awkward();
                    default -> Late.greet();
                });
            } catch (Exception e) {
                System.out.println(e);
            }
        }
    }

    static int share(String who, int ways) {
        return half(12) / ways + half(0);
    }

    static int half(int n) { return n / 2; }

    static String flood() {
        for (int i = 0; i < 20_000; i++) half(i);
        return "flooded";
    }

    static String awkward() {
        Object[] cycle = {null};
        cycle[0] = cycle;
        take(Long.MAX_VALUE, Double.NaN, '\n', "\u001b[2J\"", null, new byte[1 << 20], cycle,
            new Point(1, 2), Collections.nCopies(1 << 30, 0), new Hostile(true), new Hostile(false));
        return "survived";
    }

    static void take(long j, double d, char c, String s, Object none, byte[] big, Object cycle, Point p, List<?> many, Object a, Object b) {}

    record Point(int x, int y) {}

    record Hostile(boolean fails) {
        @Override public String toString() {
            while (!fails) Thread.onSpinWait();
            throw new IllegalStateException();
        }
    }

    static class Late {
        static String greet() { return "hello"; }
    }
}
