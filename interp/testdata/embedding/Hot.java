import java.lang.management.ManagementFactory;
import java.util.*;

/** Loops that stay in compiled code, and methods from which each pass must remove something. */
public class Hot {
    public static volatile long rounds;

    static int answer() { return 1; }

    public static int untilChanged() {
        int seen;
        while ((seen = answer()) == 1) rounds++;
        return seen;
    }

    public static long rounds() { return rounds; }

    public static long compileTime() { return ManagementFactory.getCompilationMXBean().getTotalCompilationTime(); }

    public static String mode() { return System.getProperty("java.vm.info") + (ManagementFactory.getCompilationMXBean() == null ? "" : ", with a bean"); }

    static final class Cell { int value; Cell next; }

    static int escape(List<Integer> list) {
        int sum = 0;
        for (int n : list) sum += n;
        Cell cell = new Cell();
        synchronized (cell) { cell.value = sum; }
        return Integer.valueOf(cell.value).intValue();
    }

    static int simplify(Cell cell, int[] a, int i) { return cell.value + a[i] + cell.value + a[i]; }

    static int hoist(Cell cell, int[] a) {
        int sum = 0;
        for (int i = 0; i < a.length; i++) sum += a[i] * cell.next.value;
        return sum;
    }

    public static int warm() {
        Cell cell = new Cell();
        cell.next = cell;
        List<Integer> list = new ArrayList<>(List.of(1, 2, 3));
        int sum = 0;
        for (int i = 0; i < 100; i++) sum += escape(list) + simplify(cell, new int[4], i & 3) + hoist(cell, new int[8]);
        return sum;
    }
}
