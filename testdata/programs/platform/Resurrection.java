// A phantom reference outlasts the finalizer of its referent, which may save it. A weak one does not.
import java.lang.ref.*;
import java.util.concurrent.*;

public class Resurrection {
    static final BlockingQueue<Object> saved = new LinkedBlockingQueue<>();
    static final ReferenceQueue<Object> queue = new ReferenceQueue<>();
    static Reference<Object> weak, phantom, unqueued;

    @Override
    @SuppressWarnings({"deprecation", "removal"})
    protected void finalize() {
        saved.add(this);
    }

    static void make() {
        Object o = new Resurrection();
        weak = new WeakReference<>(o);
        phantom = new PhantomReference<>(o, queue);
        unqueued = new PhantomReference<>(o, null);
    }

    static void show() {
        System.out.println(weak.refersTo(null) + " " + phantom.refersTo(null) + " " + unqueued.refersTo(null));
    }

    static void awaitFinalizer() throws InterruptedException {
        while (saved.isEmpty()) {
            System.gc();
            Thread.sleep(10);
        }
        System.gc();
        System.out.println(phantom.refersTo(saved.peek()) + " " + phantom.refersTo(queue) + " " + queue.poll());
    }

    public static void main(String[] args) throws Exception {
        make();
        awaitFinalizer();
        show();
        saved.clear();
        do System.gc(); while (queue.remove(20) == null);
        System.gc();
        show();
    }
}
