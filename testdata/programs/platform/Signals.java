// Handlers of signals, and the shutdown hooks that SIGTERM runs.
// exit: 143
import java.util.Arrays;
import java.util.concurrent.*;
import sun.misc.Signal;
import sun.misc.SignalHandler;

public class Signals {
    static void send(String name) throws Exception {
        new ProcessBuilder("sh", "-c", "kill -" + name + " " + ProcessHandle.current().pid()).start().waitFor();
    }

    public static void main(String[] args) throws Throwable {
        BlockingQueue<String> heard = new LinkedBlockingQueue<>();
        SignalHandler handler = signal -> heard.add(signal + " " + signal.getNumber() + " on " + Thread.currentThread().getName());
        for (String name : new String[] {"USR1", "WINCH", "TERM", "ALRM"}) {
            Signal signal = new Signal(name);
            SignalHandler before = Signal.handle(signal, handler);
            Signal.raise(signal);
            p(before == SignalHandler.SIG_DFL, heard.take());
            send(name);
            p(heard.take(), Signal.handle(signal, before) == handler);
        }
        Signal.handle(new Signal("USR1"), SignalHandler.SIG_IGN);
        send("USR1");
        t("unknown", () -> new Signal("NONE"));
        t("prefix", () -> new Signal("SIGINT"));
        t("reserved", () -> Signal.handle(new Signal("QUIT"), handler));
        t("kill", () -> Signal.handle(new Signal("KILL"), handler));
        t("unhandled", () -> { Signal.raise(new Signal("URG")); return "raised"; });
        for (String name : new String[] {"URG", "PROF", "BUS", "PIPE"}) {
            Signal.handle(new Signal(name), handler);
            Signal.raise(new Signal(name));
            p(heard.take());
        }
        Runtime.getRuntime().addShutdownHook(new Thread(() -> p("hook")));
        send("TERM");
        Thread.sleep(60_000);
    }

    /** Prints the result, or the throwable with its message. */
    static void t(String label, Callable<?> body) {
        try { p(label, body.call()); } catch (Throwable e) { p(label, e); }
    }

    static void p(Object... values) {
        String line = Arrays.deepToString(values);
        System.out.println(line.substring(1, line.length() - 1));
    }
}
