import java.io.File;
import java.lang.instrument.Instrumentation;
import java.net.*;
import java.util.*;
import java.util.jar.JarFile;

/** Mounts JVM-Sandbox's core, in place of its own launcher, which is not on Maven Central. */
public class SandboxLauncher {
    /** The core's own jars come first, so that it shares no library with the application. */
    static class CoreLoader extends URLClassLoader {
        CoreLoader(URL[] jars) { super(jars); }

        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> loaded = findLoadedClass(name);
            try {
                return loaded != null ? loaded : findClass(name);
            } catch (ClassNotFoundException e) {
                return super.loadClass(name, resolve);
            }
        }
    }

    public static void premain(String options, Instrumentation inst) throws Exception { mount("agent", options, inst); }

    public static void agentmain(String options, Instrumentation inst) throws Exception { mount("attach", options, inst); }

    /** The options are the sandbox's home, and the folder of its jars. */
    static void mount(String mode, String options, Instrumentation inst) throws Exception {
        String[] paths = options.split(",");
        List<URL> core = new ArrayList<>();
        for (File jar : new File(paths[1]).listFiles()) {
            if (jar.getName().startsWith("sandbox-spy")) inst.appendToBootstrapClassLoaderSearch(new JarFile(jar));
            else core.add(jar.toURI().toURL());
        }
        ClassLoader loader = new CoreLoader(core.toArray(new URL[0]));
        String features = ";server.ip=127.0.0.1;server.port=0;namespace=default;mode=" + mode
                + ";sandbox_home=@;cfg=@/cfg;system_module=@/module;provider=@/provider;user_module=@/provider;".replace("@", paths[0]);
        Class<?> configure = loader.loadClass("com.alibaba.jvm.sandbox.core.CoreConfigure");
        Object configuration = configure.getMethod("toConfigure", String.class, String.class).invoke(null, features, null);
        Class<?> proxy = loader.loadClass("com.alibaba.jvm.sandbox.core.server.ProxyCoreServer");
        Object server = proxy.getMethod("getInstance").invoke(null);
        proxy.getMethod("bind", configure, Instrumentation.class).invoke(server, configuration, inst);
        InetSocketAddress address = (InetSocketAddress) proxy.getMethod("getLocal").invoke(server);
        System.out.println("mounted on " + address.getAddress().getHostAddress() + ":" + address.getPort());
    }
}
