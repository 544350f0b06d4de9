// StackWalker across batches, within another walk, and with each option.
import java.lang.StackWalker.Option;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

public class Walks {
    static List<String> at(int depth, StackWalker walker) {
        return depth > 0 ? at(depth - 1, walker) : walker.walk(s -> s.map(f -> f.getMethodName() + f.getByteCodeIndex()).toList());
    }

    public static long hidden() { return StackWalker.getInstance(Option.SHOW_HIDDEN_FRAMES).walk(s -> s.filter(f -> f.getClassName().contains("$$Lambda")).count()); }

    public static void main(String[] args) {
        for (int estimate : new int[] {1, 9, 500}) {
            for (int depth = 0; depth < 80; depth++) System.out.print(at(depth, StackWalker.getInstance(Set.of(), estimate)).hashCode() + " ");
            System.out.println();
        }
        StackWalker walker = StackWalker.getInstance();
        System.out.println((long) walker.walk(outer -> walker.walk(inner -> inner.filter(f -> f.getClassName().equals("Walks")).count()) * 100 + outer.count()));
        java.util.function.LongSupplier throughLambda = Walks::hidden;
        System.out.println(throughLambda.getAsLong());
        try {
            StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE).getCallerClass();
        } catch (IllegalCallerException e) {
            System.out.println("no caller");
        }
        System.out.println(walker.walk(Stream::findFirst).get().toStackTraceElement());
    }
}
