import static java.nio.charset.StandardCharsets.*;

import java.lang.reflect.Array;
import java.math.BigInteger;
import java.nio.*;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.zip.*;

/** Library loops that the VM does a word or a vector at a time, on lengths around those sizes and with one odd element. */
public class LongLoops {
    static final Random random = new Random(Long.getLong("seed", 3));
    static final Map<String, Integer> sums = new TreeMap<>();

    static void note(String what, Callable<Object> call) {
        int outcome;
        try {
            outcome = Arrays.deepHashCode(new Object[] {call.call()});
        } catch (Exception e) {
            outcome = e.getClass().getName().hashCode();
        }
        sums.put(what, sums.getOrDefault(what, 0) * 33 + outcome);
    }

    static int length() { return random.nextInt(1 << 3 + random.nextInt(6)); }

    /** Mostly within the length. */
    static int index(int length) { return random.nextInt(length + 3) - 1; }

    static byte[] bytes(int n) {
        byte[] bytes = new byte[n];
        random.nextBytes(bytes);
        return bytes;
    }

    static char oddChar() { return "c\u007f\u0080\u00ff\u0100\u6100\u6161\uffff".charAt(random.nextInt(8)); }

    static String withOddChar(String s) {
        char[] chars = s.toCharArray();
        if (chars.length > 0) chars[random.nextInt(chars.length)] = oddChar();
        return new String(chars);
    }

    static void strings() {
        StringBuilder plain = new StringBuilder();
        for (int n = length(); n > 0; n--) plain.append(random.nextInt(5) == 0 ? 'b' : 'a');
        String s = withOddChar(plain.toString()), t = withOddChar(random.nextBoolean() ? s : plain.toString());
        int from = random.nextInt(t.length() + 1), i = index(s.length()), j = index(s.length());
        String wanted = t.substring(from, Math.min(t.length(), from + (random.nextBoolean() ? length() : random.nextInt(9))));
        note("compare", () -> List.of(s.compareTo(t), t.compareTo(s), s.compareTo(s + "a"), s.compareTo(wanted), s.hashCode()));
        note("indexOf", () -> List.of(s.indexOf(wanted), s.indexOf(wanted, i), new StringBuilder(s).append('b').indexOf(wanted, j), s.contains(wanted)));
        note("indexOf char", () -> List.of(s.indexOf(oddChar()), s.indexOf(oddChar(), i), s.indexOf('b', j), s.indexOf(-1), s.indexOf(0x10061)));
        note("getChars", () -> { char[] chars = new char[s.length()]; s.getChars(Math.min(i, j), Math.max(i, j), chars, random.nextInt(4)); return chars; });
        note("from chars", () -> new String(s.toCharArray(), i, j / 2));
        note("narrowing", () -> List.of(s.substring(Math.min(i, j), Math.max(i, j)), new StringBuilder(s).deleteCharAt(i).toString()));
        note("widening", () -> new StringBuilder(s).append('\u20ac').append(t).insert(i, wanted).toString());
        for (var charset : List.of(UTF_8, ISO_8859_1, US_ASCII)) {
            note("charsets", () -> new Object[] {s.getBytes(charset), new String(s.getBytes(UTF_8), charset), charset.decode(ByteBuffer.wrap(s.getBytes(UTF_8))).toString()});
            note("encoders", () -> {
                CharBuffer in = CharBuffer.wrap(s.toCharArray(), i, s.length() - i);
                ByteBuffer out = ByteBuffer.allocate(j);
                return new Object[] {charset.newEncoder().encode(in, out, true).toString(), in.position(), out.array()};
            });
        }
    }

    static void base64() {
        byte[] data = bytes(length());
        int kind = random.nextInt(3);
        var encoder = List.of(Base64.getEncoder(), Base64.getUrlEncoder().withoutPadding(), Base64.getMimeEncoder()).get(kind);
        var decoder = List.of(Base64.getDecoder(), Base64.getUrlDecoder(), Base64.getMimeDecoder()).get(random.nextInt(9) == 0 ? 0 : kind);
        byte[] text = encoder.encode(data);
        note("Base64", () -> new Object[] {text, decoder.decode(text)});
        note("Base64 in place", () -> { byte[] both = text.clone(); return new Object[] {decoder.decode(both, both), both}; });
        if (text.length > 0) text[random.nextInt(text.length)] = (byte) random.nextInt();
        byte[] room = new byte[data.length + random.nextInt(4)];
        note("Base64 changed", () -> decoder.decode(text, room));
        note("Base64 changed", () -> room);
    }

    record Point(int x) {}

    static class Sheep implements Cloneable {
        long weight = random.nextLong();
        String name = "Dolly";

        Sheep copy() throws CloneNotSupportedException { return (Sheep) super.clone(); }
    }

