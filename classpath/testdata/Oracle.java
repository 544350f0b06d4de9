import java.io.*;
import java.nio.file.*;
import java.util.*;
import java.util.jar.*;

/** Prints one line for each file of a directory, in name order: what the JDK reads from it. */
public class Oracle {
    public static void main(String[] args) throws Exception {
        File[] files = new File(args[1]).listFiles();
        Arrays.sort(files);
        StringBuilder out = new StringBuilder();
        for (File file : files) {
            try {
                out.append(args[0].equals("jar") ? jar(file, args) : manifest(file));
            } catch (IOException | RuntimeException e) {
                out.append("refused");
            }
            out.append('\n');
        }
        System.out.print(out);
    }

    /** Reads each named entry as a class loader does: its declared size, and no more. */
    static String jar(File file, String[] args) throws IOException {
        StringJoiner line = new StringJoiner(" ");
        try (JarFile jar = new JarFile(file, false, JarFile.OPEN_READ, Runtime.version())) {
            for (String name : List.of(args).subList(2, args.length)) {
                JarEntry entry = jar.getJarEntry(name);
                if (entry == null) {
                    line.add("absent");
                    continue;
                }
                try (InputStream in = jar.getInputStream(entry)) {
                    byte[] data = in.readNBytes((int) Math.min(entry.getSize(), 1 << 20));
                    line.add(data.length < entry.getSize() ? "unreadable" : "=" + HexFormat.of().formatHex(data));
                } catch (IOException e) {
                    line.add("unreadable");
                }
            }
        }
        return line.toString();
    }

    static String manifest(File file) throws IOException {
        Manifest m = new Manifest(new ByteArrayInputStream(Files.readAllBytes(file.toPath())));
        StringBuilder line = new StringBuilder(section(m.getMainAttributes()));
        new TreeMap<>(m.getEntries()).forEach((name, a) -> line.append(" [" + name + "]" + section(a)));
        return line.toString();
    }

    static String section(Attributes attributes) {
        TreeMap<String, Object> sorted = new TreeMap<>();
        attributes.forEach((name, value) -> sorted.put(name.toString().toLowerCase(), value));
        return sorted.toString();
    }
}
