// With -Xrs the signals that end a program are not the VM's, so SIGTERM runs no hook.
// flags: -Xrs
// exit: -1
import sun.misc.Signal;

public class ReducedSignals {
    public static void main(String[] args) throws Exception {
        for (String name : new String[] {"HUP", "INT", "TERM", "QUIT", "WINCH"}) {
            try {
                Signal.handle(new Signal(name), signal -> System.out.println("heard " + signal));
                Signal.raise(new Signal(name));
            } catch (IllegalArgumentException e) {
                System.out.println(e);
            }
        }
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        new ProcessBuilder("sh", "-c", "kill " + ProcessHandle.current().pid()).start();
        Thread.sleep(60_000);
    }
}
