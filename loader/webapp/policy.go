package webapp

import (
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/loader"
)

// policy takes the steps of WebappClassLoaderBase, less the one that needs a SecurityManager.
type policy struct{ *App }

func (p policy) Sources() []*classpath.Source { return p.Repositories() }

func (p policy) Search(q *loader.Query) {
	if p.Stopped() {
		kind := loader.IllegalStateException
		if q.IsClass() {
			kind = loader.ClassNotFoundException
		}
		q.Fail(stoppedError(kind, q.Name()))
		return
	}
	if q.Loaded() || q.IsClass() && askPlatform(q) {
		return
	}
	switch parent := q.Loader().Parent(); {
	case p.opts.Delegate:
		_ = q.Delegate(parent, "parent first, since delegate is on") || p.findOwn(q)
	case isFiltered(q.Name()):
		_ = q.Delegate(parent, "parent first, since the package is the container's") || p.findOwn(q)
	default:
		_ = p.findOwn(q) || q.Delegate(parent, "then the parent")
	}
}

func stoppedError(kind, name string) error {
	if kind == loader.ClassNotFoundException {
		name = strings.ReplaceAll(name, "/", ".")
	}
	return &loader.Error{Kind: kind, Message: "Illegal access: this web application instance has been stopped already. Could not load [" + name + "]."}
}

// askPlatform probes for the class file first, as Tomcat does. That is why an
// application can replace the classes of JDK modules that belong to the app loader.
func askPlatform(q *loader.Query) bool {
	platform := q.Loader().System().Platform()
	if file, _ := platform.Resource(q.Context(), q.Path()); file == nil {
		q.Note("not a Java SE class: the platform loader has no such file")
		return false
	}
	return q.Delegate(platform, "Java SE classes cannot be replaced")
}

// isFiltered reports whether a class or resource is in one of the container's packages.
func isFiltered(name string) bool {
	within := func(packages ...string) bool {
		return slices.ContainsFunc(packages, func(pkg string) bool { return strings.HasPrefix(name, pkg) })
	}
	return within(
		"jakarta/annotation/", "jakarta/el/", "jakarta/servlet/", "jakarta/websocket/", "jakarta/security/auth/message/",
		"javax/websocket/", "org/apache/catalina/", "org/apache/coyote/", "org/apache/el/", "org/apache/jasper/",
		"org/apache/juli/", "org/apache/naming/", "org/apache/tomcat/",
	) && !within("jakarta/servlet/jsp/jstl/", "org/apache/tomcat/jdbc/")
}

func (p policy) findOwn(q *loader.Query) bool {
	if p.classes != nil && q.Find(tracked(p), classesFolder) {
		return true
	}
	if q.Explaining() {
		if copies := p.jars.FindAll(q.Path()); len(copies) > 1 {
			q.Warn("several jars of WEB-INF/lib hold it, and Tomcat takes them in no set order: the copy in " +
				copies[1].Source().Location() + " may win instead")
		}
	}
	if q.Find(p.jars, libFolder) {
		return true
	}
	_, added := p.added.Find(q.Path())
	return added && q.FindSealed(p.added, "added repositories")
}

// tracked is WEB-INF/classes, noting the time of each file that it hands out.
type tracked struct{ *App }

func (t tracked) Find(name string) (classpath.Entry, bool) {
	e, found := t.classes.Find(name)
	if found && !e.IsDir() && t.classes.Kind() == classpath.Directory {
		t.served.LoadOrStore(e, e.ModTime())
	}
	return e, found
}
