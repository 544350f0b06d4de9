import java.util.function.IntSupplier;

/** The Java side of plugin.c. */
public class Plugin {
    static int loads;

    static native Class<?> own();
    public static native int twice(IntSupplier f);
    public static native int misuse();

    public static String load(String path) {
        System.load(path);
        return loads + " " + (own() == Plugin.class);
    }

    public static String draw() {
        var image = new java.awt.image.BufferedImage(1, 1, java.awt.image.BufferedImage.TYPE_INT_RGB);
        try {
            image.createGraphics().fillRect(0, 0, 1, 1);
            return Integer.toHexString(image.getRGB(0, 0));
        } catch (UnsatisfiedLinkError e) {
            return e.getMessage();
        }
    }
}
