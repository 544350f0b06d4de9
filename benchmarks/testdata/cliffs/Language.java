import java.util.*;
import java.util.function.IntUnaryOperator;

/** Idioms of the language itself. */
class Language {
    static void addTo(Map<String, Cliffs.Idiom> idioms) {
        idioms.put("allocation", Language::allocation);
        idioms.put("boxing", Language::boxing);
        idioms.put("iterator", Language::iterator);
        idioms.put("lambda", Language::lambda);
        idioms.put("varargs", Language::varargs);
        idioms.put("megamorphic", Language::megamorphic);
        idioms.put("typeCheck", Language::typeCheck);
        idioms.put("concatenation", Language::concatenation);
        idioms.put("stringSwitch", Language::stringSwitch);
        idioms.put("synchronized", Language::locked);
        idioms.put("exception", Language::exception);
        idioms.put("nullPointer", Language::nullPointer);
    }

    interface Shape { int area(); }
    record Square(int side) implements Shape { public int area() { return side * side; } }
    record Box(int width, int height) implements Shape { public int area() { return width * height; } }
    record Wedge(int base, int height) implements Shape { public int area() { return base * height / 2; } }
    record Disc(int radius) implements Shape { public int area() { return 3 * radius * radius; } }

    static final Shape[] shapes = {new Square(3), new Box(2, 5), new Wedge(4, 4), new Disc(2)};
    static final Object[] things = {"text", 7, new ArrayList<>(), new Square(1), new int[1], new TreeMap<>(), 2.5, new ArrayDeque<>()};
    static final String[] verbs = {new String("GET"), new String("POST"), new String("DELETE"), new String("PATCH")};
    static final int[][] rows = {{1}, {1, 2}, null, {1, 2, 3}};
    static final List<Integer> numbers = new ArrayList<>(List.of(3, 1, 4, 1, 5, 9, 2, 6));
    static final Object[] kept = new Object[256];
    static final Object lock = new Object();
    static long guarded;

    static long allocation(int n) {
        for (int i = 0; i < n; i++) kept[i & 255] = new Box(i, n);
        return ((Box) kept[n - 1 & 255]).area();
    }

    static Long add(Long sum, Integer value) { return Cliffs.mix(sum, value); }

    static long boxing(int n) {
        long sum = 0;
        for (int i = 0; i < n; i++) sum = add(sum, i + 1000);
        return sum;
    }

    static long iterator(int n) {
        long sum = 0;
        for (int i = 0; i < n; i++) for (int number : numbers) sum = Cliffs.mix(sum, number);
        return sum;
    }

    static int twice(IntUnaryOperator f, int x) { return f.applyAsInt(f.applyAsInt(x)); }

    static long lambda(int n) {
        long sum = 0;
        for (int i = 0; i < n; i++) {
            int captured = i;
            sum = Cliffs.mix(sum, twice(x -> x * captured + 1, (int) sum));
        }
        return sum;
    }

    static int total(int... values) {
        int total = 0;
        for (int value : values) total += value;
        return total;
    }

    static long varargs(int n) {
        long sum = 0;
        for (int i = 0; i < n; i++) sum = Cliffs.mix(sum, total(i, n, (int) sum));
        return sum;
    }

    static long megamorphic(int n) {
        long sum = 0;
        for (int i = 0; i < n; i++) sum = Cliffs.mix(sum, shapes[i & 3].area());
        return sum;
    }

    static long typeCheck(int n) {
        long sum = 0;
        for (int i = 0; i < n; i++) {
            Object thing = things[i & 7];
            sum = Cliffs.mix(sum, thing instanceof Collection ? 1 : thing instanceof Number ? 2 : thing instanceof Shape ? 3 : 4);
        }
        return sum;
    }

    static long concatenation(int n) {
        long sum = 0;
        for (int i = 0; i < n; i++) {
            String line = verbs[i & 3] + " /items/" + (i & 0xffff) + '?';
            kept[i & 255] = line;
            sum = Cliffs.mix(sum, line.length());
        }
        return sum;
    }

    static long stringSwitch(int n) {
        long sum = 0;
        for (int i = 0; i < n; i++) {
            sum = Cliffs.mix(sum, switch (verbs[i & 3]) {
                case "GET" -> 1;
                case "POST" -> 2;
                case "DELETE" -> 3;
                default -> 4;
            });
        }
        return sum;
    }

    static long locked(int n) {
        guarded = 0;
        for (int i = 0; i < n; i++) synchronized (lock) { guarded = Cliffs.mix(guarded, i); }
        return guarded;
    }

    static int refuse(int depth) {
        if (depth == 0) throw new IllegalStateException("refused");
        return refuse(depth - 1) + 1;
    }

    static long exception(int n) {
        long sum = 0;
        for (int i = 0; i < n; i++) {
            try {
                sum += refuse(3);
            } catch (IllegalStateException e) {
                sum = Cliffs.mix(sum, e.getMessage().length());
            }
        }
        return sum;
    }

    static long nullPointer(int n) {
        long sum = 0;
        for (int i = 0; i < n; i++) {
            try {
                sum = Cliffs.mix(sum, rows[i & 3].length);
            } catch (NullPointerException e) {
                sum++;
            }
        }
        return sum;
    }
}
