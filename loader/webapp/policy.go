package webapp

import (
	"context"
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
	case p.delegate:
		_ = q.Delegate(parent, "parent first, since delegate is on") || p.findOwn(q)
	case p.isFiltered(q.Name()):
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

// containerAPI tells Tomcat 9 and earlier from later ones, by the servlet API that the parent has.
func containerAPI(parent *loader.Loader) string {
	has := func(class string) bool { return parent.Locate(context.Background(), class) != nil }
	if has("javax/servlet/Servlet") && !has("jakarta/servlet/Servlet") && has("org/apache/catalina/Context") {
		return "javax/"
	}
	return "jakarta/"
}

// isFiltered reports whether a class or resource is in one of the container's packages.
func (p policy) isFiltered(name string) bool {
	within := func(root string, packages ...string) bool {
		rest, ok := strings.CutPrefix(name, root)
		return ok && slices.ContainsFunc(packages, func(pkg string) bool { return strings.HasPrefix(rest, pkg) })
	}
	if within(p.containerAPI, "servlet/jsp/jstl/") || within("org/apache/", "tomcat/jdbc/") {
		return false
	}
	return within(p.containerAPI, "annotation/", "el/", "servlet/", "websocket/", "security/auth/message/") || within("javax/", "websocket/") ||
		within("org/apache/", "catalina/", "coyote/", "el/", "jasper/", "juli/", "naming/", "tomcat/")
}

// rooted is a place in which a resource's name may start with a slash.
type rooted struct {
	in interface {
		loader.Finder
		FindAll(name string) []classpath.Entry
	}
}

func (r rooted) Find(name string) (classpath.Entry, bool) {
	return r.in.Find(strings.TrimLeft(name, "/"))
}

func (r rooted) FindAll(name string) []classpath.Entry {
	return r.in.FindAll(strings.TrimLeft(name, "/"))
}

func (p policy) findOwn(q *loader.Query) bool {
	if p.before != nil && q.Find(rooted{p.before}, "PreResources of context.xml") || p.classes != nil && q.Find(tracked(p), classesFolder) {
		return true
	}
	if q.Explaining() {
		if copies := p.jars.FindAll(q.Path()); len(copies) > 1 {
			q.Warn("several jars of WEB-INF/lib hold it, and Tomcat takes them in no set order: the copy in " +
				copies[1].Source().Location() + " may win instead")
		}
	}
	if q.Find(rooted{p.jars}, libFolder) || p.after != nil && q.Find(rooted{p.after}, "later resources of context.xml") {
		return true
	}
	_, added := p.added.Find(q.Path())
	return added && q.FindSealed(p.added, "added repositories")
}

// tracked is WEB-INF/classes, noting the time of each file that it hands out.
type tracked struct{ *App }

func (t tracked) Find(name string) (classpath.Entry, bool) {
	e, found := t.classes.Find(strings.TrimLeft(name, "/"))
	if found && !e.IsDir() && t.classes.Kind() == classpath.Directory {
		t.served.LoadOrStore(e, e.ModTime())
	}
	return e, found
}
