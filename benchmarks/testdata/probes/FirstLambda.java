import java.util.function.IntFunction;

/** Uses each of javac's three bootstrap methods once. */
public class FirstLambda {
    record Named(int number, String name) {}

    public static void main(String[] args) {
        IntFunction<Named> make = n -> new Named(n, "number " + n);
        System.out.println(make.apply(args.length));
    }
}
