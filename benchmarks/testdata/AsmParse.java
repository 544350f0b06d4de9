import java.lang.management.ManagementFactory;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import jdk.internal.org.objectweb.asm.ClassReader;
import jdk.internal.org.objectweb.asm.ClassVisitor;
import jdk.internal.org.objectweb.asm.Opcodes;

/** Prints the CPU nanoseconds a class that the JDK's copy of ASM, once warm, needs to visit the members of java.base. */
public final class AsmParse {
    public static void main(String[] args) throws Exception {
        List<byte[]> classes = new ArrayList<>();
        try (var files = Files.walk(Path.of(URI.create("jrt:/java.base")))) {
            for (Path file : files.filter(f -> f.toString().endsWith(".class") && !f.endsWith("module-info.class")).toList()) {
                classes.add(Files.readAllBytes(file));
            }
        }
        var clock = ManagementFactory.getThreadMXBean();
        ClassVisitor visitor = new ClassVisitor(Opcodes.ASM8) {
            // JDK 17's and 21's names for a method that refuses sealed classes unless overridden.
            public void visitPermittedSubclassExperimental(String name) {}

            public void visitPermittedSubclass(String name) {}
        };
        long best = Long.MAX_VALUE;
        for (int round = 0; round < 100; round++) {
            long start = clock.getCurrentThreadCpuTime();
            for (byte[] bytes : classes) {
                new ClassReader(bytes).accept(visitor, ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
            }
            best = Math.min(best, clock.getCurrentThreadCpuTime() - start);
        }
        System.out.println(best / classes.size());
    }
}
