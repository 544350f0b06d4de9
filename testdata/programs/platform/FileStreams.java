// java.io's files and streams, with the messages of their failures.
// stdin: first line
// stdin: second
import java.io.*;
import java.util.Arrays;

public class FileStreams {
    public static void main(String[] args) throws Exception {
        File folder = new File("folder"), file = new File(folder, "a b.txt");
        show("missing", () -> new FileInputStream(file));
        show("no parent", file::createNewFile);
        show("made", () -> folder.mkdir() + " " + folder.mkdir() + " " + file.createNewFile() + " " + file.createNewFile());
        show("folder", () -> new FileInputStream(folder));
        show("not a folder", () -> new FileOutputStream(new File(file, "x")));
        show("long name", () -> new FileOutputStream("x".repeat(300)));
        try (var out = new FileOutputStream(file)) {
            out.write("0123456789".getBytes(), 2, 6);
            out.write(0x1ff);
            out.getFD().sync();
            show("bounds", () -> { out.write(new byte[2], 1, 2); return null; });
        }
        try (var out = new FileOutputStream(file, true)) {
            out.write(new byte[] {1, 2, 3});
            show("append position", out.getChannel()::position);
        }
        var in = new FileInputStream(file);
        show("read", () -> in.available() + " " + in.skip(6) + " " + in.read() + " " + Arrays.toString(in.readAllBytes()) + " " + in.read());
        show("past the end", () -> in.skip(5) + " " + in.available());
        show("before the start", () -> in.skip(-100));
        in.close();
        show("closed", in::read);
        show("closed, nothing", () -> in.read(new byte[0]));
        show("full", () -> { try (var out = new FileOutputStream("/dev/full")) { out.write(1); } return null; });

        try (var random = new RandomAccessFile(file, "rwd")) {
            random.seek(20);
            random.writeLong(42);
            show("grown", () -> random.length() + " " + random.getFilePointer());
            random.setLength(5);
            show("cut", () -> random.length() + " " + random.getFilePointer() + " " + random.read());
        }
        try (var random = new RandomAccessFile(file, "r")) {
            show("read only", () -> { random.write(1); return null; });
        }

        show("time", () -> file.setLastModified(1234567890123L) + " " + file.lastModified());
        show("mode", () -> file.canExecute() + " " + file.setExecutable(true) + " " + file.canExecute() + " " + file.setReadOnly());
        show("space", () -> folder.getTotalSpace() >= folder.getFreeSpace() && folder.getFreeSpace() >= folder.getUsableSpace());
        show("list", () -> Arrays.toString(folder.list()) + " " + Arrays.toString(file.list()));
        java.nio.file.Files.createDirectory(folder.toPath().resolve("inner"));
        java.nio.file.Files.createSymbolicLink(new File("link").toPath(), new File("folder/inner").toPath());
        int here = new File("").getCanonicalPath().length();
        for (String path : new String[] {"link/../x", "link/no/../such/.", "folder/./a b.txt"}) {
            show(path, () -> new File(path).getCanonicalPath().substring(here));
        }
        show("rename", () -> file.renameTo(new File("b")) + " " + file.exists() + " " + file.length() + " " + file.renameTo(folder));
        show("delete", () -> folder.delete() + " " + new File("b").delete() + " " + new File(folder, "inner").delete());

        var lines = new BufferedReader(new InputStreamReader(System.in));
        show("input", () -> lines.readLine() + "|" + lines.readLine() + "|" + lines.readLine());
        System.err.close();
        show("closed stream", FileDescriptor.err::valid);
    }

    interface Action {
        Object run() throws Exception;
    }

    static void show(String what, Action action) {
        try {
            System.out.println(what + ": " + action.run());
        } catch (Exception e) {
            System.out.println(what + " throws " + e);
        }
    }
}
