package linkage

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/loader"
)

// A class is one class file of the deployment.
type class struct {
	name  string
	entry classpath.Entry
	home  *artifact
	role  role

	visible bool          // its loader would define the class from this file, not from another copy
	loaded  *loader.Class // nil if that fails
	err     *loader.Error // why it fails to load or to link

	doubt   doubt  // about all its code
	methods []node // in the order of loaded.Methods
	faults  []fault
	probes  []string // missing classes that its strings name, as for Class.forName

	resolved, initialized, created, reflected node
}

func (k *class) isAnnotated() bool {
	if k.loaded == nil {
		return false
	}
	_, annotated := k.loaded.File().Attribute(visibleAnnotations)
	return annotated
}

func (k *class) isClojure() bool {
	return k.loaded != nil && strings.HasPrefix(path.Ext(k.loaded.File().SourceFile()), ".clj")
}

// load loads every class through its own loader.
func (c *checker) load() error {
	all := c.listArtifacts()
	c.total = 2 * len(all)
	c.each(all, c.loadClass)
	c.byClass = make(map[*loader.Class]*class, len(all))
	for _, k := range all {
		if k.err != nil && k.err.Kind == loader.ClassNotFoundException {
			c.report.Unreadable = append(c.report.Unreadable, k.err.Detail)
		} else if k.visible {
			k.role = c.roleOf(k)
			k.makeNodes()
			c.classes = append(c.classes, k)
			c.byClass[k.loaded] = k
		}
	}
	delete(c.byClass, nil)
	c.total = len(all) + len(c.classes)
	if !slices.ContainsFunc(c.classes, func(k *class) bool { return k.role != library }) && c.ctx.Err() == nil {
		if len(c.opts.Packages) > 0 {
			return fmt.Errorf("no class is in package %s", strings.Join(c.opts.Packages, " or "))
		}
		for _, k := range c.classes {
			k.role = offered
		}
	}
	c.loadContested()
	return nil
}

func (c *checker) loadClass(k *class) {
	loaded, err := k.home.loader.Load(c.ctx, k.name)
	if err == nil {
		k.visible = loaded.Loader() == k.home.loader && loaded.Source().Source == k.home.source
		if k.visible {
			k.loaded = loaded
		}
		return
	}
	failure := asLoaderError(err)
	misplaced := failure.Class == k.name && failure.Target == "" && failure.Kind == loader.NoClassDefFoundError
	if c.locate(k.home.loader, k.name) == k && !misplaced && (!errors.Is(err, loader.ErrNotFound) || failure.Detail != nil) {
		k.visible, k.err = true, failure
	}
}

// asLoaderError gives the error of a custom policy the same shape as the loader's own.
func asLoaderError(err error) *loader.Error {
	if e, ok := errors.AsType[*loader.Error](err); ok {
		return e
	}
	return &loader.Error{Kind: loader.LinkageError, Message: err.Error(), Detail: err}
}

// loadContested has every loader load the classes that several define. Then a loader constraint
// fails at the reference that imposes it, whichever order the classes are checked in.
func (c *checker) loadContested() {
	loaders := slices.Collect(c.system.Loaders())
	for _, k := range c.classes {
		copies := c.copies[k.name]
		first := slices.IndexFunc(copies, func(other *class) bool { return other.loaded != nil })
		if first >= 0 && copies[first] == k && slices.ContainsFunc(copies[first+1:], func(other *class) bool { return other.loaded != nil }) {
			for _, l := range loaders {
				_, _ = l.Load(c.ctx, k.name) // most cannot see it
			}
		}
	}
}

// locate returns the class file that a loader takes for a name, or nil if there is none or it is the JDK's.
func (c *checker) locate(l *loader.Loader, name string) *class {
	copies := c.copies[name]
	if len(copies) == 0 {
		return nil
	}
	if k := c.byClass[l.Loaded(name)]; k != nil {
		return k
	}
	if found := l.Locate(c.ctx, name); found != nil {
		for _, k := range copies {
			if k.home.loader == found.Loader && k.home.source == found.Source {
				return k
			}
		}
	}
	return nil
}
