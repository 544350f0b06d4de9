package loader

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"
	"strings"
	"sync"
	"weak"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/loader/internal/failures"
)

// A Loader is a namespace of classes, and a Policy that says where to look for more.
// It is collected, with its classes, once nothing refers to it or to any of them.
type Loader struct {
	classes table // those that it defined or initiated (JVMS §5.3)
	peer
	system  *System
	name    string
	parent  *Loader
	policy  Policy
	self    weak.Pointer[Loader]
	unnamed *Module
	// extending has the supertype that is being loaded for a class, by their names; see needSupertype.
	extending sync.Map

	// Guarded by System.mu.
	constraints map[string]*constraint
	seals       map[string]seal // by package
	hidden      weakList[Class]
	strong      []*Class // hidden classes that live as long as the loader

	// Guarded by System.moduleMu.
	modules  map[string]*Module // by name
	packages map[string]*Module
}

// NewLoader makes a loader. The name is for people and need not be unique. A nil parent
// is the bootstrap loader, and a nil policy asks the parent and nothing else.
func (s *System) NewLoader(name string, parent *Loader, policy Policy) *Loader {
	if policy == nil {
		policy = PolicyFunc(func(q *Query) { _ = q.Loaded() || q.Delegate(q.loader.parent, "parent") })
	}
	l := &Loader{system: s, name: name, parent: cmp.Or(parent, s.bootstrap), policy: policy}
	l.classes.seed = s.seed
	l.self = weak.Make(l)
	l.unnamed = l.newModule("")
	s.mu.Lock()
	defer s.mu.Unlock()
	s.loaders.add(l.self)
	return l
}

// Name returns "bootstrap", "platform" (or "ext"), "app", or the name given to NewLoader.
func (l *Loader) Name() string { return l.name }

// Parent returns the parent, which is nil only for the bootstrap loader. When to ask it is up to the policy.
func (l *Loader) Parent() *Loader { return l.parent }

// System returns the system that the loader belongs to.
func (l *Loader) System() *System { return l.system }

// Policy returns the policy given to NewLoader.
func (l *Loader) Policy() Policy { return l.policy }

// Sources returns the modules, jars and folders that the loader itself reads, if its policy is a Lister.
func (l *Loader) Sources() []*classpath.Source {
	return slices.Concat(l.moduleSources(), sourcesOf(l.policy))
}

func (l *Loader) isBuiltIn() bool {
	return l == l.system.bootstrap || l == l.system.platform || l == l.system.app
}

// prohibits reports whether a class name is in java.*, and l is not one of the JDK's own loaders.
func (l *Loader) prohibits(name string) bool {
	return strings.HasPrefix(name, "java/") && l != l.system.bootstrap && l != l.system.platform
}

// Classes yields the classes that the loader has defined, hidden ones included, in no set order.
func (l *Loader) Classes() iter.Seq[*Class] {
	return func(yield func(*Class) bool) {
		for c := range l.classes.all {
			if c.loader == l && !yield(c) {
				return
			}
		}
		l.system.mu.Lock()
		hidden := l.hidden.live()
		l.system.mu.Unlock()
		slices.Values(hidden)(yield)
	}
}

// Initiated yields the classes in the loader's namespace, whichever loader defined them, in no set order.
func (l *Loader) Initiated() iter.Seq[*Class] { return l.classes.all }

// Loaded returns the class that the loader has defined or initiated under a name, or nil.
// It is findLoadedClass, except that it knows no arrays. It takes no lock and does not allocate.
func (l *Loader) Loaded(name string) *Class { return l.classes.get(name) }

// Load returns the class or array type with a name, as the JVM's own requests and
// Class.forName do: the policy is asked until it has once succeeded, and the loader
// is then recorded as initiating (JVMS §5.3). A miss matches ErrNotFound.
func (l *Loader) Load(ctx context.Context, name string) (*Class, error) {
	if c := l.classes.get(name); c != nil {
		return c, nil
	}
	if strings.HasPrefix(name, "[") {
		return l.loadArray(ctx, name, l.Load)
	}
	c, err := l.findOnce(ctx, name)
	switch {
	case err != nil:
		return nil, err
	case c.name != name || c.hidden || c.IsPrimitive() || c.loader.system != l.system:
		return nil, l.notFound(name)
	}
	return l.record(c)
}

