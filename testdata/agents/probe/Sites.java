import java.lang.invoke.*;
import java.lang.reflect.Method;
import java.util.function.IntSupplier;

/** Call sites of every kind follow a redefinition, and follow it back. */
class Sites {
    static int made;

    static String all(Cell0 cell) {
        made = 0;
        new Subcell();
        Cell0.empty();
        cell.set(cell.first);
        return cell.get() + " " + cell.open() + " " + cell.second + " " + cell.lambda().getAsInt() + " " + made;
    }

    /** Its call sites are first used while the class is redefined. */
    static int late(Cell0 cell) {
        return cell.get() * 100 + cell.open();
    }

    static void run() throws Throwable {
        Cell0 cell = new Cell0();
        cell.first = 1;
        Method reflected = Cell0.class.getDeclaredMethod("get");
        MethodHandle handle = MethodHandles.lookup().unreflect(reflected);
        IntSupplier reference = cell::get, oldLambda = cell.lambda();
        for (String variant : new String[] {"Cell0", "Cell1", "Cell0", "Cell1"}) {
            Probe.redefine(Probe.variant(Cell0.class, variant));
            cell.second = 2;
            System.out.println(variant + ": " + reflected.invoke(cell) + " " + (int) handle.invokeExact(cell) + " " + reference.getAsInt()
                    + " " + oldLambda.getAsInt() + ", " + (variant.equals("Cell1") || made < 0 ? late(cell) : 0) + ", " + all(cell));
            made = -1;
        }
        Probe.attempt("running frame", () -> cell.around(() -> Probe.redefine(Probe.variant(Cell0.class, "Cell0"))));
        Probe.attempt("next frame", () -> cell.around(() -> null));
        System.out.println("in an initializer: " + Initializing.SEEN);
        Probe.redefine(Probe.variant(Unused0.class, "Unused1"));
        System.out.println("not yet initialized: " + Unused0.text + " " + Unused0.class.getDeclaredField("CONSTANT").get(null));
        Probe.attempt("native", Native0::answer);
        Probe.redefine(Probe.variant(Native0.class, "Native1"));
        Probe.attempt(Native0.class.getDeclaredMethod("answer").toString(), Native0::answer);
        Probe.redefine(Probe.variant(Native0.class, "Native0"));
        Probe.attempt(Native0.class.getDeclaredMethod("answer").toString(), Native0::answer);
        spin(cell);
    }

    /** A thread that never leaves its loop sees the change. */
    static void spin(Cell0 cell) throws Exception {
        Probe.redefine(Probe.variant(Cell0.class, "Cell0"));
        cell.second = 2;
        Thread spinner = new Thread(() -> {
            while (cell.get() == 1) continue;
        });
        spinner.start();
        Thread.sleep(20);
        Probe.redefine(Probe.variant(Cell0.class, "Cell1"));
        spinner.join();
        System.out.println("the loop has ended");
    }
}

class Initializing {
    static final StringBuilder SEEN = new StringBuilder();

    static {
        Cell0 cell = new Cell0();
        cell.second = 2;
        for (int i = 0; i < 2; i++) {
            SEEN.append(cell.get());
            Probe.attempt("again", () -> Probe.redefine(Probe.variant(Cell0.class, "Cell1")));
        }
    }
}

class Cell0 {
    int first, second;

    public Cell0() {}
    final int get() { return first; }
    int open() { return first; }
    final void set(int v) { second = v; }
    static void empty() {}
    IntSupplier lambda() { return () -> 10; }

    String around(Probe.Action action) throws Throwable {
        action.run();
        return "first body, line " + new Throwable().getStackTrace()[0].getLineNumber() + ", " + get();
    }
}

class Cell1 {
    int first, second;

    IntSupplier lambda() { return () -> 20; }

    String around(Probe.Action action) throws Throwable {
        action.run();
        return "second body, line " + new Throwable().getStackTrace()[0].getLineNumber() + ", " + get();
    }

    static void empty() { Sites.made += 10; }
    final void set(int v) { second = -v; }
    int open() { return second; }
    final int get() { return second; }
    public Cell1() { Sites.made++; }
}

class Subcell extends Cell0 { public Subcell() {} }

class Unused0 { static final int CONSTANT = 1; static String text = "first"; }
class Unused1 { static final int CONSTANT = 2; static String text = "second"; }

class Native0 { static native int answer(); }
class Native1 { static int answer() { return 42; } }
