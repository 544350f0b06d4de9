import java.util.*;
import java.util.stream.IntStream;

/** Small calls of the class library. */
class Library {
    static void addTo(Map<String, Cliffs.Idiom> idioms) {
        idioms.put("fma", Library::fma);
        idioms.put("mathFunctions", Library::mathFunctions);
        idioms.put("stream", Library::stream);
        idioms.put("hashMap", Library::hashMap);
        idioms.put("stringBuilder", Library::stringBuilder);
        idioms.put("checkedArraycopy", Library::checkedArraycopy);
        idioms.put("clone", Library::cloning);
        idioms.put("toArray", Library::toArray);
    }

    static final List<String> words = new ArrayList<>(IntStream.range(0, 32).mapToObj(i -> "word" + i * i * i).toList());
    static final Object[] untyped = words.toArray();
    static final String[] typed = new String[untyped.length];
    static final int[] digits = {2, 7, 1, 8, 2, 8, 1, 8};
    static final Object[] kept = new Object[256];

    static long fma(int n) {
        float x = 1;
        for (int i = 0; i < n; i++) x = Math.fma(x, 0.75f, i & 15);
        return Float.floatToIntBits(x);
    }

    /** The sum is rounded, since Math may differ between VMs in the last bit. */
    static long mathFunctions(int n) {
        double sum = 0;
        for (int i = 0; i < n; i++) {
            double x = 0.5 + (i & 63) / 8.0;
            sum += Math.sin(x) + Math.log(x) + Math.exp(-x) + Math.pow(x, 1.3);
        }
        return Math.round(sum * 1000);
    }

    static long stream(int n) {
        long sum = 0;
        for (int i = 0; i < n; i++) sum = Cliffs.mix(sum, words.stream().filter(word -> word.length() > 6).mapToInt(String::length).sum());
        return sum;
    }

    static long hashMap(int n) {
        Map<String, Integer> counts = new HashMap<>();
        for (int i = 0; i < n; i++) counts.merge(words.get(i & 31), 1, Integer::sum);
        return counts.hashCode();
    }

    static long stringBuilder(int n) {
        long sum = 0;
        for (int i = 0; i < n; i++) {
            StringBuilder line = new StringBuilder();
            for (int j = 0; j < 4; j++) line.append(words.get(i + j & 31)).append('=').append(j * 1000);
            sum = Cliffs.mix(sum, line.toString().length());
        }
        return sum;
    }

    static long checkedArraycopy(int n) {
        for (int i = 0; i < n; i++) System.arraycopy(untyped, i & 1, typed, 0, 31);
        return typed[7].hashCode();
    }

    static long cloning(int n) {
        for (int i = 0; i < n; i++) kept[i & 255] = digits.clone();
        return Arrays.hashCode((int[]) kept[0]);
    }

    static long toArray(int n) {
        for (int i = 0; i < n; i++) kept[i & 255] = words.toArray(new String[0]);
        return Arrays.hashCode((String[]) kept[0]);
    }
}
