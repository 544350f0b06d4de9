// StrictMath on many seeded arguments, as one hash for each function and kind of argument.
import java.util.Random;
import java.util.function.DoubleBinaryOperator;

public class StrictBits {
    static final double[] EDGES = {0, Double.MIN_VALUE, Double.MIN_NORMAL, 0x1p-54, 0x1p-28, 0.5, 1, 2, 3, 22, 709.782712893384,
        710.4758600739439, 745.1332191019411, 0x1p53, 0x1.6ac5b262ca1ffp849, Double.MAX_VALUE, Double.POSITIVE_INFINITY, Double.NaN};
    static int count = 3000;

    static double argument(Random r, int kind) {
        double size = switch (kind) {
            case 0 -> r.nextDouble() * 2;
            case 1 -> r.nextDouble() * 760;
            case 2 -> Math.scalb(1 + r.nextDouble(), r.nextInt(130) - 65);
            case 3 -> Double.longBitsToDouble(r.nextLong());
            case 4 -> (1 + r.nextInt(1 << r.nextInt(30))) * (Math.PI / 2) + Math.scalb(r.nextDouble() - 0.5, -r.nextInt(70));
            case 5 -> r.nextInt(5) * 0.5 + Math.scalb(r.nextDouble() - 0.5, -r.nextInt(60));
            default -> EDGES[r.nextInt(EDGES.length)];
        };
        return r.nextBoolean() ? size : -size;
    }

    static void hash(String name, DoubleBinaryOperator f) {
        StringBuilder line = new StringBuilder(name);
        for (int kind = 0; kind < 7; kind++) {
            Random r = new Random(kind);
            long hash = 0;
            for (int i = 0; i < count; i++) {
                double result = f.applyAsDouble(argument(r, kind), argument(r, r.nextInt(7)));
                hash = Long.rotateLeft(hash, 7) * 31 + Double.doubleToLongBits(result);
            }
            line.append(' ').append(Long.toHexString(hash));
        }
        System.out.println(line);
    }

    public static void main(String[] args) {
        count = Integer.getInteger("count", count);
        hash("sin", (x, y) -> StrictMath.sin(x));
        hash("cos", (x, y) -> StrictMath.cos(x));
        hash("tan", (x, y) -> StrictMath.tan(x));
        hash("asin", (x, y) -> StrictMath.asin(x));
        hash("acos", (x, y) -> StrictMath.acos(x));
        hash("atan", (x, y) -> StrictMath.atan(x));
        hash("sinh", (x, y) -> StrictMath.sinh(x));
        hash("cosh", (x, y) -> StrictMath.cosh(x));
        hash("tanh", (x, y) -> StrictMath.tanh(x));
        hash("exp", (x, y) -> StrictMath.exp(x));
        hash("expm1", (x, y) -> StrictMath.expm1(x));
        hash("log", (x, y) -> StrictMath.log(x));
        hash("log10", (x, y) -> StrictMath.log10(x));
        hash("log1p", (x, y) -> StrictMath.log1p(x));
        hash("rounding", (x, y) -> Math.floor(x) * 3 + Math.ceil(y) * 5 + Math.rint(x));
        hash("fma", (x, y) -> Math.fma(x, y, -x));
        hash("atan2", StrictMath::atan2);
        hash("pow", StrictMath::pow);
        hash("remainder", StrictMath::IEEEremainder);
    }
}