// findOnce is Find, but does not repeat what has failed in a context that remembers that.
func (l *Loader) findOnce(ctx context.Context, name string) (*Class, error) {
	failed := failures.In(ctx)
	if failed == nil {
		return l.Find(ctx, name)
	}
	type request struct {
		loader *Loader
		name   string
	}
	if earlier, _ := failed.Load(request{l, name}); earlier != nil {
		return nil, earlier.(error)
	}
	c, err := l.Find(ctx, name)
	// A cycle, and the nesting of loads, depend on which class was asked for first.
	if e, ok := errors.AsType[*Error](err); ok && e.Kind != ClassNotFoundException && e.Kind != ClassCircularityError && !e.nested {
		failed.Store(request{l, name}, err)
	}
	return c, err
}

func (l *Loader) loadArray(ctx context.Context, name string, load func(context.Context, string) (*Class, error)) (*Class, error) {
	element := strings.TrimLeft(name, "[")
	dimensions := len(name) - len(element)
	var c *Class
	switch {
	case dimensions > maxDimensions:
	case len(element) == 1 && element != "V":
		c = l.system.Primitive(element[0])
	case elementName(name) != name && element[1] != '[':
		var err error
		if c, err = load(ctx, elementName(name)); err != nil {
			return nil, err
		}
	}
	if c == nil {
		return nil, &Error{Kind: ClassNotFoundException, Message: name, Target: name}
	}
	for _, super := range [...]string{objectClass, cloneableClass, serializableClass} {
		if _, err := l.system.bootstrap.Load(ctx, super); err != nil && !errors.Is(err, ErrNotFound) {
			return nil, err
		}
	}
	for range dimensions {
		c = c.ArrayOf()
	}
	return c, nil
}

// need loads a class for the sake of c.
func (c *Class) need(ctx context.Context, name string) (*Class, error) {
	target, err := c.loader.loadOrAssume(ctx, name)
	if err != nil {
		return nil, needed(err, c.name, name)
	}
	if check := c.loader.system.hooks.Needed; check != nil {
		if err := check(ctx, c, target); err != nil {
			return nil, err
		}
	}
	return target, nil
}

func (l *Loader) loadOrAssume(ctx context.Context, name string) (*Class, error) {
	if strings.HasPrefix(name, "[") {
		return l.loadArray(ctx, name, l.loadOrAssume)
	}
	c, err := l.Load(ctx, name)
	if s := l.system; err != nil && s.assume != nil && errors.Is(err, ErrNotFound) && s.assume(name) {
		return s.standIn(name), nil
	}
	return c, err
}

// Find is ClassLoader.loadClass: it asks the policy every time, knows no arrays,
// and does not record the loader as initiating.
func (l *Loader) Find(ctx context.Context, name string) (*Class, error) {
	return l.find(&search{Context: ctx, name: name, isClass: true})
}

// FindOwn is ClassLoader.findClass: like Find, but no other loader is asked for that name.
func (l *Loader) FindOwn(ctx context.Context, name string) (*Class, error) {
	return l.find(&search{Context: ctx, name: name, isClass: true, ownOnly: true})
}

func (l *Loader) find(s *search) (*Class, error) {
	s.run(l)
	if s.class == nil && s.err == nil {
		return nil, l.notFound(s.name)
	}
	if failed := l.system.hooks.Failed; failed != nil && s.err != nil {
		return nil, failed(s.Context, s.name, s.err)
	}
	return s.class, s.err
}

func (l *Loader) notFound(name string) *Error {
	err := &Error{Kind: ClassNotFoundException, Message: name, Target: name}
	if l != l.system.bootstrap { // which, being no Java object, leaves the slashes in
		err.Message = dotted(name)
	}
	return err
}

// A Resource is a file that a loader can see.
type Resource struct {
	Loader *Loader // the one whose source holds it
	Origin
}

// Resource is ClassLoader.getResource: it returns the first resource with a path such as
// "META-INF/spring.factories", or nil if there is none. The error is the policy's.
func (l *Loader) Resource(ctx context.Context, path string) (*Resource, error) {
	s := &search{Context: ctx, name: path}
	if s.run(l); len(s.found) == 0 {
		return nil, s.err
	}
	return &s.found[0], nil
}

// Resources is ClassLoader.getResources: it returns every resource with a path, in search order.
func (l *Loader) Resources(ctx context.Context, path string) ([]Resource, error) {
	s := &search{Context: ctx, name: path, all: true}
	s.run(l)
	return s.found, s.err
}

// OwnResources is ClassLoader.findResources: like Resources, but no other loader is asked.
func (l *Loader) OwnResources(ctx context.Context, path string) ([]Resource, error) {
	s := &search{Context: ctx, name: path, all: true, ownOnly: true}
	s.run(l)
	return s.found, s.err
}
