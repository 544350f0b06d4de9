import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/**
 * Rounds WORKLOAD SECONDS repeats a workload, which must always give the same answer. It prints the nanoseconds of the
 * first round with its set-up, those of a round in the last third of the time, and the answer. Then it waits to be measured.
 */
public class Rounds {
    public static void main(String[] args) throws Exception {
        long start = System.nanoTime(), span = (long) (Double.parseDouble(args[1]) * 1e9);
        var workload = (Callable<?>) Class.forName(args[0]).getConstructor().newInstance();
        Object answer = workload.call();
        List<Long> ends = new ArrayList<>(List.of(System.nanoTime()));
        do {
            Object again = workload.call();
            if (!again.equals(answer)) throw new AssertionError(again + " after " + answer);
            ends.add(System.nanoTime());
        } while (ends.get(ends.size() - 1) - ends.get(0) < span);

        int last = ends.size() - 1, from = last - 1;
        while (from > 0 && ends.get(last) - ends.get(from - 1) < span / 3) from--;
        System.out.println("first " + (ends.get(0) - start) + " warm " + (ends.get(last) - ends.get(from)) / (last - from) + " answer " + answer);
        System.in.read();
    }
}
