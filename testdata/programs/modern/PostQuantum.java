// java: 24
import java.security.*;
import java.util.*;
import javax.crypto.KEM;

/** ML-KEM squeezes SHAKE, which the digests of fixed length never do. */
public class PostQuantum {
    public static void main(String[] args) throws Exception {
        SecureRandom seeded = SecureRandom.getInstance("SHA1PRNG");
        seeded.setSeed(9);
        KeyPairGenerator generator = KeyPairGenerator.getInstance("ML-KEM");
        generator.initialize(java.security.spec.NamedParameterSpec.ML_KEM_768, seeded);
        KeyPair keys = generator.generateKeyPair();
        KEM kem = KEM.getInstance("ML-KEM");
        KEM.Encapsulated sent = kem.newEncapsulator(keys.getPublic(), seeded).encapsulate();
        System.out.println(Arrays.hashCode(sent.encapsulation()));
        System.out.println(HexFormat.of().formatHex(kem.newDecapsulator(keys.getPrivate()).decapsulate(sent.encapsulation()).getEncoded()));
    }
}
