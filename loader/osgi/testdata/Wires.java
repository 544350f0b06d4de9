import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.ServiceLoader;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleException;
import org.osgi.framework.launch.Framework;
import org.osgi.framework.launch.FrameworkFactory;
import org.osgi.framework.wiring.BundleWire;
import org.osgi.framework.wiring.BundleWiring;
import org.osgi.framework.wiring.FrameworkWiring;

/**
 * Resolves a folder of bundles in the framework on the class path. Arguments: the folder, a scratch folder.
 * Prints "FILE" for each resolved bundle, and "FILE NAME PROVIDER" for each package and bundle that it is wired to.
 */
public class Wires {
    public static void main(String[] args) throws Exception {
        Framework framework = ServiceLoader.load(FrameworkFactory.class).iterator().next().newFramework(Map.of(
                "org.osgi.framework.storage", args[1], "felix.log.level", "0", "felix.service.urlhandlers", "false"));
        framework.start();
        for (Path jar : Files.list(Path.of(args[0])).sorted().toList()) {
            try {
                framework.getBundleContext().installBundle(jar.getFileName().toString(), Files.newInputStream(jar));
            } catch (BundleException refused) {
                System.err.println(jar + ": " + refused);
            }
        }
        long start = System.nanoTime();
        framework.adapt(FrameworkWiring.class).resolveBundles(null);
        System.err.println("resolved in " + (System.nanoTime() - start) / 1_000_000 + " ms");
        for (Bundle bundle : framework.getBundleContext().getBundles()) {
            BundleWiring wiring = bundle.adapt(BundleWiring.class);
            if (wiring == null || bundle == framework) {
                continue;
            }
            System.out.println(file(bundle));
            for (BundleWire wire : wiring.getRequiredWires(null)) {
                String namespace = wire.getCapability().getNamespace();
                if (namespace.equals("osgi.wiring.package") || namespace.equals("osgi.wiring.bundle")) {
                    Object name = wire.getCapability().getAttributes().get(namespace);
                    System.out.println(file(bundle) + " " + name + " " + file(wire.getProviderWiring().getBundle()));
                }
            }
        }
        System.exit(0);
    }

    private static String file(Bundle bundle) {
        return bundle.getBundleId() == 0 ? "system" : bundle.getLocation();
    }
}
