package shop;

public class Main {
    public static void main(String[] args) {
        System.out.println(Greeter.greet("world"));
    }
}
