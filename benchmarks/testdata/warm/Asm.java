import java.util.*;
import java.util.concurrent.Callable;
import java.util.zip.ZipFile;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;

/** Rewrites classes of Guava with ASM, which computes their frames anew. */
public class Asm implements Callable<Object> {
    private final List<byte[]> classes = new ArrayList<>();

    public Asm() throws Exception {
        try (var jar = new ZipFile("/usr/share/java/guava.jar")) {
            for (var entry : Collections.list(jar.entries())) {
                if (entry.getName().matches(".*/collect/.*class")) classes.add(jar.getInputStream(entry).readAllBytes());
            }
        }
    }

    public Object call() {
        int answer = 0;
        for (byte[] bytes : classes) {
            var writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES) {
                @Override protected String getCommonSuperClass(String a, String b) { return "java/lang/Object"; }
            };
            new ClassReader(bytes).accept(writer, ClassReader.SKIP_FRAMES);
            answer = answer * 31 + Arrays.hashCode(writer.toByteArray());
        }
        return answer;
    }
}
