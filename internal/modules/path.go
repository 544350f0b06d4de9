package modules

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/gojvm/gojvm/classpath"
)

// A Path is the modules of a --module-path, in its order. Of two with one name, it has the first.
type Path struct {
	Modules []*Descriptor
	opts    classpath.Options
	named   map[string]bool
	opened  []*classpath.Source
}

// OpenPath opens a list of modules and of folders that hold modules. Like java, it passes over what does not exist.
func OpenPath(list string, opts classpath.Options) (*Path, error) {
	p := &Path{opts: opts, named: map[string]bool{}}
	for _, element := range filepath.SplitList(list) {
		if err := p.add(element); err != nil {
			return nil, errors.Join(err, p.Close())
		}
	}
	return p, nil
}

func isArchive(name string) bool { return path.Ext(name) == ".jar" || path.Ext(name) == ".jmod" }

func (p *Path) open(name string) (*classpath.Source, error) {
	if path.Ext(name) == ".jmod" {
		name += "!/classes"
	}
	source, err := classpath.OpenFS(p.opts.FS, name)
	if err != nil {
		return nil, err
	}
	p.opened = append(p.opened, source)
	return source.ForRelease(p.opts.Release), nil
}

func (p *Path) add(element string) error {
	source, err := p.open(element)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	sources := []*classpath.Source{source}
	if _, declared := source.Find(InfoFile); source.Kind() == classpath.Directory && !declared {
		if sources, err = p.children(source); err != nil {
			return err
		}
	} else if source.Kind() == classpath.Jar && !isArchive(element) {
		return &Error{FindException, "Module format not recognized: " + element, element, element, element}
	}
	here := map[string]*Descriptor{}
	for _, source := range sources {
		d, err := describe(source)
		if _, unreadable := errors.AsType[*classpath.Error](err); unreadable {
			return err
		} else if at := source.Location(); err != nil {
			return &Error{FindException, fmt.Sprintf("Unable to derive module descriptor for %s: %v", at, err), filepath.Base(at), filepath.Base(at), at}
		}
		if twin := here[d.Name]; twin != nil {
			return d.errorf(FindException, d.Name, "Two versions of module %s found in %s (%s and %s)",
				d.Name, element, filepath.Base(source.Location()), filepath.Base(twin.Source.Location()))
		}
		if here[d.Name] = d; !p.named[d.Name] {
			p.named[d.Name], p.Modules = true, append(p.Modules, d)
		}
	}
	return nil
}

// children opens the packaged and exploded modules directly in a folder.
func (p *Path) children(folder *classpath.Source) (sources []*classpath.Source, err error) {
	entries, err := folder.Entries()
	for _, e := range entries {
		name, exploded := strings.CutSuffix(e.Name(), "/"+InfoFile)
		if strings.Contains(name, "/") || !exploded && !isArchive(name) {
			continue
		}
		source, err := p.open(strings.TrimSuffix(folder.Location(), "/") + "/" + name)
		if err != nil {
			return nil, err
		}
		sources = append(sources, source)
	}
	return sources, err
}

// Close releases the files. The path may be nil.
func (p *Path) Close() (err error) {
	if p != nil {
		for _, source := range p.opened {
			err = errors.Join(err, source.Close())
		}
	}
	return err
}
