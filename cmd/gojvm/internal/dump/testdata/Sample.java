package demo;

import java.io.IOException;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.List;

@Sample.Note(text = "caf\u00e9\n", sizes = {1, 2}, type = int[].class, policy = RetentionPolicy.CLASS)
public sealed class Sample<T extends Number & Comparable<T>> permits Sample.Leaf {
    @Deprecated static final double HUGE = 1 / 0.0;
    private List<@Use ? extends T> items;

    @Retention(RetentionPolicy.RUNTIME)
    @interface Note {
        String text();
        long[] sizes();
        Class<?> type();
        RetentionPolicy policy();
        char mark() default 'x';
    }

    @Target(ElementType.TYPE_USE)
    @interface Use {}

    static final class Leaf extends Sample<Integer> {}

    record Point(@Use int x, List<String> names) {}

    int pick(@Deprecated int key, Object... rest) throws IOException {
        try {
            key += 300;
            switch (key) {
                case -1: return new int[key].length;
                case 1000: return ((@Use String) rest[0]).length();
            }
        } catch (IllegalStateException e) {
            Runnable r = e::toString;
        }
        return key;
    }
}
