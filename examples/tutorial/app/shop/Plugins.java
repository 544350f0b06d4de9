package shop;

import java.nio.file.Files;
import java.nio.file.Path;

/** A class loader that defines a Greeter of its own, and leaves every other class to its parent. */
public class Plugins extends ClassLoader {
    Plugins() {
        super("plugins", getSystemClassLoader());
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes = Files.readAllBytes(Path.of(args[0]));
        Class<?> own = new Plugins().defineClass("shop.Greeter", bytes, 0, bytes.length);
        System.out.println("same class: " + (own == Greeter.class));
    }
}
