import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Usage: Link LIBRARY FOLDER COUNT. Links the class files FOLDER/0, FOLDER/1 and so on, each in a
 * new loader that prefers LIBRARY to the JDK. Prints a line for each: the error class, the classes
 * outside java.* that were asked for, and the message, separated by tabs. Form feeds stand for its line ends.
 */
public class Link extends ClassLoader {
    private final URLClassLoader library;
    private final List<String> asked = new ArrayList<>();

    Link(URLClassLoader library) {
        this.library = library;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (name.startsWith("java.")) {
            return super.loadClass(name, resolve);
        }
        asked.add(name.replace('.', '/'));
        URL url = library.findResource(name.replace('.', '/') + ".class");
        if (url == null) {
            return super.loadClass(name, resolve);
        }
        try (var in = url.openStream()) {
            byte[] bytes = in.readAllBytes();
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Looking for a method links the class, and runs none of it. */
    private Throwable link(byte[] bytes) {
        try {
            Class<?> c = defineClass(null, bytes, 0, bytes.length);
            MethodHandles.privateLookupIn(c, MethodHandles.lookup()).findStatic(c, "not there", MethodType.methodType(void.class));
            throw new IllegalStateException("found a method that is not there");
        } catch (NoSuchMethodException linked) {
            return null;
        } catch (IllegalAccessException e) {
            return e.getCause();
        } catch (LinkageError e) {
            return e;
        }
    }

    public static void main(String[] args) throws IOException {
        var library = new URLClassLoader(new URL[] {Path.of(args[0]).toUri().toURL()}, null);
        var out = new StringBuilder();
        for (int i = 0; i < Integer.parseInt(args[2]); i++) {
            Link loader = new Link(library);
            Throwable error = loader.link(Files.readAllBytes(Path.of(args[1], "" + i)));
            out.append(error == null ? "" : error.getClass().getName()).append('\t').append(String.join(" ", loader.asked)).append('\t');
            out.append(error == null ? "" : String.valueOf(error.getMessage()).replace('\n', '\f')).append('\n');
        }
        System.out.print(out);
    }
}
