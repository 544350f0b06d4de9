import java.io.File;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;

/** Runs each main class after the first two arguments, which are its class path, and prints what it throws. */
public class RunEach {
    public static void main(String[] args) throws Exception {
        URL[] path = {new File(args[0]).toURI().toURL(), new File(args[1]).toURI().toURL()};
        for (int i = 2; i < args.length; i++) {
            try (URLClassLoader loader = new URLClassLoader(path, null)) {
                Thread.currentThread().setContextClassLoader(loader);
                loader.loadClass(args[i]).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
                System.out.println("none");
            } catch (InvocationTargetException e) {
                System.out.println(e.getCause().getClass().getName());
            }
        }
    }
}
