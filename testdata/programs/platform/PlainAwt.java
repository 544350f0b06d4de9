// flags: -Djava.awt.headless=true
import java.awt.*;
import java.awt.color.ColorSpace;
import java.awt.geom.*;
import java.awt.image.*;
import java.io.*;
import java.util.Arrays;
import javax.imageio.ImageIO;

/** The classes of AWT that need no native library. */
public class PlainAwt {
    public static void main(String[] args) throws Exception {
        System.out.println(Color.getHSBColor(0.3f, 0.5f, 0.9f).darker() + " " + new Insets(1, 2, 3, 4) + " " + new Dimension(5, 6));
        Area ring = new Area(new Ellipse2D.Double(0, 0, 10, 10));
        ring.subtract(new Area(new Rectangle(2, 2, 3, 3)));
        System.out.println(ring.contains(3, 3) + " " + ring.getBounds() + " " + new Polygon(new int[] {0, 9, 4}, new int[] {0, 0, 7}, 3).contains(4, 2));
        System.out.println(new BasicStroke(2).createStrokedShape(new Line2D.Float(0, 0, 9, 0)).getBounds());
        System.out.println(new Font("Serif", Font.BOLD, 12).deriveFont(14f).getSize() + " " + ColorSpace.getInstance(ColorSpace.CS_sRGB).isCS_sRGB());

        for (int type = BufferedImage.TYPE_INT_RGB; type <= BufferedImage.TYPE_BYTE_INDEXED; type++) {
            BufferedImage image = new BufferedImage(9, 7, type);
            for (int i = 0; i < 63; i++) image.setRGB(i % 9, i / 9, i * 0x9e3779b9);
            StringBuilder line = new StringBuilder(type + ": " + pixels(image.getSubimage(1, 1, 5, 5)));
            for (String format : new String[] {"png", "bmp", "gif"}) {
                ByteArrayOutputStream bytes = new ByteArrayOutputStream();
                if (ImageIO.write(image, format, bytes)) {
                    line.append(" ").append(format).append(" ").append(pixels(ImageIO.read(new ByteArrayInputStream(bytes.toByteArray()))));
                }
            }
            System.out.println(line);
        }
    }

    static int pixels(BufferedImage image) {
        return Arrays.hashCode(image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth()));
    }
}
