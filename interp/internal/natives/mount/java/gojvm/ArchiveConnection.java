package gojvm;

import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.MalformedURLException;
import java.net.URL;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/** Opens a jar: URL that leads into a source which Go reads. */
public final class ArchiveConnection extends JarURLConnection {
    private final String base;
    private final String folder;
    private final String name;
    /** The path of the jar, or null if it has no file of its own. */
    private final String file;
    private final URL archiveURL;
    private JarFile archive;

    private ArchiveConnection(URL url, String base, String folder, String name, String file) throws MalformedURLException {
        super(url);
        this.base = base;
        this.folder = folder;
        this.name = name;
        this.file = file;
        int last = base.lastIndexOf("!/");
        archiveURL = last == base.indexOf("!/") ? super.getJarFileURL() : new URL(base.substring(0, last));
    }

    @Override
    public void connect() throws IOException {
        if (!name.isEmpty() && Archive.find(base, name) == null) {
            throw new FileNotFoundException("JAR entry " + getEntryName() + " not found in " + (file == null ? archiveURL : file));
        }
        connected = true;
    }

    @Override
    public URL getJarFileURL() {
        return archiveURL;
    }

    @Override
    public String getEntryName() {
        return folder.isEmpty() && name.isEmpty() ? null : folder + name;
    }

    @Override
    public JarFile getJarFile() throws IOException {
        connect();
        if (archive == null) {
            archive = file == null ? Archive.open(base, folder) : new JarFile(file);
        }
        return archive;
    }

    @Override
    public JarEntry getJarEntry() throws IOException {
        return getEntryName() == null ? null : getJarFile().getJarEntry(getEntryName());
    }

    @Override
    public InputStream getInputStream() throws IOException {
        connect();
        if (getEntryName() == null) {
            throw new IOException("no entry name specified");
        }
        return new ByteArrayInputStream(name.isEmpty() ? new byte[0] : Archive.read(base, name));
    }

    @Override
    public long getContentLengthLong() {
        return Archive.length(base, name);
    }

    @Override
    public long getLastModified() {
        return Archive.modified(base, name);
    }

    @Override
    public String getContentType() {
        String type = getEntryName() == null ? "x-java/jar" : guessContentTypeFromName(name);
        return type == null ? "content/unknown" : type;
    }
}
