import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.PrintStream;

/**
 * Defines each class in a file of length-prefixed class files, without linking it, and prints a
 * line for each: "ok", the error of the format check, or "supertype" if the check did not get to
 * its end because a supertype was missing or unsuitable.
 */
public final class Define extends ClassLoader {
    private static String verdict(byte[] bytes) {
        try {
            new Define().defineClass(null, bytes, 0, bytes.length);
            return "ok";
        } catch (LinkageError | SecurityException e) {
            boolean module = String.valueOf(e.getMessage()).contains("ACC_MODULE");
            return e instanceof ClassFormatError || module ? e.toString().replaceAll("[^ -~]", "?") : "supertype";
        }
    }

    public static void main(String[] args) throws IOException {
        try (var in = new DataInputStream(new BufferedInputStream(new FileInputStream(args[0])));
                var out = new PrintStream(new BufferedOutputStream(System.out))) {
            for (int count = in.readInt(); count > 0; count--) {
                out.print(verdict(in.readNBytes(in.readInt())) + "\n");
            }
        }
    }
}
