import java.lang.instrument.*;
import java.security.ProtectionDomain;
import java.util.*;
import java.util.concurrent.*;

/** The order of the transformers of two agents, and what each of them is given. */
class Transformers {
    /** Puts a letter in the first free place of Word's text. */
    static ClassFileTransformer appending(char letter) {
        return Probe.transformer("Word0", (c, bytes) -> {
            bytes[new String(bytes, "ISO-8859-1").indexOf("~~")] = (byte) letter;
            return bytes;
        });
    }

    static void run() throws Throwable {
        Instrumentation first = Probe.agents.get(0), second = Probe.agents.get(1);
        ClassFileTransformer a = appending('a'), b = appending('b');
        second.addTransformer(b, true);
        first.addTransformer(a, true);
        second.addTransformer(appending('Y'));
        first.addTransformer(appending('X'));
        System.out.println("loaded " + Word0.text());
        first.removeTransformer(a);
        System.out.println(Probe.retransform(Word0.class) + " " + Word0.text());
        System.out.println(Probe.redefine(Probe.variant(Word0.class, "Word1")) + " " + Word0.text());
        second.removeTransformer(b);
        System.out.println(Probe.retransform(Word0.class) + " " + Word0.text());

        List<String> offered = new ArrayList<>();
        first.addTransformer(Probe.transformer("Outer", (c, bytes) -> new Nested().hashCode() == 0 ? bytes : null));
        for (Instrumentation agent : Probe.agents) {
            agent.addTransformer(Probe.transformer("Nested", (c, bytes) -> offered.add("agent " + Probe.agents.indexOf(agent)) ? null : bytes));
        }
        new Outer();
        System.out.println("what a transformer loads is offered to " + offered);

        first.addTransformer(Probe.transformer(null, (c, bytes) -> Probe.replace(bytes, "plain", "woven")));
        Class<?> nameless = new ClassLoader(null) {
            Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
        }.define(Probe.bytesOf("Transformers$Nameless"));
        System.out.println("with no name: " + nameless.getConstructor().newInstance());

        jdkClasses();
        together();
        racing();
        bootstrapMethod();
    }

    public static class Nameless {
        @Override public String toString() { return "plain"; }
    }

    static void jdkClasses() throws Exception {
        String[] seen = {""};
        ClassFileTransformer describer = new ClassFileTransformer() {
            @Override
            public byte[] transform(Module module, ClassLoader loader, String name, Class<?> c, ProtectionDomain domain, byte[] bytes) {
                if (!"java/sql/JDBCType".equals(name) && !"java/util/OptionalLong".equals(name)) return null;
                seen[0] += module + " " + (loader == null ? null : loader.getName()) + " " + c + " " + (domain == null ? null : domain.getCodeSource()) + "; ";
                return Probe.replace(Probe.replace(bytes, "java.sql", "JAVA.SQL"), "Long.empty", "Long.woven");
            }
        };
        Module sql = ModuleLayer.boot().findModule("java.sql").get(), own = Probe.class.getModule();
        System.out.println("reads the agent: " + sql.canRead(own));
        Probe.inst.addTransformer(describer, true);
        System.out.println(java.sql.JDBCType.BIT.getVendor() + " " + OptionalLong.empty() + " " + sql.canRead(own));
        Probe.retransform(java.sql.JDBCType.class);
        Probe.inst.removeTransformer(describer);
        Probe.retransform(java.sql.JDBCType.class, OptionalLong.class, Object.class, String.class, Thread.class, Class.class);
        System.out.println(java.sql.JDBCType.BIT.getVendor() + " " + OptionalLong.empty() + " " + seen[0]);
    }

    /** The JDK's way to make lambdas is used, once it has been woven. */
    static void bootstrapMethod() throws Exception {
        Probe.inst.addTransformer(Probe.transformer("java/lang/invoke/InnerClassLambdaMetafactory", (c, bytes) -> Probe.replace(bytes, "$$Lambda", "$$Wambda")), true);
        Probe.retransform(Class.forName("java.lang.invoke.InnerClassLambdaMetafactory"));
        Runnable lambda = () -> {};
        System.out.println(lambda.getClass().getName().substring(0, 20));
    }

    /** Threads that race to load a class have it transformed once. */
    static void racing() throws Exception {
        List<String> offers = new Vector<>();
        Probe.inst.addTransformer(Probe.transformer("Raced", (c, bytes) -> {
            offers.add("offered");
            Thread.sleep(100);
            return Probe.replace(bytes, "plain", "woven");
        }));
        ExecutorService pool = Executors.newFixedThreadPool(4);
        for (Future<String> text : pool.invokeAll(Collections.<Callable<String>>nCopies(4, () -> Raced.text()))) offers.add(text.get());
        pool.shutdown();
        System.out.println(offers);
    }

    /** Threads retransform two classes, in both orders, and call them meanwhile. */
    static void together() throws Exception {
        Probe.inst.addTransformer(appending('z'), true);
        ExecutorService pool = Executors.newFixedThreadPool(4);
        List<Callable<Set<Integer>>> jobs = new ArrayList<>();
        for (Class<?>[] classes : new Class<?>[][] {{Word0.class, Outer.class}, {Outer.class, Word0.class}, {Word0.class}, {}}) {
            jobs.add(() -> {
                Set<Integer> lengths = new TreeSet<>();
                for (int i = 0; i < 30; i++) {
                    Probe.retransform(classes);
                    lengths.add(Word0.text().length());
                }
                return lengths;
            });
        }
        for (Future<Set<Integer>> result : pool.invokeAll(jobs)) System.out.print(result.get());
        pool.shutdown();
        System.out.println(" " + Word0.text());
    }
}

class Word0 { static String text() { return "0~~~~~~~~"; } }
class Word1 { static String text() { return "1~~~~~~~~"; } }
class Outer {}
class Nested {}
class Raced { static String text() { return "plain"; } }
