import java.util.function.IntUnaryOperator;

/** Prints the nanoseconds of one crossing of the kind that the argument names: the best of many short rounds. */
public class Crossings {
    static native int empty(int i);
    static native int callBack(int times);
    static native int callBackFromNewThread(int times);

    static int next(int i) { return i + 1; }

    static int calls(int times) {
        int i = 0;
        while (i < times) i = empty(i);
        return i;
    }

    public static void main(String[] args) {
        System.loadLibrary("crossings");
        IntUnaryOperator round = switch (args[0]) {
            case "call" -> Crossings::calls;
            case "callback" -> Crossings::callBack;
            default -> Crossings::callBackFromNewThread;
        };
        int times = 5000;
        long best = Long.MAX_VALUE;
        for (int i = 0; i < 300; i++) {
            long start = System.nanoTime();
            if (round.applyAsInt(times) != times) throw new AssertionError();
            best = Math.min(best, System.nanoTime() - start);
        }
        System.out.print((double) best / times);
    }
}
