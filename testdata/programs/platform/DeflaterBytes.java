import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import java.util.zip.CRC32;
import java.util.zip.Deflater;

/** Deflater writes zlib's bytes: at each level and strategy, and in random streams. An argument is their number. */
public class DeflaterBytes {
    /** Noise, skewed bytes that get long codes, runs, and matches near and far. */
    static byte[] sample(Random random, int size) {
        byte[] data = new byte[size];
        int kinds = 1 + random.nextInt(5), first = random.nextInt(5);
        for (int at = 0; at < size; ) {
            int kind = (first + random.nextInt(kinds)) % 5, from = at - 1 - random.nextInt(1 << random.nextInt(17));
            for (int end = Math.min(size, at + 1 + random.nextInt(1 << random.nextInt(10))); at < end; at++, from++) {
                data[at] = (byte) switch (from < 0 ? kind % 3 : kind) {
                    case 0 -> random.nextInt();
                    case 1 -> Integer.numberOfTrailingZeros(random.nextInt());
                    case 2 -> 'a' + random.nextInt(4);
                    default -> data[from];
                };
            }
        }
        return data;
    }

    static byte[] whole(byte[] data, int level, int strategy) {
        Deflater deflater = new Deflater(level);
        deflater.setStrategy(strategy);
        deflater.setInput(data);
        deflater.finish();
        byte[] out = new byte[data.length * 2 + 100];
        int length = 0;
        while (!deflater.finished()) length += deflater.deflate(out, length, out.length - length);
        deflater.end();
        return Arrays.copyOf(out, length);
    }

    /** Input and room come in pieces. A flush gets all the room it needs, or zlib would repeat its marker. */
    static String stream(Random random) {
        byte[] data = sample(random, random.nextInt(1 << 4 + random.nextInt(15))), out = new byte[1 << 19];
        int level = random.nextInt(10), strategy = random.nextInt(3);
        Deflater deflater = new Deflater(level, random.nextBoolean());
        if (random.nextInt(4) == 0) deflater.setDictionary(data, 0, random.nextInt(data.length + 1));
        deflater.setStrategy(strategy);
        int inputs = 1 << 3 + random.nextInt(15), room = 1 << 4 + random.nextInt(14), rarity = 4 + data.length / inputs;
        CRC32 sum = new CRC32();
        for (int at = 0, length; at < data.length; at += length) {
            length = Math.min(random.nextInt(inputs), data.length - at);
            deflater.setInput(data, at, length);
            while (!deflater.needsInput()) sum.update(out, 0, deflater.deflate(out, 0, room));
            if (length > 0 && random.nextInt(rarity) == 0) {
                sum.update(out, 0, deflater.deflate(out, 0, out.length, Deflater.SYNC_FLUSH + random.nextInt(2)));
            }
        }
        deflater.finish();
        while (!deflater.finished()) sum.update(out, 0, deflater.deflate(out, 0, room));
        String result = level + " " + strategy + " " + deflater.getBytesWritten() + " " + deflater.getAdler() + " " + sum.getValue();
        deflater.end();
        return result;
    }

    public static void main(String[] args) {
        for (String text : new String[] {"", "a", "aaaaaaaaaaaaaaaaaaaaaaaa", "to be or not to be"}) {
            System.out.println(HexFormat.of().formatHex(whole(text.getBytes(), Deflater.DEFAULT_COMPRESSION, Deflater.DEFAULT_STRATEGY)));
        }
        byte[] data = sample(new Random(3), 150_000);
        for (int level = 0; level <= 9; level++) {
            for (int strategy = 0; strategy <= 2; strategy++) {
                byte[] out = whole(data, level, strategy);
                System.out.println(level + " " + strategy + " " + out.length + " " + Arrays.hashCode(out));
            }
        }
        Random seeds = new Random(1);
        for (int i = 0; i < (args.length > 0 ? Integer.parseInt(args[0]) : 100); i++) {
            System.out.println(i + " " + stream(new Random(seeds.nextLong())));
        }
    }
}
