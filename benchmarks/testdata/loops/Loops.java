/** Each method does one thing so many times. */
public class Loops {
    interface Shape { int sides(int more); }
    static class Triangle implements Shape { public int sides(int more) { return 3 + more; } }
    static class Square implements Shape { public int sides(int more) { return 4 + more; } }
    record Pair(Object first, int second) {}

    static final Shape[] alike = {new Triangle(), new Triangle()}, mixed = {new Triangle(), new Square()};
    static final Object lock = new Object();
    static Object kept;

    static int next(int n) { return n + 1; }

    public static int staticCall(int rounds) {
        int sum = 0;
        for (int i = 0; i < rounds; i++) sum = next(sum);
        return sum;
    }

    public static int monomorphicCall(int rounds) {
        int sum = 0;
        for (int i = 0; i < rounds; i++) sum = alike[i & 1].sides(sum);
        return sum;
    }

    public static int polymorphicCall(int rounds) {
        int sum = 0;
        for (int i = 0; i < rounds; i++) sum = mixed[i & 1].sides(sum);
        return sum;
    }

    public static int typeCheck(int rounds) {
        int squares = 0;
        for (int i = 0; i < rounds; i++) if (mixed[i & 1] instanceof Square) squares++;
        return squares;
    }

    public static int newObject(int rounds) {
        for (int i = 0; i < rounds; i++) kept = new Pair(lock, i);
        return rounds;
    }

    public static int newArray(int rounds) {
        for (int i = 0; i < rounds; i++) kept = new int[8];
        return rounds;
    }

    public static int monitor(int rounds) {
        int sum = 0;
        for (int i = 0; i < rounds; i++) synchronized (lock) { sum++; }
        return sum;
    }

    public static int nestedMonitor(int rounds) {
        synchronized (lock) { return monitor(rounds); }
    }
}
