import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.InputStream;
import java.lang.instrument.*;
import java.security.ProtectionDomain;
import java.util.*;

/** An agent that only keeps its Instrumentation, and a program that tries it. It prints the same on any JVM. */
public class Probe {
    static final List<Instrumentation> agents = new ArrayList<>();
    static Instrumentation inst;

    public static void premain(String options, Instrumentation given) {
        System.out.println("premain [" + options + "] on " + Thread.currentThread().getName() + ": " + given.isRedefineClassesSupported()
                + " " + given.isRetransformClassesSupported() + " " + given.isNativeMethodPrefixSupported());
        if ("throw".equals(options)) throw new IllegalStateException("no start");
        if ("exit".equals(options)) System.exit(7);
        agents.add(given);
        inst = agents.get(0);
    }

    public static void agentmain(String options, Instrumentation given) {
        premain(options, given);
    }

    public static void main(String[] args) throws Throwable {
        for (String name : args) {
            System.out.println("== " + name);
            Class.forName(name).getDeclaredMethod("run").invoke(null);
        }
    }

    static byte[] bytesOf(String name) throws Exception {
        try (InputStream in = ClassLoader.getSystemResourceAsStream(name + ".class")) {
            return in.readAllBytes();
        }
    }

    /** The two texts must be equally long, since they are in a constant pool. */
    static byte[] replace(byte[] bytes, String from, String to) {
        return new String(bytes, ISO_8859_1).replace(from, to).getBytes(ISO_8859_1);
    }

    /** The class file of a variant, under the name of the class that it varies. */
    static ClassDefinition variant(Class<?> c, String variant) throws Exception {
        return new ClassDefinition(c, replace(bytesOf(variant), variant, c.getName()));
    }

    interface Action {
        Object run() throws Throwable;
    }

    static void attempt(String title, Action action) {
        try {
            System.out.println(title + ": " + action.run());
        } catch (Throwable e) {
            System.out.println(title + " threw " + e);
        }
    }

    static String redefine(ClassDefinition... definitions) throws Exception {
        inst.redefineClasses(definitions);
        return "redefined";
    }

    static String retransform(Class<?>... classes) throws Exception {
        inst.retransformClasses(classes);
        return "retransformed";
    }

    interface Edit {
        byte[] apply(Class<?> redefined, byte[] bytes) throws Exception;
    }

    static ClassFileTransformer transformer(String className, Edit edit) {
        return new ClassFileTransformer() {
            @Override
            public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
                try {
                    return Objects.equals(name, className) ? edit.apply(redefined, bytes) : null;
                } catch (Exception e) {
                    throw new IllegalStateException(e);
                }
            }
        };
    }
}
