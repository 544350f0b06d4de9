// The packages that loaders list, among them those of generated classes.
import java.lang.reflect.Proxy;
import java.util.*;

public class Packages {
    public static void main(String[] args) {
        for (ClassLoader loader : new ClassLoader[] {null, ClassLoader.getPlatformClassLoader(), ClassLoader.getSystemClassLoader()}) {
            Class<?> proxy = Proxy.newProxyInstance(loader, new Class<?>[] {Runnable.class}, (self, method, values) -> null).getClass();
            System.out.println(listed(proxy.getPackageName()));
            System.out.println(proxy.getPackage() != null);
            System.out.println(listed(proxy.getPackageName()));
        }
        System.out.println(listed("java.lang") + " " + listed("") + " " + listed(java.sql.Date.class.getPackageName()) + " " + listed("javax.swing"));
    }

    static long listed(String name) {
        return Arrays.stream(Package.getPackages()).filter(p -> p.getName().equals(name)).count();
    }
}
