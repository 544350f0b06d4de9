// A loader that returns null, or the wrong class, has thrown nothing that could be a cause.
public class SilentLoaders extends ClassLoader {
    static class Base {}
    static class Derived extends Base {}

    sealed interface Shape permits Absent {}
    record Absent() implements Shape {}

    final String answer;
    int requests;

    SilentLoaders(String answer) { this.answer = answer; }

    @Override
    public Class<?> loadClass(String name) throws ClassNotFoundException {
        if (name.startsWith("java.")) return super.loadClass(name);
        requests++;
        return switch (answer) {
            case "null" -> null;
            case "wrong" -> String.class;
            default -> throw new ClassNotFoundException("thrown");
        };
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes = SilentLoaders.class.getResourceAsStream("SilentLoaders$Derived.class").readAllBytes();
        for (String answer : new String[] {"null", "wrong", "throw"}) {
            try {
                new SilentLoaders(answer).defineClass(null, bytes, 0, bytes.length);
            } catch (NoClassDefFoundError e) {
                System.out.println(e + " " + e.getCause());
            }
            try {
                Class.forName("a.B", false, new SilentLoaders(answer));
            } catch (ClassNotFoundException e) {
                System.out.println(e + " " + e.getCause());
            }
        }
        // The failure is remembered.
        SilentLoaders loader = new SilentLoaders("null");
        bytes = SilentLoaders.class.getResourceAsStream("SilentLoaders$Shape.class").readAllBytes();
        Class<?> shape = loader.defineClass(null, bytes, 0, bytes.length);
        System.out.println(shape.getPermittedSubclasses().length + " " + shape.getPermittedSubclasses().length + " " + loader.requests);
    }
}
