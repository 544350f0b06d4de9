package gojvm;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;

/** Makes gojvm: a known protocol. Such a URL only names an archive, within a jar: URL. */
public final class Handler extends URLStreamHandler {
    @Override
    protected URLConnection openConnection(URL url) throws IOException {
        throw new FileNotFoundException(url + " is not a file");
    }
}
