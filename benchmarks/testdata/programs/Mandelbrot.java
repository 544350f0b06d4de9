/** Floating-point arithmetic and comparison on locals. */
public class Mandelbrot {
    public static void main(String[] args) {
        int size = 500, inside = 0;
        for (int row = 0; row < size; row++) {
            for (int column = 0; column < size; column++) {
                double cr = 2.0 * column / size - 1.5, ci = 2.0 * row / size - 1.0, zr = 0, zi = 0;
                int steps = 0;
                while (steps < 150 && zr * zr + zi * zi <= 4.0) {
                    double next = zr * zr - zi * zi + cr;
                    zi = 2.0 * zr * zi + ci;
                    zr = next;
                    steps++;
                }
                if (steps == 150) inside++;
            }
        }
        System.out.println(inside);
    }
}
