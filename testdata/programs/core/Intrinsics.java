// flags: -XX:-OmitStackTraceInFastThrow
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.*;
import java.util.concurrent.Callable;

/** Library methods that the VM does in Go, on plain arguments and on those that it must leave to the JDK. */
public class Intrinsics {
    static final Random random = new Random(7);
    static final Map<String, Integer> sums = new TreeMap<>();

    static void note(String what, Callable<Object> call) {
        String outcome;
        try {
            outcome = Arrays.deepToString(new Object[] {call.call()});
        } catch (Exception e) {
            outcome = e.toString();
        }
        int sum = sums.getOrDefault(what, 0);
        for (int i = 0; i < outcome.length(); i++) sum = sum * 33 + outcome.charAt(i);
        sums.put(what, sum);
    }

    static String text() {
        if (random.nextInt(25) == 0) return null;
        String alphabet = new String[] {"ab", "aAbB[{", "a\0\u00e9\u00c9\u00ff", "a\u0161\u20ac"}[random.nextInt(4)];
        char[] chars = new char[random.nextInt(1 << random.nextInt(6))];
        for (int i = 0; i < chars.length; i++) chars[i] = alphabet.charAt(random.nextInt(alphabet.length()));
        return new String(chars);
    }

    static int index() {
        return switch (random.nextInt(20)) {
            case 0 -> Integer.MAX_VALUE;
            case 1 -> Integer.MIN_VALUE;
            default -> random.nextInt(1 << random.nextInt(5)) - random.nextInt(8) / 7;
        };
    }

    static void strings(String s, String t, int i, int j) {
        char c = "ab\u00e9\u0161".charAt(random.nextInt(4)), d = "ab\u00ff\u20ac".charAt(random.nextInt(4));
        note("equals", () -> List.of(s.equals(t), s.equals(new String(s)), ((Object) s).equals(t), s.equals(i)));
        note("hashCode", () -> List.of(s.hashCode(), s.hashCode(), ((Object) new String(s.toCharArray())).hashCode()));
        note("compareTo", () -> List.of(s.compareTo(t), (s + t).compareTo(s), Comparator.<String>naturalOrder().compare(s + s, s + t)));
        note("affixes", () -> List.of(s.startsWith(t), s.startsWith(t, i), s.endsWith(t), (t + s).endsWith(s)));
        note("indexOf", () -> List.of(s.indexOf(c), s.indexOf(c, i), s.indexOf(j), s.lastIndexOf(c), s.indexOf(t), s.indexOf(t, i)));
        note("substring", () -> List.of(s.substring(i), s.substring(i) == s));
        note("substring range", () -> List.of(s.substring(i, j), s.substring(i, j) == ""));
        note("replace", () -> List.of(s.replace(c, d), s.replace(c, d) == s));
        note("ignoring case", () -> List.of(s.equalsIgnoreCase(s.toUpperCase()), s.regionMatches(true, i, t, 0, j)));
        note("builder", () -> new StringBuilder(4).append(s).append(c).append(t).append(d).toString());
        note("buffer", () -> new StringBuffer().append(s).append(c).append(t).toString());
        for (var charset : List.of(StandardCharsets.UTF_8, StandardCharsets.ISO_8859_1, StandardCharsets.US_ASCII)) {
            note("charsets", () -> List.of(new String(s.getBytes(charset), charset), charset.decode(charset.encode(s)).toString()));
        }
    }

    static void arrays(int i, int j) {
        int[] ints = random.ints(random.nextInt(20)).toArray(), other = ints.clone();
        if (ints.length > 0) other[random.nextInt(ints.length)] ^= random.nextInt(3) << 20;
        byte[] bytes = Arrays.toString(ints).getBytes(), otherBytes = Arrays.toString(other).getBytes();
        Object[] names = new String[ints.length];
        note("checkIndex", () -> Objects.checkIndex(i, j));
        note("checkIndex long", () -> Objects.checkIndex((long) i << 20, (long) j << 19));
        note("requireNonNull", () -> Objects.requireNonNull(Objects.requireNonNull(i > 2 ? i : null, "none"), () -> "unused"));
        note("mismatch", () -> List.of(Arrays.mismatch(ints, other), Arrays.compare(bytes, otherBytes),
                ByteBuffer.wrap(bytes).mismatch(ByteBuffer.allocateDirect(otherBytes.length).put(otherBytes).flip())));
        note("array hash", () -> List.of(Arrays.hashCode(ints), Arrays.hashCode(bytes), Arrays.hashCode(new String(bytes).toCharArray())));
        note("fill", () -> { Arrays.fill(ints, i, j, 5); return ints; });
        note("fill all", () -> { double[] d = new double[ints.length]; Arrays.fill(d, i); return d; });
        note("fill names", () -> { Arrays.fill(names, i % 2 == 0 ? "x" : i); return names; });
        if (Math.max(i, j) < 100 && Math.min(i, j) > -100) {
            note("copyOf", () -> new Object[] {Arrays.copyOf(bytes, i), Arrays.copyOf(names, i).getClass()});
            note("copyOfRange", () -> new Object[] {Arrays.copyOfRange(other, i, j), Arrays.copyOfRange(names, i, j)});
        }
        note("CRC32C", () -> {
            var crc = new java.util.zip.CRC32C();
            crc.update(ByteBuffer.allocateDirect(bytes.length).put(bytes).position(bytes.length / 3));
            crc.update(bytes, i, j);
            return crc.getValue();
        });
        for (String name : List.of("MD5", "SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512")) {
            note(name, () -> MessageDigest.getInstance(name).digest(bytes));
        }
    }

    static void numbers() {
        long n = random.nextLong() >> random.nextInt(64) << random.nextInt(64);
        note("bits", () -> List.of(Long.bitCount(n), Long.numberOfLeadingZeros(n), Long.numberOfTrailingZeros(n),
                Integer.bitCount((int) n), Integer.numberOfLeadingZeros((int) n), Integer.numberOfTrailingZeros((int) n)));
        BigInteger a = new BigInteger(random.nextInt(900), random), b = new BigInteger(random.nextInt(300), random).setBit(0);
        note("big", () -> List.of(a.multiply(b).hashCode(), a.pow(2).hashCode(), a.modPow(BigInteger.valueOf(65537), b)));
        double x = Math.scalb(random.nextDouble() - 0.5, random.nextInt(1 << random.nextInt(11))), y = random.nextInt(50) / 10.0;
        note("remainder", () -> List.of(x % y, -y % x, Math.rint(x) * y % y, (float) x % (float) y));
        double[] bases = {x, y, -y, 0.0, -0.0, 1, -1, Double.MIN_VALUE, 1 / 0.0}, powers = {0, 1, -1, 3, -4, 0.5, y, -y, (int) n, (short) n, n};
        double base = bases[random.nextInt(bases.length)];
        note("powers", () -> Arrays.stream(powers).map(power -> StrictMath.pow(base, power)).toArray());
        note("large angles", () -> List.of(StrictMath.sin(x), StrictMath.tan(x), StrictMath.cos(Math.rint(x) * Math.PI / 2)));
    }

    public static void main(String[] args) {
        for (int round = 0; round < 1500; round++) {
            strings(text(), text(), index(), index());
            arrays(index(), index());
            numbers();
        }
        note("worst angle", () -> StrictMath.cos(0x1.6ac5b262ca1ffp+849));
        sums.forEach((what, sum) -> System.out.println(what + " " + sum));
    }
}
