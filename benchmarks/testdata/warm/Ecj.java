import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.concurrent.Callable;
import org.eclipse.jdt.core.compiler.batch.BatchCompiler;

/** Compiles the small programs with Eclipse's compiler. */
public class Ecj implements Callable<Object> {
    public Object call() {
        var messages = new StringWriter();
        var out = new PrintWriter(messages);
        if (!BatchCompiler.compile("-17 -proc:none -d none -warn:+boxing,unqualifiedField testdata/programs", out, out, null)) {
            throw new AssertionError(messages);
        }
        return messages.toString().hashCode();
    }
}
