import java.lang.classfile.ClassFile;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Prints the CPU nanoseconds a class that the ClassFile API, once warm, needs to name the members of another JDK's java.base. */
public final class ClassFileParse {
    static int length;

    public static void main(String[] args) throws Exception {
        List<byte[]> classes = new ArrayList<>();
        try (var image = FileSystems.newFileSystem(URI.create("jrt:/"), Map.of("java.home", args[0]));
                var files = Files.walk(image.getPath("/modules/java.base"))) {
            for (var file : files.filter(f -> f.toString().endsWith(".class") && !f.endsWith("module-info.class")).toList()) {
                classes.add(Files.readAllBytes(file));
            }
        }
        var clock = ManagementFactory.getThreadMXBean();
        long best = Long.MAX_VALUE;
        for (int round = 0; round < 100; round++) {
            long start = clock.getCurrentThreadCpuTime();
            for (byte[] bytes : classes) {
                var model = ClassFile.of().parse(bytes);
                for (var field : model.fields()) length += field.fieldName().length() + field.fieldType().length();
                for (var method : model.methods()) length += method.methodName().length() + method.methodType().length();
            }
            best = Math.min(best, clock.getCurrentThreadCpuTime() - start);
        }
        System.out.println(best / classes.size());
    }
}
