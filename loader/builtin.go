package loader

import (
	"strings"

	"github.com/gojvm/gojvm/classpath"
)

const (
	baseModule  = "java.base"
	imagePrefix = "jrt:/"
)

// builtIn is the policy of the bootstrap, platform and app loaders. A package of a
// boot-layer module is served by that module alone; any other by the parent, then the path.
type builtIn struct{ path *classpath.Path }

func (b builtIn) Sources() []*classpath.Source { return b.path.Sources() }

func (b builtIn) Search(q *Query) {
	if q.Loaded() {
		return
	}
	l := q.loader
	m := l.layerModule(q.Package())
	switch {
	case m != nil && q.IsClass() && m.loader != l:
		q.Delegate(m.loader, q.packageIsIn(m))
	case m != nil && q.IsClass():
		q.findInModule(m)
	case l.parent != nil && q.Delegate(l.parent, "parent first"):
	case !q.IsClass() && q.findModuleResource(m):
	default:
		b.findOnPath(q)
	}
}

// layerModule returns the module that holds a package, among those that the built-in loader l knows of.
func (l *Loader) layerModule(pkg string) *Module {
	s := l.system
	if s.booting.Load() {
		return s.base
	}
	s.moduleMu.RLock()
	defer s.moduleMu.RUnlock()
	for _, holder := range [...]*Loader{s.bootstrap, s.platform, s.app} {
		// A module with no location, such as that of proxy classes, is in no layer.
		if m := holder.packages[pkg]; m != nil && m.location != "" {
			return m
		}
		if l == s.bootstrap {
			break
		}
	}
	return nil
}

func (q *Query) packageIsIn(m *Module) string {
	if !q.Explaining() {
		return ""
	}
	return "package " + dotted(q.Package()) + " belongs to module " + m.name + ", so only that is searched"
}

// inImage reports whether the module's classes are in the JDK's image.
func (m *Module) inImage() bool {
	return m.loader.system.image != nil && strings.HasPrefix(m.location, imagePrefix)
}

// imageModule is a Finder for a module that is in the image, and for its patch.
type imageModule Module

func (m *imageModule) Find(path string) (classpath.Entry, bool) {
	if patch := m.loader.system.patches[m.name]; patch != nil {
		if entry, found := patch.Find(path); found {
			return entry, true
		}
	}
	return m.loader.system.image.Find(m.name, path)
}

// content returns where the module's files are, or nil if only the class library knows.
func (m *Module) content() Finder {
	switch {
	case m.source != nil:
		return m.source
	case m.inImage():
		return (*imageModule)(m)
	}
	return nil
}

func (q *Query) findInModule(m *Module) {
	if m.source != nil {
		q.Find(m.source, q.packageIsIn(m))
	} else if !m.inImage() {
		q.fallBack()
	} else if entry, found := q.look((*imageModule)(m), q.packageIsIn(m)); found {
		q.defineEntry(entry, DefineOptions{ofJDK: entry.Source().Kind() == classpath.Module})
	}
}

func (q *Query) fallBack() {
	if fallback := q.loader.system.hooks.Fallback; fallback != nil {
		q.Answer(fallback(q.Context(), q.loader, q.Name()))
	}
}

// findModuleResource searches the loader's modules. The holder of the resource's package may be nil.
func (q *Query) findModuleResource(holder *Module) bool {
	if holder == nil {
		for _, m := range q.loader.Modules() {
			if content := m.content(); content != nil {
				if _, found := content.Find(q.Path()); found && q.Find(content, "module "+m.name) {
					return true
				}
			}
		}
		return false
	}
	if holder.loader != q.loader || holder.content() == nil {
		return false
	}
	if !holder.open && !holder.opened[q.Package()] && !strings.HasSuffix(q.Path(), ".class") {
		q.Note("module " + holder.name + " does not open package " + dotted(q.Package()))
		return false
	}
	return q.Find(holder.content(), "module "+holder.name)
}

func (b builtIn) findOnPath(q *Query) {
	s := q.loader.system
	why := "the class path"
	switch q.loader {
	case s.bootstrap:
		why = "the boot class path"
	case s.platform:
		why = "the extension folders"
	}
	if q.Explaining() && q.loader != s.app && len(b.path.Sources()) == 0 {
		q.record(Step{Why: "its modules", Outcome: Missed})
		return
	}
	switch entry, found := q.look(b.path, why); {
	case !found:
	case q.loader == s.bootstrap: // which knows neither seals nor signatures
		q.defineEntry(entry, DefineOptions{ofJDK: s.image == nil && s.jdk != nil && strings.HasPrefix(entry.Source().File(), s.jdk.Home)})
	case s.hooks.Fallback != nil && entry.Source().Signed() && entry.Source().File() != "" && len(entry.Source().Nesting()) == 0:
		q.fallBack()
	default:
		q.defineSealed(entry)
	}
}

func (l *Loader) moduleSources() []*classpath.Source {
	var sources []*classpath.Source
	for _, m := range l.Modules() {
		if m.source != nil {
			sources = append(sources, m.source)
		} else if m.inImage() {
			if source, found := l.system.image.Module(m.name); found {
				sources = append(sources, source)
			}
		}
	}
	return sources
}
