package mp;

/** Prints how its module stands to module n. */
public class Main {
    public static void main(String[] args) {
        Module own = Main.class.getModule();
        System.out.println(own);
        System.out.println(Main.class.getResource("/patch.txt") != null);
        Module other = ModuleLayer.boot().findModule("n").orElse(null);
        if (other != null) {
            System.out.println(own.canRead(other));
            System.out.println(other.isExported("np", own));
        }
    }
}
