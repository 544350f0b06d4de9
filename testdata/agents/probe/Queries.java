import java.lang.instrument.Instrumentation;
import java.net.*;
import java.util.*;
import java.util.jar.JarFile;

/** Lists of classes, sizes, search paths and modules. */
class Queries {
    static String where(String name) throws Exception {
        ClassLoader loader = Class.forName(name).getClassLoader();
        return (loader == null ? "bootstrap" : loader.getName()) + ", resource " + (ClassLoader.getSystemResource(name + ".class") != null);
    }

    static void run() throws Exception {
        Instrumentation inst = Probe.inst;
        Runnable lambda = () -> {};
        Class<?>[] wanted = {Queries.class, Queries[][].class, int[].class, int.class, lambda.getClass(), String.class};
        ClassLoader child = new URLClassLoader(new URL[0]);
        Class.forName("Queries", false, child);
        for (Class<?>[] list : new Class<?>[][] {inst.getAllLoadedClasses(), inst.getInitiatedClasses(Queries.class.getClassLoader()),
                inst.getInitiatedClasses(null), inst.getInitiatedClasses(child)}) {
            for (Class<?> c : wanted) System.out.print(Collections.frequency(Arrays.asList(list), c));
            System.out.println();
        }
        System.out.println("sizes " + (inst.getObjectSize(new long[101]) - inst.getObjectSize(new long[1])) + " "
                + inst.getObjectSize(new byte[3]) % 8 + " " + (inst.getObjectSize(new Object()) > 0));

        Probe.attempt("Boot-Class-Path", () -> where("InManifest"));
        Probe.attempt("before", () -> where("OnBoot"));
        inst.appendToBootstrapClassLoaderSearch(new JarFile(System.getProperty("folder") + "/boot.jar"));
        inst.appendToSystemClassLoaderSearch(new JarFile(System.getProperty("folder") + "/system.jar"));
        Probe.attempt("boot", () -> where("OnBoot"));
        Probe.attempt("system", () -> where("OnSystem"));

        Module base = Object.class.getModule(), own = Queries.class.getModule();
        Probe.Action open = () -> String.class.getDeclaredField("value").trySetAccessible() + " " + base.canUse(Runnable.class);
        Probe.attempt("closed", open);
        inst.redefineModule(base, Set.of(own), Map.of("jdk.internal.misc", Set.of(own)), Map.of("java.lang", Set.of(own)), Set.of(Runnable.class), Map.of());
        Probe.attempt("opened", open);
        Probe.attempt("exported", () -> Class.forName("jdk.internal.misc.VM").getMethod("isBooted").invoke(null));
    }
}

class InManifest {}
class OnBoot {}
class OnSystem {}
