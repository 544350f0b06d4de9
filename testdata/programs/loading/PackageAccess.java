// A security manager is asked before code resolves or extends a class, unless its domain has used that already.
// flags: -Djava.security.manager=allow
// until: 23
import java.security.Permission;
import java.util.concurrent.Callable;

@SuppressWarnings("removal")
public class PackageAccess {
    static class Extends extends java.sql.SQLException {}
    static class UsesAgain { static Object run() { return java.sql.Date.class; } }
    static class UsedBefore { static Object run() { return sun.misc.Signal.class; } }

    static java.lang.ref.Reference<Object> loadElsewhere() throws Exception {
        var path = new java.net.URL[] {PackageAccess.class.getProtectionDomain().getCodeSource().getLocation()};
        return new java.lang.ref.WeakReference<>(Class.forName("PackageAccess$UsesAgain", false, new java.net.URLClassLoader(path, null)));
    }

    static void attempt(Callable<?> body) {
        try {
            System.out.println(body.call());
        } catch (Exception e) {
            System.out.println(e);
        }
    }

    public static void main(String[] args) {
        System.out.println(sun.misc.Signal.class);
        java.security.AccessControlContext earlier = java.security.AccessController.getContext();
        System.setSecurityManager(new SecurityManager() {
            @Override
            public void checkPermission(Permission permission) {
                if (permission.getName().equals("java.net.preferIPv4Stack")) super.checkPermission(permission);
            }

            @Override
            public void checkPackageAccess(String name) {
                // The app loader asks too, the first time. This is about what the VM asks.
                boolean ofLoader = new Throwable().getStackTrace()[1].getMethodName().startsWith("loadClass");
                if (ofLoader && name.equals("java.awt")) throw new SecurityException("not by name");
                if (!ofLoader && (name.equals("java.sql") || name.equals("sun.misc") || name.endsWith("smartcardio"))) throw new SecurityException("not " + name);
            }
        });
        attempt(() -> java.sql.Date.class);
        attempt(() -> java.sql.Time[].class);
        attempt(() -> UsesAgain.run());
        attempt(() -> new Extends());
        attempt(() -> Class.forName("java.sql.Blob"));
        attempt(() -> java.lang.invoke.MethodType.fromMethodDescriptorString("()Ljava/awt/Point;", ClassLoader.getSystemClassLoader()));
        attempt(() -> UsedBefore.run());
        attempt(() -> {
            earlier.checkPermission(new RuntimePermission("anything"));
            return "granted";
        });
        attempt(() -> sun.misc.SignalHandler.class);
        attempt(() -> java.util.BitSet.class);
        attempt(() -> {
            var loaded = loadElsewhere();
            for (int i = 0; i < 20 && !loaded.refersTo(null); i++) System.gc();
            return loaded.refersTo(null);
        });
        attempt(() -> java.net.InetAddress.getLoopbackAddress());
        attempt(() -> java.security.Security.getProvider("SunPCSC")); // which uses classes of its own, restricted package
    }
}
