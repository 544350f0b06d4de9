import java.awt.*;
import java.awt.color.ColorSpace;
import java.awt.font.TextLayout;
import java.awt.geom.*;
import java.awt.image.*;
import java.io.*;
import java.util.Arrays;
import javax.imageio.ImageIO;

/** One use of each of the JDK's libraries for images: awt, fontmanager, javajpeg, lcms and mlib_image. */
public class Drawing {
    static void show(String label, BufferedImage image) {
        System.out.println(label + " " + Arrays.hashCode(image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth())));
    }

    public static void main(String[] args) throws Exception {
        BufferedImage image = new BufferedImage(160, 90, BufferedImage.TYPE_INT_RGB);
        Graphics2D pen = image.createGraphics();
        pen.setColor(Color.ORANGE);
        pen.fillPolygon(new int[] {5, 150, 70}, new int[] {5, 20, 85}, 3);
        pen.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        pen.setPaint(new GradientPaint(0, 0, new Color(255, 0, 0, 128), 160, 90, Color.BLUE));
        pen.setClip(new Ellipse2D.Float(0, 0, 160, 90));
        pen.draw(new CubicCurve2D.Float(0, 0, 200, 0, -40, 90, 160, 90));
        show("shapes", image);

        Font font = new Font(Font.SERIF, Font.ITALIC, 18);
        pen.setFont(font);
        pen.drawString("Office 42", 20, 40);
        new TextLayout("abc \u05d0\u05d1\u05d2", font, pen.getFontRenderContext()).draw(pen, 20, 65);
        show("text " + pen.getFontMetrics().stringWidth("Office"), image);

        show("scaled", new AffineTransformOp(AffineTransform.getScaleInstance(1.5, 0.7), AffineTransformOp.TYPE_BICUBIC).filter(image, null));
        show("blurred", new ConvolveOp(new Kernel(3, 1, new float[] {0.25f, 0.5f, 0.25f})).filter(image, null));
        show("gray", new ColorConvertOp(ColorSpace.getInstance(ColorSpace.CS_GRAY), null).filter(image, null));

        ByteArrayOutputStream jpeg = new ByteArrayOutputStream();
        ImageIO.write(image, "jpeg", jpeg);
        show("jpeg", ImageIO.read(new ByteArrayInputStream(jpeg.toByteArray())));
        try {
            ImageIO.read(new ByteArrayInputStream(Arrays.copyOf(jpeg.toByteArray(), 100)));
        } catch (IOException e) {
            System.out.println(e); // the library gets here by longjmp
        }
    }
}
