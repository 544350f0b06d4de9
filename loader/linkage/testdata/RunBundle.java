import java.io.File;
import java.util.Arrays;
import java.util.Map;
import org.apache.felix.framework.FrameworkFactory;
import org.osgi.framework.Bundle;
import org.osgi.framework.launch.Framework;

/** Installs a folder of bundles in Felix, and runs app.Main of the last. */
public class RunBundle {
    public static void main(String[] args) throws Exception {
        Framework felix = new FrameworkFactory().newFramework(Map.of("org.osgi.framework.storage", args[1]));
        felix.start();
        File[] jars = new File(args[0]).listFiles();
        Arrays.sort(jars);
        Bundle last = null;
        for (File jar : jars) last = felix.getBundleContext().installBundle(jar.toURI().toString());
        try {
            last.loadClass("app.Main").getMethod("main", String[].class).invoke(null, (Object) args);
        } finally {
            felix.stop();
        }
    }
}
