public class Natives {
    public static native int add(int a, int b);
    public static native String add(String a, String b);
    public native String describe(byte[] data);
    public static native Object run(String what) throws java.io.IOException;
    public static native Runnable wrongResult();
    public static native void wrongArity(int a);
    public static native void missing();
    public static native int recurse(int depth);

    public static String caught(String what) {
        try {
            return "returned " + run(what);
        } catch (Exception e) {
            return "caught " + e;
        }
    }

    public static Object runWithLocal(String what) throws Exception {
        Calls.setLocal("outer");
        try {
            return run(what);
        } finally {
            Calls.setLocal(null);
        }
    }

    public static void onOwnThread(Runnable task) throws InterruptedException {
        Thread thread = new Thread(task, "own");
        thread.start();
        thread.join();
    }

    interface Shape {
        double area();
        String name();
        default String label() { return name() + " of " + area(); }
    }

    static String show(Shape shape) { return shape.label(); }
}
