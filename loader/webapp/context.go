package webapp

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/properties"
)

const contextFile = "META-INF/context.xml"

// A contextConfig is what a context.xml says about class loading.
type contextConfig struct {
	Delegate string `xml:"delegate,attr"`
	Loader   struct {
		ClassName   string `xml:"className,attr"`
		LoaderClass string `xml:"loaderClass,attr"`
		Converter   string `xml:"jakartaConverter,attr"`
		Delegate    string `xml:"delegate,attr"`
	}
	Resources struct {
		ClassName                                 string `xml:"className,attr"`
		AllowLinking                              string `xml:"allowLinking,attr"`
		PreResources, JarResources, PostResources []resourceSet
	}
}

// A resourceSet puts a folder, the inside of a jar or one file at a path of the application.
type resourceSet struct {
	ClassName    string `xml:"className,attr"`
	Base         string `xml:"base,attr"`
	InternalPath string `xml:"internalPath,attr"`
	WebAppMount  string `xml:"webAppMount,attr"`
}

func (a *App) readContext() (config contextConfig, err error) {
	entry, found := a.root.Find(contextFile)
	if !found {
		return config, nil
	}
	data, err := entry.Read()
	if err != nil {
		return config, err
	}
	decoder := xml.NewDecoder(bytes.NewReader(data))
	decoder.CharsetReader = properties.Latin1Reader
	if err := decoder.Decode(&config); err != nil && !errors.Is(err, io.EOF) {
		return config, &classpath.Error{Location: entry.Location(), Err: err}
	}
	a.delegate = a.delegate || strings.EqualFold(a.expand(cmp.Or(config.Loader.Delegate, config.Delegate)), "true")
	for _, class := range []string{config.Loader.ClassName, config.Loader.LoaderClass, config.Resources.ClassName} {
		if !slices.Contains([]string{".", "WebappLoader", "WebappClassLoader", "ParallelWebappClassLoader", "StandardRoot", "ExtractingRoot"}, simpleName(class)) {
			a.note("%s names the class %s, whose rules are not known; Tomcat's own are used", contextFile, class)
		}
	}
	if config.Loader.Converter != "" {
		a.note("%s sets jakartaConverter, but classes are taken as they are, unconverted", contextFile)
	}
	return config, nil
}

func simpleName(class string) string { return path.Base(strings.ReplaceAll(class, ".", "/")) }

func (a *App) note(format string, args ...any) {
	a.notes = append(a.notes, fmt.Sprintf(format, args...))
}

func (a *App) expand(text string) string {
	return properties.Expand(text, ":-", a.system.Property)
}

// A mount is a source whose files appear below a folder of WEB-INF/classes.
type mount struct {
	source *classpath.Source
	at     string // "" or a folder with its final slash; if file is set, the name that the file appears under
	file   string
}

// mounts is a loader.Finder.
type mounts []mount

func (ms mounts) FindAll(name string) (all []classpath.Entry) {
	for _, m := range ms {
		rest, within := strings.CutPrefix(name, m.at)
		if m.file != "" {
			rest, within = m.file, name == m.at
		}
		if !within {
			continue
		}
		if e, found := m.source.Find(rest); found {
			all = append(all, e)
		}
	}
	return all
}

func (ms mounts) Find(name string) (classpath.Entry, bool) {
	if all := ms.FindAll(name); len(all) > 0 {
		return all[0], true
	}
	return classpath.Entry{}, false
}

// whole returns the sources that are mounted at the root of the packages.
func (ms mounts) whole() (sources []*classpath.Source) {
	for _, m := range ms {
		if m.at == "" {
			sources = append(sources, m.source)
		}
	}
	return sources
}

// A libraryFile is a jar that is, or appears to be, in WEB-INF/lib.
type libraryFile struct {
	name   string // that it has there
	parent *classpath.Source
	entry  string
}

// mountAll returns what resource sets add to WEB-INF/classes and to WEB-INF/lib.
func (a *App) mountAll(sets []resourceSet) (classes mounts, jars []libraryFile) {
	for _, set := range sets {
		m, err := a.openSet(set)
		if broken, ok := errors.AsType[*classpath.Error](err); ok {
			a.broken = append(a.broken, broken)
		}
		if m.source == nil {
			continue
		}
		if within, ok := a.narrow(m, classesFolder+"/"); ok {
			classes = append(classes, within)
		}
		switch within, ok := a.narrow(m, libFolder+"/"); {
		case ok && within.file != "" && isLibrary(m.at):
			jars = append(jars, libraryFile{within.at, m.source, m.file})
		case ok && within.at == "":
			entries, _ := within.source.Entries() // Tomcat too passes over what it cannot list
			for _, e := range entries {
				if isLibrary(libFolder + "/" + e.Name()) {
					jars = append(jars, libraryFile{e.Name(), within.source, e.Name()})
				}
			}
		}
	}
	return classes, jars
}

// openSet returns a mount relative to the application's root. It has no source if the set has no bearing on classes.
func (a *App) openSet(set resourceSet) (m mount, err error) {
	base, at := a.expand(set.Base), path.Clean("/" + a.expand(set.WebAppMount))[1:]
	if at != "" && at != "WEB-INF" && !strings.HasPrefix(at+"/", classesFolder+"/") && !strings.HasPrefix(at+"/", libFolder+"/") {
		return m, nil
	}
	internal := path.Clean("/" + a.expand(set.InternalPath))[1:]
	switch simpleName(set.ClassName) {
	case "FileResourceSet":
		base = filepath.Join(base, internal)
		base, m.file, m.at = filepath.Dir(base), filepath.Base(base), at
	case "DirResourceSet":
		base, m.at = filepath.Join(base, internal), strings.TrimPrefix(at+"/", "/")
	case "JarResourceSet":
		base, m.at = strings.TrimSuffix(base+"!/"+internal, "!/"), strings.TrimPrefix(at+"/", "/")
	default:
		a.note("%s mounts resources with the class %s, which is not known; they are left out", contextFile, set.ClassName)
		return m, nil
	}
	if m.source, err = classpath.OpenFS(a.opts.FS, base); err != nil {
		return mount{}, err
	}
	a.mounted = append(a.mounted, m.source)
	if _, found := m.source.Find(m.file); m.file != "" && !found {
		return mount{}, &classpath.Error{Location: filepath.Join(base, m.file), Err: fs.ErrNotExist}
	}
	return m, nil
}

// narrow returns the part of a mount that lies in a folder, relative to that.
func (a *App) narrow(m mount, folder string) (mount, bool) {
	if at, below := strings.CutPrefix(m.at, folder); below {
		return mount{m.source, at, m.file}, true
	}
	rest, above := strings.CutPrefix(folder, m.at)
	if !above || m.file != "" {
		return m, false
	}
	sub, err := m.source.Sub(rest)
	return mount{source: sub}, err == nil
}
