import java.lang.management.ManagementFactory;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import jdk.internal.org.objectweb.asm.ClassReader;
import jdk.internal.org.objectweb.asm.ClassVisitor;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Opcodes;

/** Prints the CPU nanoseconds a class that the JDK's copy of ASM, once warm, needs to put a nop and new frames in each method of java.base. */
public final class AsmFrames {
    static byte[] rewrite(byte[] bytes) {
        ClassReader reader = new ClassReader(bytes);
        ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_FRAMES); // copies the constant pool
        reader.accept(new ClassVisitor(Opcodes.ASM8, writer) {
            // JDK 17's and 21's names for a method that refuses sealed classes unless overridden.
            public void visitPermittedSubclassExperimental(String name) {}

            public void visitPermittedSubclass(String name) {}

            @Override
            public MethodVisitor visitMethod(int access, String name, String descriptor, String signature, String[] exceptions) {
                return new MethodVisitor(api, super.visitMethod(access, name, descriptor, signature, exceptions)) {
                    @Override
                    public void visitCode() {
                        super.visitCode();
                        visitInsn(Opcodes.NOP);
                    }
                };
            }
        }, ClassReader.SKIP_FRAMES);
        return writer.toByteArray();
    }

    public static void main(String[] args) throws Exception {
        List<byte[]> classes = new ArrayList<>();
        try (var files = Files.walk(Path.of(URI.create("jrt:/java.base")))) {
            for (Path file : files.filter(f -> f.toString().endsWith(".class") && !f.endsWith("module-info.class")).toList()) {
                classes.add(Files.readAllBytes(file));
            }
        }
        var clock = ManagementFactory.getThreadMXBean();
        long best = Long.MAX_VALUE;
        for (int round = 0; round < 15; round++) {
            long start = clock.getCurrentThreadCpuTime();
            classes.forEach(AsmFrames::rewrite);
            best = Math.min(best, clock.getCurrentThreadCpuTime() - start);
        }
        System.out.println(best / classes.size());
    }
}
