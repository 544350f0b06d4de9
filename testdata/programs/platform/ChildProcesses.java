// Child processes: failures to start, redirection, pipelines, signals and handles.
// not emulated: qemu makes up /proc/self/stat
import java.io.File;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.*;
import java.util.*;

public class ChildProcesses {
    static String run(ProcessBuilder builder) throws Exception {
        Process child = builder.start();
        return new String(child.getInputStream().readAllBytes()).strip() + " => " + child.waitFor();
    }

    static ProcessBuilder shell(String script) {
        return new ProcessBuilder("sh", "-c", script);
    }

    public static void main(String[] args) throws Exception {
        Path script = Files.writeString(Files.createDirectory(Path.of("bin")).resolve("script"), "echo no interpreter line \"[$1]\" $#");
        show("missing", () -> run(new ProcessBuilder("no-such-program")));
        show("not executable", () -> run(new ProcessBuilder(script.toString())));
        script.toFile().setExecutable(true);
        show("script", () -> run(new ProcessBuilder("./script", "", "b").directory(new File("bin"))));
        show("merged", () -> run(shell("echo out; echo err >&2; exit 3").redirectErrorStream(true)));
        show("environment", () -> {
            var builder = new ProcessBuilder("env");
            builder.environment().clear();
            builder.environment().put("ONLY", "a=b");
            return run(builder);
        });
        try (var open = Files.newByteChannel(script)) {
            show("descriptors", () -> run(new ProcessBuilder("ls", "/proc/self/fd")).replace('\n', ' '));
        }
        show("files", () -> run(new ProcessBuilder("wc", "-w").redirectInput(script.toFile()).redirectOutput(Redirect.appendTo(new File("log"))))
                + " " + Files.readString(Path.of("log")).strip());
        show("inherited", () -> shell("echo straight through").inheritIO().start().waitFor());
        List<Process> pipeline = ProcessBuilder.startPipeline(List.of(new ProcessBuilder("cat"), new ProcessBuilder("wc", "-c")));
        try (var in = pipeline.get(0).getOutputStream()) {
            in.write(new byte[1_000_000]);
        }
        show("pipeline", () -> pipeline.get(1).inputReader().readLine());

        Process waiting = new ProcessBuilder("cat", "-u", "-").start();
        waiting.getOutputStream().write('x');
        waiting.getOutputStream().flush();
        waiting.getInputStream().read();
        ProcessHandle handle = waiting.toHandle(), self = ProcessHandle.current();
        show("family", () -> handle.parent().get().equals(self) + " " + self.children().anyMatch(handle::equals) + " " + self.descendants().anyMatch(handle::equals));
        ProcessHandle.Info info = handle.info();
        show("info", () -> info.command().get() + " " + Arrays.toString(info.arguments().get()) + " " + info.commandLine().get() + " " + info.user().get()
                + " " + info.startInstant().isPresent() + " " + info.totalCpuDuration().isPresent());
        show("terminated", () -> handle.destroy() + " " + waiting.onExit().get().exitValue() + " " + handle.isAlive());
        show("killed", () -> new ProcessBuilder("sleep", "60").start().destroyForcibly().waitFor());
    }

    interface Action {
        Object run() throws Exception;
    }

    static void show(String what, Action action) {
        try {
            System.out.println(what + ": " + action.run());
        } catch (Exception e) {
            System.out.println(what + " throws " + e);
        }
    }
}
