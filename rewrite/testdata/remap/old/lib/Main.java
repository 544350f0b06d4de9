package old.lib;

import java.io.*;
import java.lang.annotation.*;
import java.util.*;

/** Prints what reflection says of it. Every name with "old" in it is to be renamed, and no string. */
public class Main {
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.TYPE, ElementType.TYPE_USE, ElementType.PARAMETER})
    @interface Mark {
        Class<?> oldKind() default Square.class;

        Color color() default Color.RED;
    }

    enum Color { RED }

    public interface Shape extends Serializable {
        int oldArea(Main scale);
    }

    public static class Square implements Shape {
        int oldSide = 3;

        public int oldArea(Main scale) {
            return oldSide * oldSide;
        }

        private String oldSecret() {
            return "square";
        }
    }

    static class Tile extends Square {
        String oldSecret2() {
            return oldSecret();
        }

        String oldSecret() {
            return "tile";
        }
    }

    sealed interface Node permits Leaf {}

    record Leaf(@Mark List<Main> oldItems) implements Node {}

    @Mark(oldKind = Tile[].class)
    class Box<L extends Shape & Comparable<L>, T extends Main> {
        class OldLid<E> {}

        Box<L, T>.OldLid<Main[]> lid;
    }

    static int oldSeven(Main scale) {
        return 7;
    }

    static Object local(@Mark Main unused) {
        class OldLocal {}
        return new OldLocal();
    }

    public static void main(String[] args) throws Exception {
        @Mark Tile tile = (@Mark Tile) new Tile();
        List<Shape> shapes = new ArrayList<>(List.<Shape>of(tile, Main::oldSeven));
        var bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(shapes.get(1));
        shapes.add((Shape) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject());
        shapes.add(ServiceLoader.load(Shape.class).findFirst().get());
        for (Shape shape : shapes) System.out.println(shape.oldArea(null));
        System.out.println(tile.oldArea(null) + tile.oldSide + tile.oldSecret2() + ((Square) tile).oldSecret());
        System.out.println(new Leaf(List.of()) + " " + Leaf.class.getRecordComponents()[0].getGenericType());
        System.out.println(Leaf.class.getRecordComponents()[0].getAccessor() + " " + Node.class.getPermittedSubclasses()[0]);
        System.out.println(Box.class.getAnnotation(Mark.class).oldKind() + " " + Box.class.toGenericString());
        System.out.println(Box.class.getDeclaredField("lid").getGenericType() + " " + Box.OldLid.class.getSimpleName());
        Class<?> local = local(null).getClass();
        System.out.println(local.getSimpleName() + " " + local.getEnclosingMethod() + " " + local.getNestHost());
        System.out.println(local.getEnclosingMethod().getParameters()[0].getAnnotation(Mark.class).oldKind());
        System.out.println(Main.class.getModule());
    }
}
