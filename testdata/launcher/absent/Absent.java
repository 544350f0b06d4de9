import java.nio.file.Path;
import java.util.concurrent.Callable;

/** Asks for each facility that gojvm lacks, and for its neighbors that need no native code. */
public class Absent {
    static class Tick extends jdk.jfr.Event { int n; }
    static native int unbound();

    public static void main(String[] args) {
        t("library", () -> { System.load(Path.of(System.getProperty("java.home"), "lib", "libsyslookup.so").toString()); return "loaded"; });
        t("native method", Absent::unbound);
        t("linker", () -> Class.forName("java.lang.foreign.Linker").getMethod("nativeLinker").invoke(null));
        t("font", () -> new java.awt.Font("Serif", 0, 9).getNumGlyphs());
        t("drawing", () -> new java.awt.image.BufferedImage(1, 1, 1).createGraphics());
        t("beans", () -> java.beans.Introspector.getBeanInfo(Thread.class).getPropertyDescriptors().length > 0);
        t("recorder available", jdk.jfr.FlightRecorder::isAvailable);
        t("recording", jdk.jfr.Recording::new);
        t("event", () -> { Tick tick = new Tick(); tick.begin(); tick.commit(); return tick.isEnabled(); });
        t("register event", () -> { jdk.jfr.FlightRecorder.register(Tick.class); return "ignored"; });
        t("providers", () -> java.util.Arrays.stream(java.security.Security.getProviders()).mapToInt(p -> p.getServices().size()).sum() > 100);
        t("sctp", com.sun.nio.sctp.SctpChannel::open);
    }

    static void t(String label, Callable<?> body) {
        try {
            System.out.println(label + ": " + body.call());
        } catch (Throwable e) {
            System.out.println(label + ": " + (e instanceof java.lang.reflect.InvocationTargetException ? e.getCause() : e).getClass().getSimpleName());
        }
    }
}
