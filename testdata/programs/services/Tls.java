// TLS 1.2 and 1.3 over loopback, with a key that keytool makes, and HTTPS.
// flags: --add-exports java.base/sun.security.tools.keytool=ALL-UNNAMED
import com.sun.net.httpserver.*;
import java.io.*;
import java.net.*;
import java.net.http.*;
import java.security.KeyStore;
import java.util.Arrays;
import java.util.concurrent.*;
import javax.net.ssl.*;

public class Tls {
    static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    static String exchange(SSLContext serving, SSLContext calling, String protocol, String suite) throws Exception {
        try (ServerSocket server = serving.getServerSocketFactory().createServerSocket(0, 1, LOOPBACK);
                SSLSocket client = (SSLSocket) calling.getSocketFactory().createSocket(LOOPBACK, server.getLocalPort())) {
            CompletableFuture.runAsync(() -> {
                try (Socket peer = server.accept()) { peer.getOutputStream().write(peer.getInputStream().read() + 1); } catch (IOException refused) { /* the client says so */ }
            });
            client.setEnabledProtocols(new String[] {protocol});
            client.setEnabledCipherSuites(new String[] {suite});
            client.getOutputStream().write(41);
            return client.getInputStream().read() + " " + client.getSession().getProtocol() + " " + client.getSession().getPeerPrincipal();
        }
    }

    public static void main(String[] args) throws Throwable {
        Class.forName("sun.security.tools.keytool.Main").getMethod("main", String[].class).invoke(null, (Object)
            "-genkeypair -keystore keys -storepass secret -alias a -keyalg EC -groupname secp256r1 -dname CN=test -ext san=ip:127.0.0.1".split(" "));
        KeyStore store = KeyStore.getInstance(new File("keys"), "secret".toCharArray());
        KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(store, "secret".toCharArray());
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);

        t("1.3", () -> exchange(context, context, "TLSv1.3", "TLS_CHACHA20_POLY1305_SHA256"));
        t("1.2", () -> exchange(context, context, "TLSv1.2", "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256"));
        t("untrusted", () -> exchange(context, SSLContext.getDefault(), "TLSv1.3", "TLS_AES_256_GCM_SHA384"));

        HttpsServer server = HttpsServer.create(new InetSocketAddress(LOOPBACK, 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(context));
        server.createContext("/", call -> {
            call.sendResponseHeaders(200, 0);
            call.getResponseBody().write(call.getRequestURI().toString().getBytes());
            call.close();
        });
        server.start();
        HttpRequest request = HttpRequest.newBuilder(URI.create("https://127.0.0.1:" + server.getAddress().getPort() + "/secure")).build();
        t("https", () -> HttpClient.newBuilder().sslContext(context).build().send(request, HttpResponse.BodyHandlers.ofString()).body());
        server.stop(0);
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
