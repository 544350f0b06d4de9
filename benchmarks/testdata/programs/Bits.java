/** Shifts, masks and byte arrays: a random generator, a checksum and an insertion sort. */
public class Bits {
    static long state = 88172645463325252L;

    public static void main(String[] args) {
        byte[] data = new byte[1 << 20];
        int[] table = new int[256];
        for (int n = 0; n < 256; n++) {
            int c = n;
            for (int k = 0; k < 8; k++) c = (c & 1) != 0 ? 0xedb88320 ^ (c >>> 1) : c >>> 1;
            table[n] = c;
        }
        int crc = -1;
        for (int round = 0; round < 6; round++) {
            for (int at = 0; at < data.length; ) {
                state ^= state << 13; state ^= state >>> 7; state ^= state << 17;
                data[at++] = (byte) (state * 0x2545F4914F6CDD1DL >>> 56);
            }
            for (byte b : data) crc = table[(crc ^ b) & 0xff] ^ (crc >>> 8);
        }
        int[] keys = new int[8000];
        for (int i = 0; i < keys.length; i++) keys[i] = (data[2 * i] & 0xff) << 8 | data[2 * i + 1] & 0xff;
        for (int i = 1; i < keys.length; i++) {
            int key = keys[i], j = i - 1;
            while (j >= 0 && keys[j] > key) { keys[j + 1] = keys[j]; j--; }
            keys[j + 1] = key;
        }
        System.out.println(crc + " " + keys[keys.length / 2]);
    }
}
