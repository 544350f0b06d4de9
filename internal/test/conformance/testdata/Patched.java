/** Shows a class that a patch adds, one that it replaces, one that it leaves, and a resource. */
public class Patched {
    public static void main(String[] args) throws Exception {
        for (String name : new String[] {"java.util.Added", "java.sql.Savepoint", "java.sql.Blob"}) {
            Class<?> c = Class.forName(name);
            System.out.println(c + " " + c.getModule() + " " + c.getProtectionDomain().getCodeSource());
        }
        System.out.println(new String(java.sql.Blob.class.getModule().getResourceAsStream("java/sql/added.txt").readAllBytes()));
    }
}
