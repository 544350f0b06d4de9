import java.nio.ByteBuffer;
import java.security.*;
import java.security.spec.AlgorithmParameterSpec;
import java.util.*;
import java.util.concurrent.Callable;
import javax.crypto.*;
import javax.crypto.spec.*;

/** Ciphers and digests, fed in random pieces: apart, in place, overlapping, from buffers and with bad indexes. */
public class Ciphers {
    static final Random random = new Random(Long.getLong("seed", 5));
    static final Map<String, Integer> sums = new TreeMap<>();

    static void note(String what, Callable<byte[]> call) {
        int outcome;
        try {
            outcome = Arrays.hashCode(call.call());
        } catch (Exception e) {
            outcome = e.getClass().getName().hashCode();
        }
        sums.put(what, sums.getOrDefault(what, 0) * 33 + outcome);
    }

    static int length() {
        return random.nextInt(3) == 0 ? Math.max(0, (16 << random.nextInt(10)) + random.nextInt(3) - 1) : random.nextInt(1 << random.nextInt(12));
    }

    /** At times nearly all ones, so that counters carry. */
    static byte[] bytes(int n) {
        byte[] bytes = new byte[n];
        random.nextBytes(bytes);
        if (n > 1 && random.nextInt(4) == 0) Arrays.fill(bytes, random.nextInt(2) * n / 2, n - 1, (byte) -1);
        return bytes;
    }

    static byte[] inPieces(Cipher cipher, byte[] input) throws Exception {
        ByteBuffer output = ByteBuffer.allocate(input.length + 64);
        for (int at = 0, n; at < input.length; at += n) {
            n = Math.min(length(), input.length - at);
            switch (random.nextInt(3)) {
                case 0 -> output.position(output.position() + cipher.update(input, at, n, output.array(), output.position()));
                case 1 -> cipher.update(ByteBuffer.allocateDirect(n).put(input, at, n).flip(), output);
                default -> output.put(Objects.requireNonNullElse(cipher.update(input, at, n), new byte[0]));
            }
        }
        return Arrays.copyOf(output.put(cipher.doFinal()).array(), output.position());
    }

    static byte[] overlapping(Cipher cipher, byte[] input) throws Exception {
        byte[] both = new byte[input.length + 128];
        int from = 32, to = from + (random.nextInt(3) - 1) * random.nextInt(33);
        System.arraycopy(input, 0, both, from, input.length);
        return Arrays.copyOfRange(both, to, to + cipher.doFinal(both, from, input.length, both, to));
    }

    static void cipher(String name, int keySize, AlgorithmParameterSpec parameters) {
        Key key = new SecretKeySpec(bytes(keySize), name.split("[/-]")[0]);
        byte[] plain = bytes(length()), header = bytes(length() % 50);
        boolean authenticated = name.contains("GCM") || name.contains("Poly1305");
        Starter starter = mode -> {
            Cipher cipher = Cipher.getInstance(name);
            cipher.init(mode, key, parameters);
            if (authenticated) cipher.updateAAD(header);
            return cipher;
        };
        note(name, () -> {
            byte[] sealed = starter.start(Cipher.ENCRYPT_MODE).doFinal(plain);
            note(name + " in pieces", () -> inPieces(starter.start(Cipher.ENCRYPT_MODE), plain));
            note(name + " in pieces", () -> inPieces(starter.start(Cipher.DECRYPT_MODE), sealed));
            // The bytecode of ChaCha20 lets its output overtake its input, to a degree that depends on the VM.
            if (!name.startsWith("ChaCha20")) {
                note(name + " overlapping", () -> overlapping(starter.start(Cipher.ENCRYPT_MODE), plain));
                note(name + " overlapping", () -> overlapping(starter.start(Cipher.DECRYPT_MODE), sealed));
            }
            byte[] opened = Arrays.copyOf(sealed, sealed.length + 16);
            int n = starter.start(Cipher.DECRYPT_MODE).doFinal(opened, 0, sealed.length, opened);
            if (!Arrays.equals(opened, 0, n, plain, 0, plain.length)) throw new AssertionError(name + " lost its text");
            if (sealed.length > 0) sealed[random.nextInt(sealed.length)] ^= 1;
            note(name + " changed", () -> starter.start(Cipher.DECRYPT_MODE).doFinal(sealed));
            note(name + " bad index", () -> starter.start(Cipher.ENCRYPT_MODE).doFinal(plain, random.nextInt(3) - 1, plain.length));
            note(name + " no room", () -> new byte[starter.start(Cipher.ENCRYPT_MODE).doFinal(plain, 0, plain.length, new byte[plain.length], 1)]);
            return sealed;
        });
    }

    interface Starter {
        Cipher start(int mode) throws Exception;
    }

    static byte[] digest(String name) throws Exception {
        MessageDigest digest = MessageDigest.getInstance(name);
        for (int pieces = random.nextInt(4); pieces > 0; pieces--) {
            byte[] data = bytes(length() + 3);
            digest.update(data, random.nextInt(4), data.length - 3 + random.nextInt(30) / 29 * 4);
            digest = (MessageDigest) digest.clone();
        }
        return digest.digest(digest.digest());
    }

    public static void main(String[] args) {
        for (int round = Integer.getInteger("rounds", 40); round > 0; round--) {
            int keySize = 16 + 8 * (round % 3);
            cipher("AES/ECB/PKCS5Padding", keySize, null);
            for (String mode : List.of("CBC/PKCS5Padding", "CTR/NoPadding", "CFB/NoPadding")) cipher("AES/" + mode, keySize, new IvParameterSpec(bytes(16)));
            cipher("AES/GCM/NoPadding", keySize, new GCMParameterSpec(128, bytes(round % 4 == 0 ? 1 + length() % 40 : 12)));
            cipher("ChaCha20", 32, new ChaCha20ParameterSpec(bytes(12), random.nextInt(1 << 30)));
            cipher("ChaCha20-Poly1305", 32, new IvParameterSpec(bytes(12)));
            if (round % 10 == 0) for (String mode : List.of("ECB", "CBC", "CTR")) {
                cipher("DES/" + mode + (mode.equals("CTR") ? "/NoPadding" : "/PKCS5Padding"), 8, mode.equals("ECB") ? null : new IvParameterSpec(bytes(8)));
            }
            for (String name : List.of("MD5", "SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512", "SHA-512/224", "SHA3-224", "SHA3-256", "SHA3-512")) {
                note(name, () -> digest(name));
            }
        }
        note("MD2", () -> MessageDigest.getInstance("MD2").digest(bytes(100)));
        sums.forEach((what, sum) -> System.out.println(what + " " + sum));
    }
}
