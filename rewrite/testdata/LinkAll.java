import java.nio.file.Files;
import java.nio.file.Path;

/** Links the classes that a file lists, which verifies them, and prints each that fails with its error. */
public class LinkAll {
    public static void main(String[] args) throws Exception {
        for (String name : Files.readAllLines(Path.of(args[0]))) {
            try {
                Class.forName(name, false, ClassLoader.getSystemClassLoader()).getDeclaredConstructors();
            } catch (ClassNotFoundException | LinkageError e) {
                System.out.println(name + " " + e.getClass().getSimpleName());
            }
        }
    }
}
