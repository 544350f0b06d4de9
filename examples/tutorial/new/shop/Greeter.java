package shop;

public class Greeter {
    public static String greet(String name) {
        return "Hello, ".concat(name);
    }
}
