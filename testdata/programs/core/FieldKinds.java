// Fields of each kind and sort, packed beside one another, written both before and after their instructions are patched.
public class FieldKinds {
    static boolean z1, z2, z3; static byte b; static char c1, c2; static short s; static int i; static long l;
    static volatile boolean vz; static volatile byte vb; static volatile char vc; static volatile short vs;
    static volatile int vi; static volatile long vl; static volatile float vf; static volatile double vd; static volatile Object vo;
    boolean z; byte small; char letter; short half;
    volatile boolean flag; volatile byte tiny; volatile char sign; volatile short part;

    public static void main(String[] args) {
        FieldKinds o = new FieldKinds();
        for (int n = 1; n < 9; n++) {
            z1 = n % 2 == 0; z2 = n % 3 == 0; z3 = !z3; b += 77; c1 -= 9000; c2 += 31000; s += 21000; i -= 1 << 30; l += 1L << 62;
            vz = !vz; vb -= 77; vc -= 12345; vs -= 12345; vi += 1 << 30; vl -= 1L << 62; vf += 0.1f; vd -= 0.1; vo = n;
            o.z = !o.z; o.small += 99; o.letter -= 20000; o.half += 20000; o.flag = !o.z; o.tiny -= 99; o.sign += 20000; o.part -= 20000;
            System.out.println(java.util.List.of(z1, z2, z3, b, +c1, +c2, s, i, l, vz, vb, +vc, vs, vi, vl, vf, vd, vo,
                    o.z, o.small, +o.letter, o.half, o.flag, o.tiny, +o.sign, o.part));
        }
    }
}
