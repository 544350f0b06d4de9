/** The message of a VerifyError goes on, after its first line, as HotSpot's does. */
public class VerifyDetails extends ClassLoader {
    static class Victim {
        static int twice(int n) {
            return n > 0 ? n * 2 : 0;
        }
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes;
        try (var in = VerifyDetails.class.getResourceAsStream("VerifyDetails$Victim.class")) {
            bytes = in.readAllBytes();
        }
        final int iconst2 = 0x05, fconst2 = 0x0d, imul = 0x68;
        for (int i = 0; i + 1 < bytes.length; i++) {
            if (bytes[i] == iconst2 && bytes[i + 1] == imul) bytes[i] = fconst2;
        }
        try {
            new VerifyDetails().defineClass(null, bytes, 0, bytes.length).getDeclaredMethods();
        } catch (VerifyError e) {
            e.getMessage().lines().skip(1).map(String::strip).filter(line -> !line.isEmpty()).forEach(System.out::println);
        }
    }
}
