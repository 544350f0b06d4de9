import java.net.URI;
import java.nio.charset.Charset;
import java.nio.file.*;
import java.text.*;
import java.time.*;
import java.util.*;
import javax.net.ssl.*;

/** Uses what a JDK keeps in data files, and in modules that no class names. */
public class Packed {
    public static void main(String[] args) throws Exception {
        System.out.println(List.of(args) + " " + System.getProperty("mood") + " " + Packed.class.desiredAssertionStatus());
        System.out.println(Instant.EPOCH.atZone(ZoneId.of("Asia/Kathmandu")));
        System.out.println(NumberFormat.getInstance(Locale.GERMANY).format(1234.5) + " " + "a".getBytes(Charset.forName("IBM1047"))[0]);
        System.out.println(Character.getName('a') + " " + Normalizer.normalize("\u00e9", Normalizer.Form.NFD).length());
        System.out.println(new java.sql.Date(0).getTime());

        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init((java.security.KeyStore) null);
        System.out.println(((X509TrustManager) trust.getTrustManagers()[0]).getAcceptedIssuers().length + " " + java.security.KeyPairGenerator.getInstance("EC").getAlgorithm());

        System.out.println(new String(Packed.class.getResourceAsStream("/note.txt").readAllBytes()) + Collections.list(ClassLoader.getSystemResources("note.txt")).size());
        Path own = Path.of(Packed.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        System.out.println(own.getFileName() + " " + new java.util.jar.JarFile(own.toFile()).getEntry("Packed.class"));
        Path jrt = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/");
        System.out.println(Files.walk(jrt.resolve("modules/java.sql")).count() + " " + Files.list(jrt.resolve("packages/java.sql")).toList());

        if (System.getenv("CLASS") != null) System.out.println(Class.forName(System.getenv("CLASS")));
    }
}
