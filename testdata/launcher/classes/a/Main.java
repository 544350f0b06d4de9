package a;

/** Prints what the launcher's options have done, and its arguments. */
public class Main {
    public static void main(String[] args) {
        Module base = String.class.getModule();
        Module own = Main.class.getModule();
        System.out.println(String.join("|", args));
        for (String name : new String[] {"x", "java.class.path", "sun.java.command"}) {
            System.out.println(System.getProperty(name));
        }
        System.out.println("opens " + base.isOpen("java.lang", own));
        System.out.println("exports " + base.isExported("sun.nio.ch", own));
        System.out.println("asserts " + Main.class.desiredAssertionStatus());
        System.out.println("bootstrap " + (Main.class.getClassLoader() == null));
        System.out.println("signed " + (Main.class.getSigners() != null));
        System.out.println(ClassLoader.getSystemClassLoader().getClass());
    }

    public static class SystemLoader extends ClassLoader {
        public SystemLoader(ClassLoader parent) {
            super(parent);
        }
    }
}

/** Tests delete this class. */
class Gone {}

class ExtendsGone extends Gone {
    public static void main(String[] args) {}
}

class MentionsGone {
    public static void main(String[] args) {}

    public void take(Gone gone) {}
}

class Inherits extends Main {}

class Instance {
    void main() {
        System.out.println("instance");
    }
}

class NoMain {}
