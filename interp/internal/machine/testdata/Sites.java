import java.lang.invoke.*;
import java.util.function.*;

/** Calls small methods from every kind of call site. */
public class Sites {
    static class Base { public Base() {} }
    static class Derived extends Base { public Derived() {} }

    int value = 1;

    int overridable() { return value; }
    final int get() { return value; }
    final void set(int v) { value = v; }
    static void empty() {}

    static final MethodHandle GET;
    static {
        try {
            GET = MethodHandles.lookup().findVirtual(Sites.class, "get", MethodType.methodType(int.class));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static int all() throws Throwable {
        Sites s = new Sites();
        new Derived();
        empty();
        s.set(2);
        ToIntFunction<Sites> reference = Sites::get;
        return s.overridable() + s.get() + reference.applyAsInt(s) + (int) GET.invokeExact(s) + (int) Math.sqrt(4) + (int) Math.pow(2, 1);
    }
}
