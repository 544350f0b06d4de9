package graph

import (
	"errors"
	"slices"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/loader"
)

// A Class is one class file of the deployment.
type Class struct {
	Name  string
	Entry classpath.Entry
	Home  *Artifact
	Role  Role

	Visible bool          // its loader would define the class from this file, not from another copy
	Loaded  *loader.Class // nil if that fails
	Err     *loader.Error // why it fails to load or to link

	Methods []Node // in the order of Loaded.Methods
	Faults  []Fault
	Probes  []string // missing classes that it names in strings, as for Class.forName, or in conditions

	IsProvider bool // a service file lists it

	Resolved, Initialized, Created, Reflected Node

	doubt Doubt       // about all its code
	uses  []*Artifact // the others that it refers to
	depth int         // its superclasses within the deployment
	top   *Class      // the highest of them, or itself
}

// IsAnnotated reports whether the class has annotations that reflection sees.
func (k *Class) IsAnnotated() bool {
	if k.Loaded == nil {
		return false
	}
	_, annotated := k.Loaded.File().Attribute(visibleAnnotations)
	return annotated
}

func (k *Class) mainMethod() *loader.Method {
	if k.Loaded == nil {
		return nil
	}
	return k.Loaded.DeclaredMethod("main", "([Ljava/lang/String;)V")
}

// load loads every class through its own loader.
func (g *Graph) load() {
	all := g.listArtifacts()
	g.total = 2 * len(all)
	g.loadSealed()
	g.each(all, g.loadClass)
	g.byClass = make(map[*loader.Class]*Class, len(all))
	for _, k := range all {
		if k.Visible && k.Err != nil && k.Err.Kind == loader.ClassNotFoundException {
			g.Unreadable, k.Visible = append(g.Unreadable, k.Err.Detail), false
		} else if k.Visible {
			g.makeNodes(k)
			g.Classes = append(g.Classes, k)
			g.byClass[k.Loaded] = k
		}
	}
	delete(g.byClass, nil)
	for _, k := range g.Classes {
		g.setDepth(k)
	}
	g.total = len(all) + len(g.Classes)
	g.loadContested()
}

func (g *Graph) makeNodes(k *Class) {
	for _, n := range [...]*Node{&k.Resolved, &k.Initialized, &k.Created, &k.Reflected} {
		g.number(n, k, nil)
	}
	if k.Loaded != nil {
		k.Methods = make([]Node, len(k.Loaded.Methods()))
		for i, m := range k.Loaded.Methods() {
			g.number(&k.Methods[i], k, m)
		}
	}
}

func (g *Graph) setDepth(k *Class) {
	if k.top != nil || k.Loaded == nil {
		return
	}
	k.top = k
	if super := g.byClass[k.Loaded.Super()]; super != nil {
		g.setDepth(super)
		k.depth, k.top = super.depth+1, super.top
	}
}

// loadSealed settles which side of a sealed, split package loads: the first on the path. Left to the cores, either might.
func (g *Graph) loadSealed() {
	first := map[string]*Class{}
	for _, a := range g.Artifacts {
		for _, k := range a.Classes {
			pkg := PackageOf(k.Name)
			if first[pkg] == nil {
				first[pkg] = k
			} else if other := first[pkg]; other.Home != a && (a.Manifest.Sealed(pkg) || other.Home.Manifest.Sealed(pkg)) {
				_, _ = other.Home.Loader.Load(g.ctx, other.Name) // loadClass records any failure
			}
		}
	}
}

func (g *Graph) loadClass(k *Class) {
	loaded, err := g.loadFromTop(k.Home.Loader, k.Name)
	if err == nil {
		k.Visible = loaded.Loader() == k.Home.Loader && loaded.Source().Source == k.Home.Source
		if k.Visible {
			k.Loaded = loaded
		}
		return
	}
	failure := AsLoaderError(err)
	misplaced := failure.Class == k.Name && failure.Target == "" && failure.Kind == loader.NoClassDefFoundError
	if g.Locate(k.Home.Loader, k.Name) == k && !misplaced && (!errors.Is(err, loader.ErrNotFound) || failure.Detail != nil) {
		k.Visible, k.Err = true, failure
	}
}

// loadFromTop is Load. If loads nest too deeply, it starts again where they stopped, so that the outcome does not depend on their order.
func (g *Graph) loadFromTop(l *loader.Loader, name string) (c *loader.Class, err error) {
	var below []string
	for {
		if c, err = l.Load(g.ctx, name); err == nil || AsLoaderError(err).Kind != loader.StackOverflowError || slices.Contains(below, name) {
			break
		}
		below, name = append(below, name), AsLoaderError(err).Class
	}
	for _, name := range slices.Backward(below) {
		c, err = l.Load(g.ctx, name)
	}
	return c, err
}

// AsLoaderError gives the error of a custom policy the same shape as the loader's own.
func AsLoaderError(err error) *loader.Error {
	if e, ok := errors.AsType[*loader.Error](err); ok {
		return e
	}
	return &loader.Error{Kind: loader.LinkageError, Message: err.Error(), Detail: err}
}

// loadContested has every loader load the classes that several define. Then a loader constraint
// fails at the reference that imposes it, whichever order the classes are checked in.
func (g *Graph) loadContested() {
	loaders := slices.Collect(g.System.Loaders())
	for _, k := range g.Classes {
		copies := g.Copies[k.Name]
		first := slices.IndexFunc(copies, func(other *Class) bool { return other.Loaded != nil })
		if first >= 0 && copies[first] == k && slices.ContainsFunc(copies[first+1:], func(other *Class) bool { return other.Loaded != nil }) {
			for _, l := range loaders {
				_, _ = l.Load(g.ctx, k.Name) // most cannot see it
			}
		}
	}
}

// Locate returns the class file that a loader takes for a name, or nil if there is none or it is the JDK's.
func (g *Graph) Locate(l *loader.Loader, name string) *Class {
	copies := g.Copies[name]
	if len(copies) == 0 {
		return nil
	}
	if k := g.byClass[l.Loaded(name)]; k != nil {
		return k
	}
	if found := l.Locate(g.ctx, name); found != nil {
		for _, k := range copies {
			if k.Home.Loader == found.Loader && k.Home.Source == found.Source {
				return k
			}
		}
	}
	return nil
}

// visible is Locate for the classes that have nodes.
func (g *Graph) visible(l *loader.Loader, name string) *Class {
	if k := g.Locate(l, name); k != nil && k.Visible {
		return k
	}
	return nil
}
