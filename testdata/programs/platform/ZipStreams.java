// Inflater and Deflater at their edges: consumed counts, errors, flushes, settings and direct buffers.
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import java.util.zip.*;

public class ZipStreams {
    // Made by zlib: one block with codes of its own.
    static final byte[] STREAM = HexFormat.of().parseHex("78daed8e510e40400c44af3247b05b2cd72184480821757c53ebcf159a6cb3d366a67d5a4003b484b61435345650e11f227582f2456be9"
        + "13a1a639b0288521e13836b94cbfb3ec30a7252c691b52de677be5bb63f7daf738bd0ee2200ee2200ee2200ee2207f90731ab05f73bfa0"
        + "3b365d316ef7033cc73502");

    static String inflate(byte[] in, int inPiece, int outPiece) {
        Inflater z = new Inflater();
        byte[] out = new byte[outPiece];
        long trace = 0;
        try {
            for (int at = 0; !z.finished() && !z.needsDictionary(); ) {
                z.setInput(in, at, Math.min(inPiece, in.length - at));
                int n = z.inflate(out);
                at = (int) z.getBytesRead();
                trace = trace * 31 + n + at;
                if (n == 0 && at == in.length) break;
            }
            return z.finished() + " " + z.getBytesRead() + " " + z.getBytesWritten() + " " + z.getAdler() + " " + trace;
        } catch (DataFormatException e) {
            return e.getMessage() + " " + z.getBytesWritten();
        } finally {
            z.end();
        }
    }

    public static void main(String[] args) throws Exception {
        for (int in : new int[] {1, 3, 1000}) for (int out : new int[] {1, 7, 300, 9000}) System.out.println(inflate(STREAM, in, out));
        Random random = new Random(1);
        for (int i = 0; i < 400; i++) {
            byte[] broken = STREAM.clone();
            broken[random.nextInt(1 + random.nextInt(broken.length))] ^= 1 << random.nextInt(8);
            System.out.println(inflate(broken, 1 + random.nextInt(200), 1 + random.nextInt(900)));
        }

        byte[] data = "to be or not to be, ".repeat(500).getBytes();
        for (boolean raw : new boolean[] {false, true}) {
            Deflater deflater = new Deflater(1, raw);
            Inflater inflater = new Inflater(raw);
            ByteBuffer packed = ByteBuffer.allocateDirect(50_000), back = ByteBuffer.allocateDirect(data.length + 1);
            for (int flush : new int[] {Deflater.SYNC_FLUSH, Deflater.FULL_FLUSH, Deflater.SYNC_FLUSH}) {
                deflater.setInput(ByteBuffer.allocateDirect(data.length).put(data).flip());
                deflater.deflate(packed, flush);
                deflater.deflate(packed, flush);
                inflater.setInput(packed.flip());
                System.out.println(inflater.inflate(back.clear()) + " " + back.flip().equals(ByteBuffer.wrap(data)) + " " + deflater.getAdler() + " " + inflater.getAdler());
                packed.compact();
                deflater.setLevel(flush * 3);
                deflater.setStrategy(flush - 1);
            }
            deflater.reset();
            System.out.println(deflater.getAdler() + " " + deflater.finished());
        }
        for (int level = -2; level <= 10; level++) {
            try {
                byte[] header = new byte[2];
                new Deflater(level).deflate(header);
                System.out.println(Arrays.toString(header));
            } catch (IllegalArgumentException e) {
                System.out.println(e);
            }
        }
    }
}
