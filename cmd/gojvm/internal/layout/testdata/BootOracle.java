import java.io.InputStream;
import java.lang.reflect.Method;
import java.nio.file.*;
import java.util.*;
import java.util.zip.CRC32;

/**
 * Has a Spring Boot launcher make its loader, and prints for each class name in a file the
 * URL of the jar or folder that it comes from and the CRC of its bytes, or "-".
 */
public class BootOracle {
    public static void main(String[] args) throws Exception {
        ClassLoader loader = loaderOf(args[0]);
        StringBuilder out = new StringBuilder();
        for (String name : Files.readAllLines(Path.of(args[1]))) {
            String file = name.replace('.', '/') + ".class";
            Object from = null;
            try {
                Class<?> c = loader.loadClass(name);
                from = c.getModule().isNamed() ? "jrt:" : c.getProtectionDomain().getCodeSource().getLocation();
            } catch (ClassNotFoundException e) {
                out.append("-\n");
                continue;
            } catch (LinkageError e) { // it is there, but extends an optional dependency
            }
            if (from == null) { // also for the jarmode classes, which the launcher defines again
                String url = loader.getResource(file).toString();
                from = url.substring(0, url.lastIndexOf(file));
            }
            CRC32 crc = new CRC32();
            try (InputStream in = loader.getResourceAsStream(file)) {
                crc.update(in.readAllBytes());
            }
            out.append(from).append(' ').append(crc.getValue()).append('\n');
        }
        System.out.print(out);
    }

    static ClassLoader loaderOf(String mainClass) throws Exception {
        Object launcher = Class.forName(mainClass).getConstructor().newInstance();
        if (mainClass.contains(".launch.")) {
            Class.forName("org.springframework.boot.loader.net.protocol.Handlers").getMethod("register").invoke(null);
            Object urls = method(launcher, "getClassPathUrls").invoke(launcher);
            return (ClassLoader) method(launcher, "createClassLoader", Collection.class).invoke(launcher, urls);
        }
        if (!(boolean) method(launcher, "isExploded").invoke(launcher)) {
            Class.forName("org.springframework.boot.loader.jar.JarFile").getMethod("registerUrlProtocolHandler").invoke(null);
        }
        Object archives = method(launcher, "getClassPathArchivesIterator").invoke(launcher);
        return (ClassLoader) method(launcher, "createClassLoader", Iterator.class).invoke(launcher, archives);
    }

    static Method method(Object launcher, String name, Class<?>... parameters) {
        for (Class<?> c = launcher.getClass(); ; c = c.getSuperclass()) {
            try {
                Method m = c.getDeclaredMethod(name, parameters);
                m.setAccessible(true);
                return m;
            } catch (NoSuchMethodException e) {
                // try the superclass
            }
        }
    }
}
