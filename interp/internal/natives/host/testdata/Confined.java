import java.io.*;
import java.net.*;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.nio.file.attribute.*;

/** Tries things below a folder that holds work, shelf and secret, and prints how each went. */
public class Confined {
    interface Action {
        Object run() throws Exception;
    }

    static void attempt(String what, Action action) throws Exception {
        try {
            action.run();
            System.out.println("allowed " + what);
        } catch (SecurityException e) {
            System.out.println("refused " + what);
        }
    }

    public static void main(String[] args) throws Exception {
        Path root = Path.of(args[0]), work = root.resolve("work"), book = root.resolve("shelf/book"), secret = root.resolve("secret/key");
        attempt("reading", () -> Files.readString(book) + Files.list(book.getParent()).count() + book.toFile().getCanonicalPath());
        attempt("writing", () -> Files.writeString(Files.createDirectories(work.resolve("a/b")).resolve("c"), "text"));
        attempt("copying, moving and deleting", () -> Files.deleteIfExists(Files.move(Files.copy(book, work.resolve("x")), work.resolve("y"))));
        attempt("making links", () -> Files.createSymbolicLink(work.resolve("out"), secret.getParent()));
        attempt("making dangling links", () -> Files.createSymbolicLink(work.resolve("new"), root.resolve("secret/new")));
        attempt("the library's own files", () -> java.time.ZoneId.of("Asia/Tokyo") + "" + new java.security.SecureRandom().nextInt());

        attempt("a stream", () -> new FileInputStream(secret.toFile()));
        attempt("a channel", () -> FileChannel.open(secret));
        attempt("a look", secret.toFile()::exists);
        attempt("attributes", () -> Files.size(secret));
        attempt("a listing above", root.toFile()::list);
        attempt("dots", () -> Files.readString(work.resolve("../secret/key")));
        attempt("a link", () -> Files.readString(work.resolve("out/key")));
        attempt("dots after a link", () -> Files.writeString(work.resolve("out/../made"), ""));
        attempt("a dangling link", () -> new FileOutputStream(work.resolve("new").toFile()));
        attempt("a folder stream", () -> ((SecureDirectoryStream<Path>) Files.newDirectoryStream(work)).newDirectoryStream(Path.of("out")));
        attempt("overwriting", () -> new RandomAccessFile(book.toFile(), "rw"));
        attempt("deleting", book.toFile()::delete);
        attempt("moving in", () -> book.toFile().renameTo(work.resolve("book").toFile()));
        attempt("a hard link", () -> Files.createLink(work.resolve("hard"), book));
        attempt("touching", () -> Files.setLastModifiedTime(book, FileTime.fromMillis(0)));
        attempt("a mode", () -> Files.setPosixFilePermissions(book, PosixFilePermissions.fromString("rwx------")));
        attempt("a socket", () -> new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
        attempt("a lookup", () -> InetAddress.getByName("localhost"));
        attempt("interfaces", NetworkInterface::getNetworkInterfaces);
        attempt("a process", () -> new ProcessBuilder("true").start());
        attempt("other processes", ProcessHandle::allProcesses);
    }
}
