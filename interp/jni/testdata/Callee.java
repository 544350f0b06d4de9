import java.util.Arrays;

/** A method and a field of each type, for C to use. */
class Callee {
    interface Defaults {
        default int inherited() { return 11; }
    }

    static void note(Object... values) { System.out.println(Arrays.toString(values)); }

    static class Base implements Defaults {
        boolean aBoolean = true; static boolean theBoolean = false;
        byte aByte = -3; static byte theByte = 4;
        char aChar = '\ufffe'; static char theChar = 'x';
        short aShort = -300; static short theShort = 301;
        int aInt = -70000; static int theInt = 70001;
        long aLong = -5L << 40; static long theLong = 6L << 40;
        float aFloat = 0.1f; static float theFloat = -0.2f;
        double aDouble = 0.1; static double theDouble = -0.2;
        Object aObject = "base"; static Object theObject = "derived";

        Base() {}
        Base(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o, float f2, double d2, float f3, double d3, float f4, double d4, float f5, double d5, int i2, long j2) {
            note("new", z, b, c, s, i, j, f, d, o, f2, d2, f3, d3, f4, d4, f5, d5, i2, j2);
        }

        private int secret() { return 12; }

        public String toString() {
            return Arrays.asList(aBoolean, aByte, (int) aChar, aShort, aInt, aLong, aFloat, aDouble, aObject,
                theBoolean, theByte, (int) theChar, theShort, theInt, theLong, theFloat, theDouble, theObject).toString();
        }

        boolean getBoolean(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o, float f2, double d2, float f3, double d3, float f4, double d4, float f5, double d5, int i2, long j2) {
            note("base", z, b, c, s, i, j, f, d, o, f2, d2, f3, d3, f4, d4, f5, d5, i2, j2); return true;
        }
        static boolean staticBoolean(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o, float f2, double d2, float f3, double d3, float f4, double d4, float f5, double d5, int i2, long j2) {
            note("static", z, b, c, s, i, j, f, d, o, f2, d2, f3, d3, f4, d4, f5, d5, i2, j2); return true;
        }
        byte getByte(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o, float f2, double d2, float f3, double d3, float f4, double d4, float f5, double d5, int i2, long j2) {
            note("base", z, b, c, s, i, j, f, d, o, f2, d2, f3, d3, f4, d4, f5, d5, i2, j2); return -3;
        }
        static byte staticByte(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o, float f2, double d2, float f3, double d3, float f4, double d4, float f5, double d5, int i2, long j2) {
            note("static", z, b, c, s, i, j, f, d, o, f2, d2, f3, d3, f4, d4, f5, d5, i2, j2); return -3;
        }
        char getChar(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o, float f2, double d2, float f3, double d3, float f4, double d4, float f5, double d5, int i2, long j2) {
            note("base", z, b, c, s, i, j, f, d, o, f2, d2, f3, d3, f4, d4, f5, d5, i2, j2); return '\ufffe';
        }
        static char staticChar(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o, float f2, double d2, float f3, double d3, float f4, double d4, float f5, double d5, int i2, long j2) {
            note("static", z, b, c, s, i, j, f, d, o, f2, d2, f3, d3, f4, d4, f5, d5, i2, j2); return '\ufffe';
        }
        short getShort(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o, float f2, double d2, float f3, double d3, float f4, double d4, float f5, double d5, int i2, long j2) {
            note("base", z, b, c, s, i, j, f, d, o, f2, d2, f3, d3, f4, d4, f5, d5, i2, j2); return -300;
        }
        static short staticShort(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o, float f2, double d2, float f3, double d3, float f4, double d4, float f5, double d5, int i2, long j2) {
            note("static", z, b, c, s, i, j, f, d, o, f2, d2, f3, d3, f4, d4, f5, d5, i2, j2); return -300;
        }
        int getInt(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o, float f2, double d2, float f3, double d3, float f4, double d4, float f5, double d5, int i2, long j2) {
            note("base", z, b, c, s, i, j, f, d, o, f2, d2, f3, d3, f4, d4, f5, d5, i2, j2); return -70000;
        }
        static int staticInt(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o, float f2, double d2, float f3, double d3, float f4, double d4, float f5, double d5, int i2, long j2) {
            note("static", z, b, c, s, i, j, f, d, o, f2, d2, f3, d3, f4, d4, f5, d5, i2, j2); return -70000;
        }
        long getLong(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o, float f2, double d2, float f3, double d3, float f4, double d4, float f5, double d5, int i2, long j2) {
            note("base", z, b, c, s, i, j, f, d, o, f2, d2, f3, d3, f4, d4, f5, d5, i2, j2); return -5L << 40;
        }
        static long staticLong(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o, float f2, double d2, float f3, double d3, float f4, double d4, float f5, double d5, int i2, long j2) {
            note("static", z, b, c, s, i, j, f, d, o, f2, d2, f3, d3, f4, d4, f5, d5, i2, j2); return -5L << 40;
        }
        float getFloat(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o, float f2, double d2, float f3, double d3, float f4, double d4, float f5, double d5, int i2, long j2) {
            note("base", z, b, c, s, i, j, f, d, o, f2, d2, f3, d3, f4, d4, f5, d5, i2, j2); return 0.1f;
        }
        static float staticFloat(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o, float f2, double d2, float f3, double d3, float f4, double d4, float f5, double d5, int i2, long j2) {
            note("static", z, b, c, s, i, j, f, d, o, f2, d2, f3, d3, f4, d4, f5, d5, i2, j2); return 0.1f;
        }
        double getDouble(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o, float f2, double d2, float f3, double d3, float f4, double d4, float f5, double d5, int i2, long j2) {
            note("base", z, b, c, s, i, j, f, d, o, f2, d2, f3, d3, f4, d4, f5, d5, i2, j2); return 0.1;
        }
        static double staticDouble(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o, float f2, double d2, float f3, double d3, float f4, double d4, float f5, double d5, int i2, long j2) {
            note("static", z, b, c, s, i, j, f, d, o, f2, d2, f3, d3, f4, d4, f5, d5, i2, j2); return 0.1;
        }
        Object getObject(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o, float f2, double d2, float f3, double d3, float f4, double d4, float f5, double d5, int i2, long j2) {
            note("base", z, b, c, s, i, j, f, d, o, f2, d2, f3, d3, f4, d4, f5, d5, i2, j2); return "base";
        }
        static Object staticObject(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o, float f2, double d2, float f3, double d3, float f4, double d4, float f5, double d5, int i2, long j2) {
            note("static", z, b, c, s, i, j, f, d, o, f2, d2, f3, d3, f4, d4, f5, d5, i2, j2); return "base";
        }
        void getVoid(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o, float f2, double d2, float f3, double d3, float f4, double d4, float f5, double d5, int i2, long j2) {
            note("base", z, b, c, s, i, j, f, d, o, f2, d2, f3, d3, f4, d4, f5, d5, i2, j2);
        }
        static void staticVoid(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o, float f2, double d2, float f3, double d3, float f4, double d4, float f5, double d5, int i2, long j2) {
            note("static", z, b, c, s, i, j, f, d, o, f2, d2, f3, d3, f4, d4, f5, d5, i2, j2);
        }
    }

