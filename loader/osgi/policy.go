package osgi

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/osgi/internal/bundle"
	"github.com/gojvm/gojvm/loader/osgi/internal/header"
)

// A policy is the search order of a bundle's loader (§3.9.5).
type policy struct{ bundle *Bundle }

// Sources implements [loader.Lister].
func (p policy) Sources() []*classpath.Source {
	sources := p.bundle.classPath().Sources()
	for _, fragment := range p.bundle.Fragments() {
		sources = slices.Concat(sources, fragment.classPath().Sources())
	}
	return sources
}

func (p policy) Search(q *loader.Query) {
	b, f := p.bundle, p.bundle.framework
	pkg := packageOf(q.Path())
	switch {
	case q.Loaded():
	case !b.Resolved():
		b.refuse(q)
	case strings.HasPrefix(pkg, "java."):
		q.Delegate(f.parent, "java.* comes only from the parent")
	case f.bootDelegates(pkg) && q.Delegate(f.parent, "boot delegation"):
	case b.searchWiring(q, pkg):
	default:
		b.importDynamically(q, pkg)
	}
}

// packageOf returns the package of a file as a manifest names it; the unnamed one is ".".
func packageOf(file string) string { return strings.ReplaceAll(path.Dir(file), "/", ".") }

func (f *Framework) bootDelegates(pkg string) bool {
	// The accessors that reflection generates look for their superclass through the loader of the class they serve.
	return pkg == "jdk.internal.reflect" || pkg == "sun.reflect" ||
		slices.ContainsFunc(f.bootDelegation, func(pattern string) bool { return header.MatchPackage(pattern, pkg) })
}

func (b *Bundle) refuse(q *loader.Query) {
	if q.Explaining() {
		q.Note("the bundle is not resolved, so it loads nothing")
	} else if q.IsClass() {
		err := b.Err()
		q.Fail(&loader.Error{Kind: loader.ClassNotFoundException, Target: q.Name(), Detail: err,
			Message: classfile.BinaryName(q.Name()) + " because " + err.Error()})
	}
}

// searchWiring takes steps 3 to 7, which are all that a bundle does for another.
// It reports whether the outcome is final, even if that is a miss.
func (b *Bundle) searchWiring(q *loader.Query, pkg string) bool {
	f := b.framework
	if b.id == 0 && q.Delegate(f.system.App(), "the system bundle stands for the JDK and the class path") {
		return true
	}
	hits, route := q.Hits(), f.wiring.Route(b.id, pkg)
	if route.Imported {
		if !f.bundles[route.Provider].serve(q, pkg, "package %s is imported") {
			q.Note(why(q, "an import is final: no other place is searched for package %s", pkg))
		}
		return true
	}
	for _, id := range route.Required {
		if f.bundles[id].serve(q, pkg, "a required bundle offers package %s") {
			return true
		}
	}
	if b.id != 0 && b.findOwn(q, "its class path") {
		return true
	}
	for _, fragment := range b.Fragments() {
		if fragment.findOwn(q, why(q, "its fragment %s", fragment)) {
			return true
		}
	}
	if (route.Exported || route.Required != nil) && len(b.declared.DynamicImports) > 0 {
		q.Note(why(q, "package %s is exported or required, so it is not imported dynamically", pkg))
	}
	return route.Exported || route.Required != nil || q.Hits() > hits
}

// serve passes a query to b, and reports whether that ended it.
func (b *Bundle) serve(q *loader.Query, pkg, reason string) bool {
	if q.IsClass() && b.filtersOut(pkg, path.Base(q.Name())) {
		q.Note(why(q, "%s leaves the class out of its export, by include:= or exclude:=", b))
		return false
	}
	return q.DelegateWith(b.loader, loader.PolicyFunc(func(q *loader.Query) { b.searchWiring(q, pkg) }), why(q, reason, pkg))
}

// filtersOut reports whether b exports a package, but not that class of it.
func (b *Bundle) filtersOut(pkg, class string) (hidden bool) {
	for _, part := range append(b.Fragments(), b) {
		for _, c := range part.declared.Capabilities {
			if c.Name == pkg && c.Namespace == bundle.PackageNamespace {
				if hidden = !c.Shows(class); !hidden {
					return false
				}
			}
		}
	}
	return hidden
}

func (b *Bundle) findOwn(q *loader.Query, reason string) bool {
	own := b.classPath()
	for _, err := range b.unreadable {
		q.Warn(why(q, "Bundle-ClassPath: skipped %v", err))
	}
	return q.Find(own, reason)
}

// importDynamically takes steps 8 and 9. An explanation makes no wire, so that asking changes no later answer.
func (b *Bundle) importDynamically(q *loader.Query, pkg string) {
	provider, ok, failures := b.framework.wiring.ImportDynamically(b.id, pkg, !q.Explaining())
	if ok {
		b.framework.bundles[provider].serve(q, pkg, "package %s is imported dynamically")
	} else if failures != nil {
		q.Note(why(q, "package %s cannot be imported dynamically", pkg))
	}
}

// why words a step, if anyone will read it.
func why[T any](q *loader.Query, format string, arg T) string {
	if !q.Explaining() {
		return ""
	}
	return fmt.Sprintf(format, arg)
}
