package dump

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/cmd/gojvm/internal/target"
)

// ErrNoClass is matched by the error for a class name that is nowhere to be found.
var ErrNoClass = errors.New("class not found")

// A Finder turns what a user names into class files.
type Finder struct {
	opener    target.Opener
	classPath string
	path      *classpath.Path
	boot      *classpath.Path // of a JDK 8
}

// NewFinder returns a finder that looks for class names on the class path and
// then in the JDK, which may be nil.
func NewFinder(jdk *classpath.JDK, classPath string) *Finder {
	release, boot := classfile.LatestRelease, classpath.NewPath(classpath.Options{})
	if jdk != nil {
		release, boot = jdk.Release, jdk.BootPath()
	}
	return &Finder{target.Opener{JDK: jdk}, classPath, classpath.OpenPath(classPath, classpath.Options{Release: release}), boot}
}

// Skipped returns why elements of the class path were passed over.
func (f *Finder) Skipped() []*classpath.Error { return f.path.Skipped() }

// Close releases the files.
func (f *Finder) Close() error { return errors.Join(f.path.Close(), f.boot.Close(), f.opener.Close()) }

// Find returns the class files of a class name or a target.
// Of a directory it returns what it can list, even with an error.
func (f *Finder) Find(name string) ([]classpath.Entry, error) {
	if !target.IsPath(name) {
		return f.byName(name)
	}
	found, err := f.opener.Open(name)
	if err != nil || found.Files != nil {
		return found.Files, err
	}
	entries, err := found.Source.Entries()
	entries = slices.DeleteFunc(entries, func(e classpath.Entry) bool { return !target.IsClass(e) })
	if len(entries) == 0 && err == nil {
		err = fmt.Errorf("%s holds no class files", name)
	}
	return entries, err
}

// byName takes java.util.Map$Entry, java/util/Map$Entry or java.util.Map.Entry.
func (f *Finder) byName(typed string) ([]classpath.Entry, error) {
	var image *classpath.Image
	if jdk := f.opener.JDK; jdk != nil && jdk.Modular() {
		var err error
		if image, err = f.opener.Image(); err != nil {
			return nil, err
		}
	}
	name := classfile.InternalName(typed)
	for {
		if entry, found := f.findFile(name+".class", image); found {
			return []classpath.Entry{entry}, nil
		}
		at := strings.LastIndexByte(name, '/')
		if at < 0 {
			break
		}
		name = name[:at] + "$" + name[at+1:]
	}
	jdk := "in the JDK"
	if f.opener.JDK == nil {
		jdk = "is there a JDK to look in"
	}
	return nil, fmt.Errorf("%w: %s is not a file, nor on the class path (%s), nor %s", ErrNoClass, typed, f.classPath, jdk)
}

func (f *Finder) findFile(name string, image *classpath.Image) (classpath.Entry, bool) {
	if entry, found := f.path.Find(name); found {
		return entry, true
	}
	if image == nil {
		return f.boot.Find(name)
	}
	module, _ := image.ModuleOf(path.Dir(name))
	return image.Find(module, name)
}