    static class Derived extends Base {
        boolean getBoolean(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o, float f2, double d2, float f3, double d3, float f4, double d4, float f5, double d5, int i2, long j2) {
            note("derived", z, b, c, s, i, j, f, d, o, f2, d2, f3, d3, f4, d4, f5, d5, i2, j2); return false;
        }
        byte getByte(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o, float f2, double d2, float f3, double d3, float f4, double d4, float f5, double d5, int i2, long j2) {
            note("derived", z, b, c, s, i, j, f, d, o, f2, d2, f3, d3, f4, d4, f5, d5, i2, j2); return 4;
        }
        char getChar(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o, float f2, double d2, float f3, double d3, float f4, double d4, float f5, double d5, int i2, long j2) {
            note("derived", z, b, c, s, i, j, f, d, o, f2, d2, f3, d3, f4, d4, f5, d5, i2, j2); return 'x';
        }
        short getShort(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o, float f2, double d2, float f3, double d3, float f4, double d4, float f5, double d5, int i2, long j2) {
            note("derived", z, b, c, s, i, j, f, d, o, f2, d2, f3, d3, f4, d4, f5, d5, i2, j2); return 301;
        }
        int getInt(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o, float f2, double d2, float f3, double d3, float f4, double d4, float f5, double d5, int i2, long j2) {
            note("derived", z, b, c, s, i, j, f, d, o, f2, d2, f3, d3, f4, d4, f5, d5, i2, j2); return 70001;
        }
        long getLong(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o, float f2, double d2, float f3, double d3, float f4, double d4, float f5, double d5, int i2, long j2) {
            note("derived", z, b, c, s, i, j, f, d, o, f2, d2, f3, d3, f4, d4, f5, d5, i2, j2); return 6L << 40;
        }
        float getFloat(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o, float f2, double d2, float f3, double d3, float f4, double d4, float f5, double d5, int i2, long j2) {
            note("derived", z, b, c, s, i, j, f, d, o, f2, d2, f3, d3, f4, d4, f5, d5, i2, j2); return -0.2f;
        }
        double getDouble(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o, float f2, double d2, float f3, double d3, float f4, double d4, float f5, double d5, int i2, long j2) {
            note("derived", z, b, c, s, i, j, f, d, o, f2, d2, f3, d3, f4, d4, f5, d5, i2, j2); return -0.2;
        }
        Object getObject(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o, float f2, double d2, float f3, double d3, float f4, double d4, float f5, double d5, int i2, long j2) {
            note("derived", z, b, c, s, i, j, f, d, o, f2, d2, f3, d3, f4, d4, f5, d5, i2, j2); return "derived";
        }
        void getVoid(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o, float f2, double d2, float f3, double d3, float f4, double d4, float f5, double d5, int i2, long j2) {
            note("derived", z, b, c, s, i, j, f, d, o, f2, d2, f3, d3, f4, d4, f5, d5, i2, j2);
        }
    }
}