    static class Single {
        Object copy() throws CloneNotSupportedException { return super.clone(); }
    }

    static void arrays() {
        byte[] data = bytes(random.nextInt(30) == 0 ? 9000 : length()), other = data.clone();
        if (data.length > 0) other[random.nextInt(data.length)] ^= 1 << random.nextInt(9);
        int i = index(data.length), j = index(data.length);
        short[] shorts = new short[data.length / 2];
        ByteBuffer.wrap(data).asShortBuffer().get(shorts);
        note("hash", () -> List.of(Arrays.hashCode(data), Arrays.hashCode(shorts)));
        note("mismatch", () -> List.of(Arrays.mismatch(data, other), Arrays.compare(data, i, data.length, other, i, other.length),
                ByteBuffer.allocateDirect(data.length).put(data).flip().asIntBuffer().mismatch(ByteBuffer.wrap(other).asIntBuffer()),
                ByteBuffer.allocateDirect(data.length).put(data).position(i).mismatch(ByteBuffer.wrap(other).position(i))));
        for (Checksum sum : List.of(new Adler32(), new CRC32())) {
            note("checksums", () -> { sum.update(data); sum.update(i * 77); sum.update(other, i, j / 2); return sum.getValue(); });
        }

        Object[] mixed = new Object[length() % 20];
        Arrays.setAll(mixed, k -> switch (random.nextInt(25)) { case 0 -> "text"; case 1, 2 -> null; case 3, 4 -> 1L; default -> k; });
        Number[] numbers = new Number[mixed.length];
        int from = index(mixed.length), n = index(mixed.length) / 2;
        Class<?> type = new Class<?>[] {Number[].class, Object[].class, Comparable[].class, int[].class, String.class, null}[random.nextInt(6)];
        note("arraycopy", () -> { System.arraycopy(mixed, from, numbers, random.nextInt(3), n); return 0; });
        note("arraycopy", () -> numbers);
        note("arraycopy kinds", () -> { System.arraycopy(random.nextBoolean() ? data : mixed, 0, List.of(shorts, numbers, "").get(random.nextInt(3)), 0, 0); return 0; });
        @SuppressWarnings("unchecked") Class<Object[]> arrayType = (Class<Object[]>) type;
        note("copyOf", () -> describe(Arrays.copyOf(mixed, from + n, arrayType)));
        note("copyOfRange", () -> describe(Arrays.copyOfRange(mixed, from, from + n, arrayType)));
        Class<?> component = new Class<?>[] {Point.class, long.class, int[].class, void.class, null}[random.nextInt(5)];
        note("newInstance", () -> describe(Array.newInstance(component, from)));
        note("getLength", () -> Array.getLength(new Object[] {data, mixed, "", null}[random.nextInt(4)]));
        note("clone", () -> { Sheep sheep = new Sheep(), copy = sheep.copy(); return List.of(copy != sheep, copy.weight, copy.name); });
        note("clone", () -> new Single().copy());
    }

    static Object describe(Object array) { return new Object[] {array.getClass().getName(), Array.getLength(array), array}; }

    static BigInteger number(int bits) {
        return random.nextInt(5) == 0 ? BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.valueOf(random.nextInt(3))) : new BigInteger(bits, random);
    }

    static void numbers() {
        BigInteger a = number(length() * 12), b = number(length() * 5), modulus = number(1 + length() * 4).setBit(0), exponent = number(length() % 70);
        int distance = length();
        note("multiply", () -> List.of(a.multiply(b), a.multiply(a), b.negate().pow(3)));
        note("shift", () -> List.of(a.shiftLeft(distance), a.shiftRight(distance), a.negate().shiftRight(distance)));
        note("modPow", () -> List.of(a.modPow(exponent, modulus), b.modPow(exponent, modulus.shiftLeft(distance % 3))));

        // The product is near a tie between two floats, which the addend breaks.
        float x = 1 + random.nextInt(1 << 12) * 0x1p-12f, y = 1 + random.nextInt(1 << 12) * 0x1p-12f;
        note("fma", () -> Math.fma(x, y, Math.scalb(random.nextInt(3) - 1f, -random.nextInt(100))));
        float[] edges = {0f, -0f, x, -y, Float.MIN_VALUE, Float.MAX_VALUE, -Float.MAX_VALUE, 1 / 0f, -1 / 0f, Float.NaN, Float.intBitsToFloat(random.nextInt())};
        note("fma edges", () -> StrictMath.fma(edges[random.nextInt(11)], edges[random.nextInt(11)], edges[random.nextInt(11)]));
    }

    public static void main(String[] args) {
        for (int round = Integer.getInteger("rounds", 1500); round > 0; round--) {
            strings();
            base64();
            arrays();
            numbers();
        }
        sums.forEach((what, sum) -> System.out.println(what + " " + sum));
    }
}
