import java.lang.instrument.ClassDefinition;
import java.util.Arrays;

/** What may not change is refused, and leaves every class of the call as it was. */
class Refusals {
    static void run() throws Throwable {
        for (char variant = 'A'; variant <= 'L'; variant++) {
            ClassDefinition definition = Probe.variant(Shape0.class, "Shape" + variant);
            Probe.attempt("Shape" + variant, () -> Probe.redefine(Probe.variant(Other0.class, "Other1"), definition));
        }
        byte[] good = Probe.bytesOf("Shape0"), future = good.clone();
        future[7] = 120;
        byte[] unverifiable = Probe.replace(good, "\u0010\u004d\u00ac", "\u0010\u004d\u00b0"); // bipush 77, then areturn
        for (byte[] bytes : new byte[][] {{}, Arrays.copyOf(good, good.length / 2), future, Probe.bytesOf("ShapeA"), unverifiable}) {
            Probe.attempt("bytes", () -> Probe.redefine(new ClassDefinition(Shape0.class, bytes)));
        }
        Probe.attempt("record", () -> Probe.redefine(Probe.variant(Pair0.class, "Pair1")));
        Runnable lambda = () -> {};
        for (Class<?> c : new Class<?>[] {int.class, String[].class, lambda.getClass()}) {
            Probe.attempt("modifiable " + Probe.inst.isModifiableClass(c), () -> Probe.retransform(Other0.class, c));
            Probe.attempt("redefine", () -> Probe.redefine(new ClassDefinition(c, good)));
        }
        Probe.attempt("null", () -> Probe.retransform(Other0.class, null));
        Probe.inst.addTransformer(Probe.transformer("Shape0", (c, bytes) -> unverifiable), true);
        Probe.attempt("woven badly", () -> Probe.retransform(Shape0.class));
        System.out.println(new Shape0().get() + " " + Other0.get());

        Probe.inst.addTransformer(Probe.transformer("Spoilt", (c, bytes) -> Probe.replace(bytes, "\u0010\u004d\u00ac", "\u0010\u004d\u00b0")));
        try {
            Spoilt.get();
        } catch (VerifyError e) {
            System.out.println("a class that is transformed as it loads is verified");
        }
        Probe.inst.addTransformer(Probe.transformer("Orphan", (c, bytes) -> Probe.replace(bytes, "Failing", "Missing")));
        Probe.attempt("needs a missing class", () -> Probe.retransform(Orphan.class));
        Probe.attempt("initializer", () -> new Failing());
        Probe.attempt("failed to initialize", () -> Probe.retransform(Failing.class));
        Probe.attempt("failed to initialize", () -> Probe.redefine(Probe.variant(Failing.class, "Failing")));
        Probe.attempt("would need a missing class",
                () -> Probe.redefine(new ClassDefinition(Parent.class, Probe.replace(Probe.bytesOf("Parent"), "Failing", "Missing"))));
    }
}

class Shape0 { int a, b; int get() { return 77; } private void hidden() {} }
class ShapeA { int a, b, c; int get() { return 1; } private void hidden() {} }
class ShapeB { int b, a; int get() { return 1; } private void hidden() {} }
class ShapeC { volatile int a, b; int get() { return 1; } private void hidden() {} }
class ShapeD { int a, b; int get() { return 1; } private void hidden() {} private static void more() {} }
class ShapeE { int a, b; int get() { return 1; } }
class ShapeF { int a, b; synchronized int get() { return 1; } private void hidden() {} }
final class ShapeG { int a, b; int get() { return 1; } private void hidden() {} }
class ShapeH extends Exception { int a, b; int get() { return 1; } private void hidden() {} }
class ShapeI implements Cloneable { int a, b; int get() { return 1; } private void hidden() {} }
class ShapeJ { int a, b; int get() { return 1; } private void hidden() {} class Inner {} }
class ShapeK { int a, b; int get() { return 1; } private void hidden() {} static { System.out.println(); } }
class ShapeL { int a; long b; int get() { return 1; } private void hidden() {} }

class Other0 { static int get() { return 0; } }
class Other1 { static int get() { return 1; } }

record Pair0(int a, int b) {}
record Pair1(int b, int a) {}

class Spoilt { static int get() { return 77; } }
class Failing extends Other0 { static int value = Integer.parseInt("x"); }
class Orphan { Other0 get() { return new Failing(); } }
class Parent { Other0 get() { return new Failing(); } }
