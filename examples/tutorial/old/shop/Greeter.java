package shop;

/** An earlier version, which cannot greet by name. */
public class Greeter {
    public static String greet() {
        return "Hello";
    }
}
