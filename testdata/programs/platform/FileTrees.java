// java.nio.file: attributes, links, copies, secure folder streams, stores, users and the watch service.
// not emulated: the JDK's classes have amd64's O_NOFOLLOW
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardWatchEventKinds.*;

import java.nio.ByteBuffer;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.time.Instant;
import java.util.*;

public class FileTrees {
    public static void main(String[] args) throws Exception {
        Path folder = Path.of("a/b"), file = folder.resolve("f"), link = Path.of("link");
        Files.createDirectories(folder);
        byte[] content = new byte[3_000_000];
        new Random(1).nextBytes(content);
        Files.write(file, content);
        Files.createSymbolicLink(link, file);
        show("exists", () -> Files.createFile(file));
        show("missing", () -> Files.size(Path.of("none")));
        show("not empty", () -> Files.deleteIfExists(folder));
        show("not a folder", () -> Files.list(file));
        show("not a link", () -> Files.readSymbolicLink(file));
        show("loop", () -> Files.createSymbolicLink(Path.of("loop"), Path.of("loop")).toRealPath());
        show("no follow", () -> Files.newByteChannel(link, NOFOLLOW_LINKS));
        show("link", () -> Files.readSymbolicLink(link) + " " + link.toRealPath().endsWith(file) + " " + Files.isRegularFile(link, NOFOLLOW_LINKS));
        show("hard link", () -> Files.isSameFile(Files.createLink(Path.of("hard"), file), link) + " " + Files.getAttribute(file, "unix:nlink"));
        show("access", () -> Files.isReadable(file) + " " + Files.isExecutable(file) + " " + Files.notExists(Path.of("none")));

        for (String time : List.of("2001-02-03T04:05:06.123456789Z", "1969-12-31T23:59:58Z")) {
            show("time", () -> Files.getLastModifiedTime(Files.setLastModifiedTime(file, FileTime.from(Instant.parse(time)))));
        }
        Files.getFileAttributeView(link, BasicFileAttributeView.class, NOFOLLOW_LINKS).setTimes(FileTime.fromMillis(5000), null, null);
        show("link's time", () -> Files.getLastModifiedTime(link, NOFOLLOW_LINKS));
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-----"));
        Path copy = Files.copy(file, Path.of("copy"), StandardCopyOption.COPY_ATTRIBUTES);
        show("copy", () -> Files.mismatch(file, copy) + " " + Files.getLastModifiedTime(copy) + " " + PosixFilePermissions.toString(Files.getPosixFilePermissions(copy)));
        show("copy of a file with no size", () -> Files.size(Files.copy(Path.of("/proc/version"), Path.of("version"))) > 0);
        show("move", () -> Files.move(copy, folder.resolve("moved"), StandardCopyOption.ATOMIC_MOVE));

        var users = FileSystems.getDefault().getUserPrincipalLookupService();
        show("owner", () -> Files.getOwner(Files.setOwner(file, Files.getOwner(folder))).getName());
        show("principals", () -> users.lookupPrincipalByName("root").hashCode() + " " + users.lookupPrincipalByGroupName("root"));
        show("nobody", () -> users.lookupPrincipalByName("no such user"));
        show("account", () -> { var me = new com.sun.security.auth.module.UnixSystem(); return me.getUsername() + " " + me.getUid() + " " + me.getGid(); });
        show("store", () -> Files.getFileStore(file).type() + " " + Files.getFileStore(file).getBlockSize());
        show("extended attributes", () -> {
            var view = Files.getFileAttributeView(file, UserDefinedFileAttributeView.class);
            view.write("colour", ByteBuffer.wrap("green".getBytes()));
            String seen = view.list() + " " + new String((byte[]) Files.getAttribute(file, "user:colour"));
            view.delete("colour");
            return seen + " " + view.list();
        });

        try (var secure = (SecureDirectoryStream<Path>) Files.newDirectoryStream(Path.of("a")); var inner = secure.newDirectoryStream(Path.of("b"))) {
            inner.move(Path.of("moved"), secure, Path.of("up"));
            show("secure", () -> secure.getFileAttributeView(Path.of("up"), BasicFileAttributeView.class).readAttributes().size());
            secure.deleteFile(Path.of("up"));
        }
        for (int i = 0; i < 700; i++) {
            Files.createFile(folder.resolve("entry number " + i));
        }
        show("walk", () -> Files.walk(Path.of("a")).count());

        try (WatchService watcher = FileSystems.getDefault().newWatchService()) {
            WatchKey key = folder.register(watcher, ENTRY_CREATE, ENTRY_DELETE);
            Files.delete(Files.createFile(folder.resolve("seen")));
            for (int seen = 0; seen < 2; key.reset()) {
                for (WatchEvent<?> event : watcher.take().pollEvents()) {
                    System.out.println(event.kind() + " " + event.context());
                    seen++;
                }
            }
            key.cancel();
        }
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
