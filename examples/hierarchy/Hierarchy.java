import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/** Shows who loads what, and that a class is its name together with its loader. */
public class Hierarchy {
    public static class Plugin implements Supplier<String> {
        private static int calls;

        @Override
        public String get() {
            return "call " + ++calls + " in the " + nameOf(getClass().getClassLoader()) + " loader's Plugin";
        }

        static String nameOf(ClassLoader loader) {
            // Run as a source file, the program has a loader with no name.
            return loader == null ? "bootstrap" : Objects.requireNonNullElse(loader.getName(), "source");
        }
    }

    /** Defines its own Plugin, and leaves every other class to its parent. */
    static class ChildFirst extends ClassLoader {
        ChildFirst() {
            super("custom", Hierarchy.class.getClassLoader());
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.equals(Plugin.class.getName())) {
                return super.loadClass(name, resolve);
            }
            try (InputStream in = getResourceAsStream(name + ".class")) {
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        System.out.println("Running on " + System.getProperty("java.vm.name") + ", with the class library of JDK "
                + Runtime.version().feature());

        ClassLoader custom = new ChildFirst();
        System.out.print("\nDelegation: ");
        for (ClassLoader loader = custom; loader != null; loader = loader.getParent()) {
            System.out.print(Plugin.nameOf(loader) + " -> ");
        }
        System.out.println("bootstrap\n\nThe custom loader is asked for four classes:");
        Class<?> last = null;
        for (String name : List.of("java.lang.String", "java.sql.Date", "Hierarchy", Plugin.class.getName())) {
            last = Class.forName(name, false, custom);
            System.out.printf("  %-17s defined by %s%n", name, Plugin.nameOf(last.getClassLoader()));
        }

        System.out.println("\nTwo classes named Plugin, each with its own static fields:");
        Supplier<?> ours = new Plugin();
        Supplier<?> theirs = (Supplier<?>) last.getConstructor().newInstance();
        List.of(ours, ours, theirs).forEach(plugin -> System.out.println("  " + plugin.get()));
        try {
            Plugin.class.cast(theirs);
        } catch (ClassCastException e) {
            System.out.println("  " + e);
        }
    }
}
