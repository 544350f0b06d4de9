package gojvm;

import java.io.IOException;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;

/**
 * A loader whose policy is written in Go. It is a URLClassLoader, as Tomcat's and
 * Spring Boot's are, because that is how libraries learn a loader's class path.
 */
public final class GoLoader extends URLClassLoader {
    static {
        registerAsParallelCapable();
    }

    private GoLoader(String name, ClassLoader parent) {
        super(name.isEmpty() ? null : name, new URL[0], parent);
    }

    private native Class<?> search(String name, boolean ownOnly) throws ClassNotFoundException;

    private native String[] locate(String name, boolean ownOnly, boolean all) throws IOException;

    private native String[] locations();

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        return search(name, false);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        return search(name, true);
    }

    @Override
    public URL getResource(String name) {
        URL found = first(name, false);
        ClassLoader ancestor = found == null ? javaAncestor() : null;
        return ancestor == null ? found : ancestor.getResource(name);
    }

    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        List<URL> found = toURLs(locate(name, false, true));
        ClassLoader ancestor = javaAncestor();
        if (ancestor != null) {
            found.addAll(Collections.list(ancestor.getResources(name)));
        }
        return Collections.enumeration(found);
    }

    @Override
    public URL findResource(String name) {
        return first(name, true);
    }

    @Override
    public Enumeration<URL> findResources(String name) throws IOException {
        return Collections.enumeration(toURLs(locate(name, true, true)));
    }

    @Override
    public InputStream getResourceAsStream(String name) {
        URL found = getResource(name);
        try {
            return found == null ? null : found.openStream();
        } catch (IOException e) {
            return null;
        }
    }

    @Override
    public URL[] getURLs() {
        try {
            return toURLs(locations()).toArray(new URL[0]);
        } catch (MalformedURLException e) {
            throw new InternalError(e);
        }
    }

    @Override
    protected void addURL(URL url) {
        throw new UnsupportedOperationException("only the Go program can add to this loader's path");
    }

    @Override
    public String toString() {
        return getName() == null ? super.toString() : super.toString() + "[" + getName() + "]";
    }

    private URL first(String name, boolean ownOnly) {
        try {
            List<URL> found = toURLs(locate(name, ownOnly, false));
            return found.isEmpty() ? null : found.get(0);
        } catch (IOException e) {
            return null;
        }
    }

    /** Returns the nearest ancestor that is written in Java, whose resources Go cannot see, or null. */
    private ClassLoader javaAncestor() {
        ClassLoader ancestor = getParent();
        while (ancestor instanceof GoLoader) {
            ancestor = ancestor.getParent();
        }
        boolean builtIn = ancestor == null || ancestor.getClass().getName().startsWith("jdk.internal.loader.ClassLoaders$");
        return builtIn ? null : ancestor;
    }

    private static List<URL> toURLs(String[] texts) throws MalformedURLException {
        List<URL> urls = new ArrayList<>(texts.length);
        for (String text : texts) {
            urls.add(new URL(text));
        }
        return urls;
    }
}
