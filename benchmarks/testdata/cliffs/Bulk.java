import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.*;
import java.util.zip.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

/** Loops of the class library for which HotSpot has machine code of its own. An operation takes 4 KB, or a number of 2,048 bits. */
class Bulk {
    static void addTo(Map<String, Cliffs.Idiom> idioms) {
        idioms.put("aesGcm", n -> encrypt(n, "AES/GCM/NoPadding", "AES"));
        idioms.put("aesCbc", n -> encrypt(n, "AES/CBC/NoPadding", "AES"));
        idioms.put("chaCha20Poly1305", n -> encrypt(n, "ChaCha20-Poly1305", "ChaCha20"));
        idioms.put("sha256", Bulk::sha256);
        idioms.put("checksums", Bulk::checksums);
        idioms.put("base64", Bulk::base64);
        idioms.put("bigMultiply", Bulk::bigMultiply);
        idioms.put("bigModPow", Bulk::bigModPow);
        idioms.put("utf8", Bulk::utf8);
        idioms.put("stringSearch", Bulk::stringSearch);
        idioms.put("arrayCompare", Bulk::arrayCompare);
    }

    static final Random random = new Random(11);
    static final byte[] data = new byte[4096], output = new byte[8192];
    static final BigInteger x = new BigInteger(2048, random), y = new BigInteger(2048, random), modulus = new BigInteger(2048, random).setBit(2047).setBit(0);
    static final String ascii = "a plain sentence, and a comma. ".repeat(132) + "end!", wide = "\u20ac" + ascii.substring(2048);

    static {
        random.nextBytes(data);
    }

    static long encrypt(int n, String transformation, String algorithm) throws Exception {
        Cipher cipher = Cipher.getInstance(transformation);
        SecretKeySpec key = new SecretKeySpec(data, 0, 32, algorithm);
        byte[] iv = new byte[transformation.contains("CBC") ? 16 : 12];
        long sum = 0;
        for (int i = 0; i < n; i++) {
            ByteBuffer.wrap(iv).putInt(i);
            cipher.init(Cipher.ENCRYPT_MODE, key, transformation.contains("GCM") ? new GCMParameterSpec(128, iv) : new IvParameterSpec(iv));
            sum = Cliffs.mix(sum, output[cipher.doFinal(data, 0, data.length, output) - 1]);
        }
        return sum;
    }

    static long sha256(int n) throws Exception {
        MessageDigest digest = MessageDigest.getInstance("SHA-256");
        long sum = 0;
        for (int i = 0; i < n; i++) sum = Cliffs.mix(sum, digest.digest(data)[i & 31]);
        return sum;
    }

    static long checksums(int n) {
        Checksum[] checksums = {new CRC32(), new CRC32C(), new Adler32()};
        for (int i = 0; i < n; i++) for (Checksum checksum : checksums) checksum.update(data);
        return checksums[0].getValue() ^ checksums[1].getValue() ^ checksums[2].getValue();
    }

    static long base64(int n) {
        long sum = 0;
        for (int i = 0; i < n; i++) sum = Cliffs.mix(sum, Base64.getDecoder().decode(Base64.getEncoder().encode(data))[i & 4095]);
        return sum;
    }

    static long bigMultiply(int n) {
        long sum = 0;
        for (int i = 0; i < n; i++) sum = Cliffs.mix(sum, x.multiply(y).shiftRight(i & 31).longValue());
        return sum;
    }

    static long bigModPow(int n) {
        BigInteger power = x, exponent = y.shiftRight(2048 - 128);
        for (int i = 0; i < n; i++) power = power.modPow(exponent, modulus);
        return power.longValue();
    }

    static long utf8(int n) {
        long sum = 0;
        for (int i = 0; i < n; i++) sum = Cliffs.mix(sum, new String(new String(ascii.toCharArray()).getBytes(UTF_8), UTF_8).charAt(i & 2047));
        return sum;
    }

    static long stringSearch(int n) {
        long sum = 0;
        for (int i = 0; i < n; i++) sum = Cliffs.mix(sum, ascii.indexOf("end", i & 7) + wide.indexOf("end", i & 7) + wide.indexOf('!', i & 7));
        return sum;
    }

    static long arrayCompare(int n) {
        byte[] copy = data.clone();
        long sum = 0;
        for (int i = 0; i < n; i++) {
            copy[4095] = (byte) i;
            sum = Cliffs.mix(sum, Arrays.mismatch(data, copy) + (Arrays.equals(data, copy) ? 1 : 0));
        }
        return sum;
    }
}
