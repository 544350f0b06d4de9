import java.nio.file.Files;
import java.nio.file.Path;

/** Loads the classes that a file lists. With a second argument it has them linked too, which verifies them. */
public class Load {
    public static void main(String[] args) throws Exception {
        int failed = 0;
        for (String name : Files.readAllLines(Path.of(args[0]))) {
            try {
                Class<?> loaded = Class.forName(name, false, Load.class.getClassLoader());
                if (args.length > 1) loaded.getDeclaredConstructors();
            } catch (ClassNotFoundException | LinkageError e) {
                failed++;
            }
        }
        System.out.println(failed);
    }
}
