// The JDK's own tools, run in the program's VM.
import java.io.*;
import java.nio.file.*;
import java.util.Arrays;
import java.util.spi.ToolProvider;
import jdk.jshell.*;

public class Tools {
    static void run(String line) {
        String[] words = line.split(" ");
        StringWriter text = new StringWriter();
        int status = ToolProvider.findFirst(words[0]).get().run(new PrintWriter(text), new PrintWriter(text), Arrays.copyOfRange(words, 1, words.length));
        p(words[0], status, text);
    }

    public static void main(String[] args) throws Throwable {
        Files.createDirectories(Path.of("src/a"));
        Files.writeString(Path.of("src/module-info.java"), "/** M. */ module m { requires java.logging; exports a; }");
        Files.writeString(Path.of("src/a/A.java"), "package a; /** A. */ public record A() { static Object log = java.util.logging.Level.ALL; }");
        run("javac -d classes src/module-info.java src/a/A.java");
        run("jar --create --file m.jar -C classes .");
        run("jar --list --file m.jar");
        run("javap -c -p -cp m.jar a.A");
        run("jdeps -summary m.jar");
        run("jmod create --class-path m.jar m.jmod");
        run("javadoc -quiet -notimestamp -d docs src/module-info.java src/a/A.java");
        p(Files.size(Path.of("docs/m/a/A.html")));
        try (JShell shell = JShell.builder().executionEngine("local").build()) {
            p(shell.eval("int x = 6 * 7;").get(0).value(), shell.eval("x / 0").get(0).exception().getMessage());
        }
    }

    static void p(Object... values) {
        String line = Arrays.deepToString(values);
        System.out.println(line.substring(1, line.length() - 1));
    }
}
