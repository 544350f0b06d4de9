// Two threads enter a circular hierarchy at different classes, each holding the lock of a name. Neither hangs.
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;

public class CircleOfThreads extends ClassLoader {
    static { registerAsParallelCapable(); }
    static class Egg extends Hen {}
    static class Hen extends Nil {}
    static class Nil {}

    final Thread first = Thread.currentThread();
    final CountDownLatch secondHasHen = new CountDownLatch(1);
    final FutureTask<String> second = new FutureTask<>(attempt("Hen"));

    CircleOfThreads() { super(null); }

    Callable<String> attempt(String name) {
        return () -> {
            try {
                return Class.forName("CircleOfThreads$" + name, false, this).toString();
            } catch (LinkageError e) {
                return e.getClass().getName();
            }
        };
    }

    @Override
    public Class<?> loadClass(String name) throws ClassNotFoundException {
        if (name.endsWith("Hen") && Thread.currentThread() == first && secondHasHen.getCount() > 0) {
            new Thread(second).start();
            while (secondHasHen.getCount() > 0) Thread.yield();
        }
        return super.loadClass(name);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (name.endsWith("Hen")) secondHasHen.countDown();
        try (var in = getSystemResourceAsStream(name + ".class")) {
            byte[] b = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1).replace("$Nil", "$Egg").getBytes(StandardCharsets.ISO_8859_1);
            return defineClass(name, b, 0, b.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    public static void main(String[] args) throws Exception {
        CircleOfThreads loader = new CircleOfThreads();
        System.out.println(loader.attempt("Egg").call() + " " + loader.second.get());
    }
}
