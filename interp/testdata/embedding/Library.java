import java.io.*;
import java.math.*;
import java.time.*;
import java.util.*;
import java.util.function.*;
import java.util.stream.*;

/** Takes and returns the types of the JDK's library. */
public class Library {
    enum Color { RED, GREEN { @Override public String toString() { return "green"; } } }

    record Point(int x, long y, Color color, Optional<String> label, List<Point> near) {}

    record Box<T>(T content) {}

    public static class Bean {
        private String id;
        private boolean done;
        public Map<String, List<Long>> counts;
        Bean next;

        public String getID() { return id; }
        public void setID(int id) { this.id = "#" + id; }
        public void setID(String id) { this.id = id; }
        public boolean isDone() { return done; }
        public void setDone(boolean done) { this.done = done; }
    }

    static class Longs extends ArrayList<List<Long>> {}

    static String show(Object o) { return o.getClass().getSimpleName() + " " + o; }
    static Object same(Object o) { return o; }
    static List<Long> longs(List<Long> x) { for (long ignored : x) {} x.add(0L); return x; }
    static Set<Color> colors(Set<Color> x) { return x; }
    static SortedSet<String> sorted(SortedSet<String> x) { return x; }
    static Color[] colorArray(Color... x) { return x; }
    static Map<Color, List<Point>> nested(Map<Color, List<Point>> x) { return x; }
    static Map<String, Object> tree(Map<String, Object> x) { return x; }
    static Point point(Point x) { return x; }
    static long unbox(Box<Long> x) { return x.content(); }
    static Bean bean(Bean x) { return x; }
    static Bean circle() { Bean b = new Bean(); return b.next = b; }
    static Optional<Long> optional(Optional<Long> x) { return x.map(n -> n + 1); }
    static OptionalInt optionalInt(OptionalInt x) { return x; }
    static long viaFunction(Function<String, List<Long>> f) { return f.apply("a").get(0); }

    static Instant instant(Instant x) { return x; }
    static ZonedDateTime zoned(ZonedDateTime x) { return x; }
    static OffsetDateTime offset(OffsetDateTime x) { return x; }
    static LocalDateTime local(LocalDateTime x) { return x; }
    static LocalDate day(LocalDate x) { return x; }
    static Date date(Date x) { return x; }
    static Calendar calendar(Calendar x) { return x; }
    static java.sql.Timestamp timestamp(java.sql.Timestamp x) { return x; }
    static Duration duration(Duration x) { return x; }
    static BigInteger integer(BigInteger x) { return x; }
    static BigDecimal decimal(BigDecimal x) { return x; }

    static String old(List<String> x) { return "List"; }
    static String old(Object x) { return "Object"; }
    static String old(Color x) { return "Color"; }
    static String old(Duration x) { return "Duration"; }
    static String oldVariadic(List<String> x) { return "List"; }
    static String oldVariadic(Color x) { return "Color"; }
    static String oldVariadic(Object... x) { return "variadic"; }
    static String rank(Iterable<?> x) { return "Iterable"; }
    static String rank(Collection<?> x) { return "Collection"; }
    static String rank(Set<?> x) { return "Set"; }
    static String rank(Stream<?> x) { return "Stream"; }
    static String rank(Date x) { return "Date"; }
    static String rank(LocalDate x) { return "LocalDate"; }
    static String rank(File x) { return "File"; }
    static String rank(InputStream x) { return "InputStream"; }

    static long twice(Iterable<Long> x) { long sum = 0; for (long n : x) sum += n; for (long n : x) sum += n; return sum; }
    static long first(Iterator<Long> x) { return x.next(); }
    static List<Long> firstThree(Stream<Long> x) { try (x) { return x.limit(3).toList(); } }
    static volatile boolean closed;
    static Stream<Integer> naturals() { return Stream.iterate(0, n -> n + 1).onClose(() -> closed = true); }
    static IntStream failing() { return IntStream.of(1, 0).map(n -> 1 / n); }

    static long copy(InputStream in, OutputStream out) throws IOException {
        try (in; out) {
            out.write(in.read());
            return 1 + in.transferTo(out);
        }
    }
    static InputStream buffered(InputStream in) { return new BufferedInputStream(in); }
    static OutputStream buffered(OutputStream out, int size) { return new BufferedOutputStream(out, size); }
    static int readBeyond(InputStream in) throws IOException { return in.read(new byte[2], 1, 2); }

    static Object unprintable() { return new Object() { @Override public String toString() { throw new IllegalStateException(); } }; }
}
