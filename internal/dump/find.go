package dump

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
)

// ErrNoClass is matched by the error for a class name that is nowhere to be found.
var ErrNoClass = errors.New("class not found")

// A Finder turns what a user names into class files.
type Finder struct {
	jdk       *classpath.JDK // may be nil
	classPath string

	image  *classpath.Image
	boot   *classpath.Path // of a JDK 8
	path   *classpath.Path
	opened *classpath.Path // holds the sources that targets name, to close them
}

// NewFinder returns a finder that looks for class names on the class path and
// then in the JDK, which may be nil.
func NewFinder(jdk *classpath.JDK, classPath string) (*Finder, error) {
	f := &Finder{jdk: jdk, classPath: classPath, boot: classpath.NewPath(classpath.Options{}), opened: classpath.NewPath(classpath.Options{})}
	release := classfile.LatestRelease
	if jdk != nil {
		release, f.boot = jdk.Release, jdk.BootPath()
	}
	if jdk != nil && jdk.Modular() {
		var err error
		if f.image, err = jdk.OpenImage(); err != nil {
			return nil, err
		}
	}
	f.path = classpath.OpenPath(classPath, classpath.Options{Release: release})
	return f, nil
}

// Skipped returns why elements of the class path were passed over.
func (f *Finder) Skipped() []*classpath.Error { return f.path.Skipped() }

// Close releases the files.
func (f *Finder) Close() error {
	err := errors.Join(f.path.Close(), f.boot.Close(), f.opened.Close())
	if f.image != nil {
		err = errors.Join(err, f.image.Close())
	}
	return err
}

// Find returns the class files of a target: a class name, a class file, a
// directory, a jar, something in a jar after "!/", or jrt:/MODULE[/FILE].
// Of a directory it returns what it can list, even with an error.
func (f *Finder) Find(target string) ([]classpath.Entry, error) {
	if rest, ok := strings.CutPrefix(target, "jrt:/"); ok {
		return f.inImage(target, rest)
	}
	info, statErr := os.Stat(target)
	if statErr == nil && info.IsDir() || !hasExtension(target, ".class") {
		if statErr != nil && !strings.Contains(target, "!/") && !hasExtension(target, ".jar", ".war", ".ear", ".zip") {
			return f.byName(target)
		}
		source, err := f.open(target)
		if err != nil {
			return nil, err
		}
		return classesOf(target, source)
	}

	folder, name := filepath.Dir(target), filepath.Base(target)
	if at := strings.LastIndex(target, "!/"); at >= 0 && statErr != nil {
		folder, name = target[:at], target[at+len("!/"):]
	}
	source, err := f.open(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, &classpath.Error{Location: target, Err: fs.ErrNotExist}
	} else if err != nil {
		return nil, err
	}
	return entryOf(target, source, name)
}

func hasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(name)))
}

func (f *Finder) open(name string) (*classpath.Source, error) {
	source, err := classpath.Open(name)
	if err == nil {
		f.opened.Append(source)
	}
	return source, err
}

func entryOf(target string, source *classpath.Source, name string) ([]classpath.Entry, error) {
	entry, found := source.Find(name)
	if !found {
		return nil, &classpath.Error{Location: target, Err: fs.ErrNotExist}
	}
	return []classpath.Entry{entry}, nil
}

func classesOf(target string, source *classpath.Source) ([]classpath.Entry, error) {
	entries, err := source.Entries()
	entries = slices.DeleteFunc(slices.Clone(entries), func(e classpath.Entry) bool { return !hasExtension(e.Name(), ".class") })
	if len(entries) == 0 && err == nil {
		err = fmt.Errorf("%s holds no class files", target)
	}
	return entries, err
}

func (f *Finder) inImage(target, rest string) ([]classpath.Entry, error) {
	if f.image == nil {
		return nil, fmt.Errorf("%s needs a JDK 9 or later: set JAVA_HOME or pass --java-home", target)
	}
	module, name, _ := strings.Cut(rest, "/")
	source, found := f.image.Module(module)
	switch {
	case !found:
		return nil, fmt.Errorf("%s names no module of the JDK; java --list-modules lists them", target)
	case name == "":
		return classesOf(target, source)
	default:
		return entryOf(target, source, name)
	}
}

// byName takes java.util.Map$Entry, java/util/Map$Entry or java.util.Map.Entry.
func (f *Finder) byName(target string) ([]classpath.Entry, error) {
	name := classfile.InternalName(target)
	for {
		if entry, found := f.findFile(name + ".class"); found {
			return []classpath.Entry{entry}, nil
		}
		at := strings.LastIndexByte(name, '/')
		if at < 0 {
			break
		}
		name = name[:at] + "$" + name[at+1:]
	}
	jdk := "in the JDK"
	if f.jdk == nil {
		jdk = "is there a JDK to look in"
	}
	return nil, fmt.Errorf("%w: %s is not a file, nor on the class path (%s), nor %s", ErrNoClass, target, f.classPath, jdk)
}

func (f *Finder) findFile(name string) (classpath.Entry, bool) {
	if entry, found := f.path.Find(name); found {
		return entry, true
	}
	if f.image == nil {
		return f.boot.Find(name)
	}
	module, _ := f.image.ModuleOf(path.Dir(name))
	return f.image.Find(module, name)
}
