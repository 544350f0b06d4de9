import java.io.IOException;
import java.util.zip.ZipFile;

/**
 * Runs probes on the real JVM. The archive holds CASE/parent/ and CASE/child/ folders of classes;
 * each line of its entry "probes" is a case and a class. Prints what its get() returns or throws.
 */
public class Oracle {
    static class Folder extends ClassLoader {
        final ZipFile zip;
        final String prefix;

        Folder(ZipFile zip, String scenario, String name, ClassLoader parent) {
            super(name, parent);
            this.zip = zip;
            this.prefix = scenario + "/" + name + "/";
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) return loaded;
            var entry = zip.getEntry(prefix + name.replace('.', '/') + ".class");
            if (entry == null) return super.loadClass(name, resolve);
            try (var in = zip.getInputStream(entry)) {
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        try (ZipFile zip = new ZipFile(args[0])) {
            for (String line : new String(zip.getInputStream(zip.getEntry("probes")).readAllBytes()).split("\n")) {
                String[] words = line.split(" ");
                ClassLoader child = new Folder(zip, words[0], "child", new Folder(zip, words[0], "parent", null));
                try {
                    Object probe = Class.forName(words[1].replace('/', '.'), true, child).getConstructor().newInstance();
                    System.out.println(((java.util.function.Supplier<?>) probe).get());
                } catch (LinkageError e) {
                    System.out.println(e.toString().split("\n")[0]);
                }
            }
        }
    }
}
