import java.lang.reflect.InvocationTargetException;
import java.net.*;
import java.nio.file.*;

/** A library belongs to one loader, and goes with it. */
public class Loaders {
    static volatile boolean unloaded;
    static String folder = System.getProperty("java.library.path");

    static ClassLoader newLoader() {
        return new URLClassLoader(new URL[] {Loaders.class.getProtectionDomain().getCodeSource().getLocation()}, null);
    }

    static void load(ClassLoader loader, String file) throws Exception {
        try {
            System.out.println(loader.loadClass("Plugin").getMethod("load", String.class).invoke(null, folder + "/" + file));
        } catch (InvocationTargetException e) {
            System.out.println(e.getCause().toString().replace(folder, ""));
        }
    }

    static void loadInTwo() throws Exception {
        ClassLoader first = newLoader();
        load(first, "libplugin.so");
        load(first, "libplugin.so");
        load(newLoader(), "libplugin.so");
        try {
            Plugin.own();
        } catch (UnsatisfiedLinkError e) {
            System.out.println(e);
        }
        java.lang.ref.Reference.reachabilityFence(first);
    }

    public static void main(String[] args) throws Exception {
        // On a thread of its own, so that no stale frame keeps the loader alive.
        var task = new java.util.concurrent.FutureTask<>(() -> { loadInTwo(); return null; });
        new Thread(task).start();
        task.get();
        for (int i = 0; i < 200 && !unloaded; i++) {
            System.gc();
            Thread.sleep(20);
        }
        System.out.println("unloaded " + unloaded);
        load(newLoader(), "libplugin.so");
        load(newLoader(), "libtoonew.so");
        load(newLoader(), "libzip.so"); // only a namesake of the JDK's
        load(newLoader(), "libnet.so");
    }
}
