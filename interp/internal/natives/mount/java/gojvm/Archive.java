package gojvm;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;

/** A jar that has no file of its own, such as one inside a war. Go reads it in place. */
public final class Archive extends JarFile {
    /** The URL by which Go knows the source. */
    private String base;
    /** Where the source lies within the jar: empty, or such as "WEB-INF/classes/". */
    private String folder;

    /** Never runs, since every constructor of JarFile opens a file; see allocate. */
    private Archive() throws IOException {
        super((File) null);
    }

    static Archive open(String base, String folder) {
        Archive archive = allocate();
        archive.base = base;
        archive.folder = folder;
        return archive;
    }

    private static native Archive allocate();

    private static native String[] list(String base);

    /** Returns an entry's own name, which for a folder ends in a slash, or null if there is none. */
    static native String find(String base, String name);

    static native long length(String base, String name);

    static native long modified(String base, String name);

    static native byte[] read(String base, String name) throws IOException;

    @Override
    public String getName() {
        return base.substring("jar:".length(), base.lastIndexOf("!/")).replaceFirst("^file:", "");
    }

    @Override
    public ZipEntry getEntry(String name) {
        String found = name.startsWith(folder) ? find(base, name.substring(folder.length())) : null;
        return found == null ? null : new Entry(found);
    }

    @Override
    public InputStream getInputStream(ZipEntry entry) throws IOException {
        String name = entry.getName();
        return getEntry(name) == null ? null : new ByteArrayInputStream(read(base, name.substring(folder.length())));
    }

    @Override
    public Manifest getManifest() throws IOException {
        InputStream content = getInputStream(new ZipEntry(MANIFEST_NAME));
        return content == null ? null : new Manifest(content);
    }

    @Override
    public Enumeration<JarEntry> entries() {
        return Collections.enumeration(entryList());
    }

    @Override
    public Stream<JarEntry> stream() {
        return entryList().stream();
    }

    @Override
    public int size() {
        return list(base).length;
    }

    @Override
    public String getComment() {
        return null;
    }

    /** Does nothing: the loader owns the file. */
    @Override
    public void close() {}

    @Override
    public String toString() {
        return getName();
    }

    private List<JarEntry> entryList() {
        List<JarEntry> entries = new ArrayList<>();
        for (String name : list(base)) {
            entries.add(new Entry(name));
        }
        return entries;
    }

    /** Asks for its details only when they are wanted, which a scan seldom does. */
    private final class Entry extends JarEntry {
        private final String inSource;

        Entry(String inSource) {
            super(folder + inSource);
            this.inSource = inSource;
        }

        @Override
        public long getSize() {
            return length(base, inSource);
        }

        @Override
        public long getTime() {
            return modified(base, inSource);
        }

        @Override
        public FileTime getLastModifiedTime() {
            return FileTime.fromMillis(getTime());
        }
    }
}
