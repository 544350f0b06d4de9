package probe;

import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.ServiceLoader;
import java.util.function.Supplier;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/** Answers questions about its own loader, each given as WHAT or WHAT=NAME, with a line. */
public class Probe {
    private static final ClassLoader LOADER = Probe.class.getClassLoader();
    /** Makes a loader that is never collected stand out. */
    private static final byte[] BALLAST = new byte[1 << 18];

    public static void main(String[] questions) throws InterruptedException {
        for (String question : questions) {
            String[] parts = question.split("=", 2);
            Object answer;
            try {
                answer = answer(parts[0], parts[parts.length - 1]);
            } catch (InterruptedException e) {
                throw e;
            } catch (Exception | LinkageError e) {
                answer = e;
            }
            System.out.println(answer);
        }
    }

    private static Object answer(String what, String name) throws Exception {
        List<Object> list = new ArrayList<>();
        switch (what) {
            case "chain":
                for (ClassLoader l = LOADER; l != null; l = l.getParent()) {
                    list.add(l.getName());
                }
                return list;
            case "context":
                return Thread.currentThread().getContextClassLoader().getName();
            case "loader":
                ClassLoader definer = LOADER.loadClass(name).getClassLoader();
                return definer == null ? "bootstrap" : definer.getName();
            case "source":
                return Class.forName(name).getProtectionDomain().getCodeSource().getLocation();
            case "signed":
                return Class.forName(name).getSigners() != null;
            case "version":
                return Class.forName(name).getPackage().getImplementationVersion();
            case "call":
                return new lib.Lib().get();
            case "url":
                return LOADER.getResource(name);
            case "read":
                return text(LOADER.getResourceAsStream(name));
            case "all":
                for (URL url : Collections.list(LOADER.getResources(name))) {
                    list.add(text(url.toURI().toURL().openStream()));
                }
                return list;
            case "sibling":
                return text(new URL(LOADER.getResource(name), "sibling.txt").openStream());
            case "scan":
                return scan(LOADER.getResource(name));
            case "path":
                return List.of(((URLClassLoader) LOADER).getURLs());
            case "copy":
                try (URLClassLoader copy = new URLClassLoader("copy", ((URLClassLoader) LOADER).getURLs(), null)) {
                    return copy.loadClass(name).getClassLoader().getName();
                }
            case "services":
                ServiceLoader.load(Supplier.class).forEach(provider -> list.add(provider.get()));
                return list;
            case "installed":
                ServiceLoader.loadInstalled(Supplier.class).forEach(provider -> list.add(provider.get()));
                return list;
            case "worker":
                new Thread(Probe::work).start();
                return "working";
            case "sleep":
                Thread.sleep(Long.MAX_VALUE);
                return "woke";
            case "exit":
                System.exit(Integer.parseInt(name));
                return "survived";
            default:
                throw new IllegalArgumentException(what);
        }
    }

    /** Lists a folder of a jar, the way that component scanners do. */
    private static List<String> scan(URL folder) throws IOException {
        JarURLConnection connection = (JarURLConnection) folder.openConnection();
        connection.setUseCaches(false);
        String root = connection.getJarEntry().getName();
        List<String> found = new ArrayList<>();
        try (JarFile jar = connection.getJarFile()) {
            for (JarEntry entry : Collections.list(jar.entries())) {
                if (entry.getName().startsWith(root) && !entry.isDirectory() && !jar.isMultiRelease()) {
                    found.add(entry.getName().substring(root.length()) + ":" + entry.getSize() + ":" + text(jar.getInputStream(entry)));
                }
            }
        }
        return found;
    }

    private static void work() {
        try {
            Thread.sleep(Long.MAX_VALUE);
        } catch (InterruptedException e) {
            System.out.println("worker stopped");
        }
    }

    private static String text(InputStream in) throws IOException {
        try (in) {
            return in == null ? null : new String(in.readAllBytes(), "UTF-8");
        }
    }
}
