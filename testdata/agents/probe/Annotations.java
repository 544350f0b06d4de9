import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.Arrays;

/** Reflective objects keep the annotations that they were made with, even if they parse them later. */
class Annotations {
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.TYPE, ElementType.METHOD, ElementType.FIELD, ElementType.PARAMETER})
    @interface Note {
        String text();
        long number() default 0;
        double[] more() default {};
        Class<?> type() default void.class;
        ElementType kind() default ElementType.TYPE;
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE_USE)
    @interface Use { int value(); }

    static String show(Note n) {
        return n.text() + n.number() + Arrays.toString(n.more()) + n.type() + n.kind();
    }

    static void show(Method m, Field f) {
        System.out.println(show(m.getAnnotation(Note.class)) + " " + show((Note) m.getParameterAnnotations()[0][0]) + " " + show(f.getAnnotation(Note.class)));
    }

    static void run() throws Exception {
        Class<?> c = Noted0.class;
        Method[] methods = new Method[3];
        Field[] fields = new Field[3];
        for (int i = 0; i < 3; i++) {
            if (i > 0) Probe.redefine(Probe.variant(c, "Noted" + i));
            methods[i] = c.getDeclaredMethod("method", int.class);
            fields[i] = c.getDeclaredField("field");
            System.out.println(show(c.getAnnotation(Note.class)) + " " + methods[i].getAnnotatedReturnType());
        }
        for (int i = 0; i < 3; i++) show(methods[i], fields[i]);
    }
}

@Annotations.Note(text = "class zero")
class Noted0 {
    @Annotations.Note(text = "field zero") int field;
    @Annotations.Note(text = "zero", number = 1L << 40) @Annotations.Use(0) int method(@Annotations.Note(text = "p0") int p) { return 0; }
}

@Annotations.Note(text = "class one", kind = ElementType.FIELD)
class Noted1 {
    @Annotations.Note(text = "field one", type = String.class) int field;
    @Annotations.Note(text = "one", more = {1.5, -0.0}) @Annotations.Use(1) int method(@Annotations.Note(text = "p1") int p) { return "moved".length(); }
}

@Annotations.Note(text = "class two")
class Noted2 {
    @Annotations.Note(text = "field two") int field;
    @Annotations.Note(text = "two", more = 2.5) @Annotations.Use(2) int method(@Annotations.Note(text = "p2") int p) { return Math.abs(p) + 123456; }
}
