// Package sandbox isolates an agent or plug-in host from the application that
// it runs in, with the loaders of JVM-Sandbox.
//
// A [Namespace] prefers its own jars to the application's, so that each may
// have its own version of a library. A [Module] does the same within a
// namespace, except that it routes the types which they share to the namespace.
package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/loader"
)

// DefaultRoutes returns the patterns that JVM-Sandbox routes from each module to its namespace.
func DefaultRoutes() []string {
	return []string{`^com\.alibaba\.jvm\.sandbox\.api\..*$`, `^javax\.servlet\..*$`, `^javax\.annotation\.Resource.*$`}
}

// A Namespace is one tenant: a loader and its modules. Namespaces share nothing but their parent.
type Namespace struct {
	core *policy

	mu      sync.Mutex
	modules []*Module
}

// Open makes a namespace, whose loader has that name and reads the class path.
// An element that cannot be opened is an error.
func Open(parent *loader.Loader, name, classPath string) (*Namespace, error) {
	core := &policy{}
	if err := core.open(parent, name, classPath, false); err != nil {
		return nil, err
	}
	return &Namespace{core: core}, nil
}

// Loader returns the namespace's own loader.
func (n *Namespace) Loader() *loader.Loader { return n.core.loader }

// Modules returns the modules that are open, oldest first.
func (n *Namespace) Modules() []*Module {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Clone(n.modules)
}

// Close closes the namespace and its modules. Their classes are freed once
// nothing refers to them, their loaders or the namespace.
func (n *Namespace) Close() error {
	n.mu.Lock()
	defer n.mu.Unlock()
	errs := []error{n.core.close()}
	for _, m := range n.modules {
		errs = append(errs, m.policy.close())
	}
	n.modules = nil
	return errors.Join(errs...)
}

// ModuleOptions configure a [Module].
type ModuleOptions struct {
	// Routes are regular expressions. A class whose whole name, with dots,
	// matches one is asked of the namespace first. See [DefaultRoutes].
	Routes []string
	// Fallback, if set, gives a loader to ask for a class after the module's own
	// jars and before the parent: that of the application code being observed.
	// It gets the context of the load, and may return nil.
	Fallback func(ctx context.Context) *loader.Loader
}

// A Module is a plug-in with a loader of its own.
type Module struct {
	namespace *Namespace
	policy    *policy
}

// OpenModule makes a module, whose loader has that name and reads the class
// path. Its parent is that of the namespace. The jars are copied into memory,
// so a new version may be written over them at any time.
func (n *Namespace) OpenModule(name, classPath string, opts ModuleOptions) (*Module, error) {
	p := &policy{routeTo: n.Loader(), fallback: opts.Fallback}
	for _, pattern := range opts.Routes {
		route, err := regexp.Compile(pattern)
		if err != nil {
			return nil, fmt.Errorf("route %s: %w", pattern, err)
		}
		route.Longest() // so that a match of the whole name is found if there is one
		p.routes = append(p.routes, route)
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.core.path.Load() == nil {
		return nil, fmt.Errorf("namespace %s: %w", n.Loader().Name(), fs.ErrClosed)
	}
	if err := p.open(n.Loader().Parent(), name, classPath, true); err != nil {
		return nil, err
	}
	m := &Module{n, p}
	n.modules = append(n.modules, m)
	return m, nil
}

// Loader returns the module's loader.
func (m *Module) Loader() *loader.Loader { return m.policy.loader }

// Close removes the module from its namespace and releases its jars.
func (m *Module) Close() error {
	n := m.namespace
	n.mu.Lock()
	defer n.mu.Unlock()
	n.modules = slices.DeleteFunc(n.modules, func(other *Module) bool { return other == m })
	return m.policy.close()
}

// policy serves both kinds of loader: a namespace's has no routes and no fallback.
type policy struct {
	loader   *loader.Loader
	path     atomic.Pointer[classpath.Path] // nil once closed
	routes   []*regexp.Regexp
	routeTo  *loader.Loader
	fallback func(context.Context) *loader.Loader
}

func (p *policy) open(parent *loader.Loader, name, classPath string, snapshot bool) error {
	path := classpath.OpenPath(classPath, classpath.Options{Release: parent.System().ClassPath().Release(), Snapshot: snapshot})
	if skipped := path.Skipped(); len(skipped) > 0 {
		return errors.Join(skipped[0], path.Close())
	}
	p.path.Store(path)
	p.loader = parent.System().NewLoader(name, parent, p)
	return nil
}

func (p *policy) close() error {
	if path := p.path.Swap(nil); path != nil {
		return path.Close()
	}
	return nil
}

func (p *policy) Sources() []*classpath.Source {
	if path := p.path.Load(); path != nil {
		return path.Sources()
	}
	return nil
}

func (p *policy) Search(q *loader.Query) {
	_ = p.route(q) || q.Loaded() || p.findOwn(q) || p.fallBack(q) || q.Delegate(q.Loader().Parent(), "then the parent")
}

func (p *policy) route(q *loader.Query) bool {
	if !q.IsClass() || len(p.routes) == 0 {
		return false
	}
	name := strings.ReplaceAll(classfile.DecodeString(q.Name()), "/", ".")
	for _, route := range p.routes {
		if route.FindString(name) == name {
			return q.Delegate(p.routeTo, "the name matches the route "+route.String())
		}
	}
	q.Note("no route matches")
	return false
}

func (p *policy) findOwn(q *loader.Query) bool {
	path := p.path.Load()
	switch {
	case path == nil:
		q.Note("the loader is closed")
	case q.IsClass() && strings.HasPrefix(q.Name(), "java/"):
		q.Note("only the JDK may define classes in java.*")
	default:
		// Even getResources stops here, if the loader has a copy.
		hits := q.Hits()
		return q.FindSealed(path, "its own jars first") || q.Hits() > hits
	}
	return false
}

func (p *policy) fallBack(q *loader.Query) bool {
	if p.fallback == nil || !q.IsClass() {
		return false
	}
	application := p.fallback(q.Context())
	return application != nil && q.Delegate(application, "then the application's loader")
}
