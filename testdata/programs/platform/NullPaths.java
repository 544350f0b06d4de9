// Messages of NullPointerException where the way to the null is long, merged, renamed or hidden.
import java.util.function.Function;

public class NullPaths {
    NullPaths next;
    long wide;
    static int[] indexes = {0};

    static void show(Runnable body) {
        try { body.run(); } catch (NullPointerException e) { System.out.println(e.getMessage()); }
    }

    static int afterWide(long a, double b, String c) { return c.length(); }
    static int reassigned(String s) { s = null; return s.length(); }
    static void laterInLoop(NullPaths p) { for (int i = 0; i < 2; i++) { p.wide++; p = p.next; } }
    static void inHandler(String s) { try { throw new Error(); } catch (Error e) { s.length(); } }
    static int zero() { return 0; }
    void take(StringBuilder a, Object[] b, java.util.List<String> c, long d) { next.wide += 2; }

    public static void main(String[] args) {
        NullPaths loop = new NullPaths(), end = new NullPaths();
        end.next = new NullPaths();
        Object[][] grid = new Object[300][1];
        show(() -> afterWide(1, 2, null));
        show(() -> reassigned(""));
        show(() -> laterInLoop(loop));
        show(() -> inHandler(null));
        show(() -> loop.next.take(null, null, null, 1));
        show(() -> loop.take(null, null, null, 1));
        show(() -> grid[200][indexes[0]].toString());
        show(() -> grid[zero()][0].hashCode());
        show(() -> ((String) grid[100][0]).length());
        show(() -> ((String) null).charAt(0));
        show(() -> ((int[]) null).clone());
        show(() -> ((boolean[]) null)[0] = true);
        show(() -> ((long[]) null)[0]++);
        show(() -> { Object[][][][][][][] deep = new Object[1][1][1][1][1][1][1]; deep[0][0][0][0][0][0][0].toString(); });
        show(() -> { switch ((String) grid[0][0]) { case "a": break; } });
        show(() -> { Function<String, Integer> f = String::length; f.apply(null); });
        show(() -> System.arraycopy(null, 0, null, 0, 0));
    }
}
