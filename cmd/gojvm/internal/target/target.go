// Package target opens what a command line names as holding class files, for gojvm verify and gojvm dump.
package target

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classpath"
)

const imagePrefix = "jrt:/"

// A Target is one class file, or a place with many.
type Target struct {
	// Source is the directory or archive, or the one that holds the class file. It is nil for the JDK's image.
	Source *classpath.Source
	// Files are the class files, unless the target is the whole of Source.
	Files []classpath.Entry
}

// An Opener opens targets, and keeps them open until it is closed.
type Opener struct {
	JDK *classpath.JDK // may be nil

	image   *classpath.Image
	sources []*classpath.Source
}

// Open takes a class file, a directory, an archive, something in an archive
// after "!/", or jrt:/ with an optional module and a folder or file in that.
func (o *Opener) Open(name string) (t Target, err error) {
	switch rest, inImage := strings.CutPrefix(name, imagePrefix); {
	case name == "":
		err = errors.New("a target is an empty string; the working directory is \".\"")
	case inImage:
		if t.Files, err = o.inImage(strings.TrimSuffix(rest, "/")); err != nil {
			err = &classpath.Error{Location: name, Err: err}
		}
	case isClassFile(name):
		t, err = o.classFile(name)
	case hasExtension(name, ".jmod"):
		t.Source, err = o.open(name + "!/classes")
	default:
		t.Source, err = o.open(name)
	}
	return t, err
}

// Image returns the JDK's image.
func (o *Opener) Image() (image *classpath.Image, err error) {
	switch {
	case o.image != nil:
	case o.JDK == nil:
		err = classpath.ErrNoJDK
	case !o.JDK.Modular():
		err = errors.New("a JDK 8 has no modules; name its rt.jar instead")
	default:
		o.image, err = o.JDK.OpenImage()
	}
	return o.image, err
}

// Close releases the files.
func (o *Opener) Close() (err error) {
	for _, source := range o.sources {
		err = errors.Join(err, source.Close())
	}
	if o.image != nil {
		err = errors.Join(err, o.image.Close())
	}
	return err
}

func (o *Opener) open(name string) (*classpath.Source, error) {
	source, err := classpath.Open(name)
	if err == nil {
		o.sources = append(o.sources, source)
	}
	return source, err
}

func (o *Opener) classFile(name string) (Target, error) {
	folder, base := filepath.Dir(name), filepath.Base(name)
	if _, err := os.Stat(name); err != nil {
		at := strings.LastIndex(name, "!/")
		if at < 0 {
			return Target{}, &classpath.Error{Location: name, Err: errors.Unwrap(err)}
		}
		folder, base = name[:at], name[at+len("!/"):]
	}
	source, err := o.open(folder)
	if err != nil {
		return Target{}, err
	}
	entry, found := source.Find(base)
	if !found {
		return Target{}, &classpath.Error{Location: name, Err: fs.ErrNotExist}
	}
	return Target{source, []classpath.Entry{entry}}, nil
}

func (o *Opener) inImage(name string) (files []classpath.Entry, _ error) {
	image, err := o.Image()
	if err != nil {
		return nil, err
	}
	module, within, _ := strings.Cut(name, "/")
	modules := []string{module}
	if module == "" {
		modules = image.Modules()
	}
	for _, module := range modules {
		source, found := image.Module(module)
		if !found {
			return nil, errors.New("the JDK has no such module; java --list-modules names them")
		}
		entries, err := source.Entries()
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if at := entry.Name(); IsClass(entry) && (within == "" || at == within || strings.HasPrefix(at, within+"/")) {
				files = append(files, entry)
			}
		}
	}
	if files == nil {
		return nil, fs.ErrNotExist
	}
	return files, nil
}

// ModuleOf returns the module of a file in the JDK's image.
func ModuleOf(file classpath.Entry) string {
	return strings.TrimPrefix(file.Source().Location(), imagePrefix)
}

// IsPath reports whether a name is meant as a target, as opposed to the name of a class.
func IsPath(name string) bool {
	_, err := os.Stat(name)
	return err == nil || name == "" || strings.HasPrefix(name, imagePrefix) || strings.Contains(name, "!/") ||
		hasExtension(name, ".class", ".jar", ".war", ".ear", ".zip", ".jmod")
}

// IsClass reports whether an entry is named as a class file is.
func IsClass(entry classpath.Entry) bool {
	_, loadable := entry.ClassName()
	return loadable || !entry.IsDir() && hasExtension(entry.Name(), ".class")
}

// IsArchive reports whether an entry is named as a jar, war or ear is.
func IsArchive(entry classpath.Entry) bool {
	return !entry.IsDir() && hasExtension(entry.Name(), ".jar", ".war", ".ear")
}

func hasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(name)))
}

// isClassFile goes by the name or, failing that, by the first bytes.
func isClassFile(name string) bool {
	info, err := os.Stat(name)
	switch {
	case err == nil && !info.Mode().IsRegular():
		return false
	case hasExtension(name, ".class"):
		return true
	}
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	magic, _ := io.ReadAll(io.LimitReader(file, 4)) // opening it as a jar reports the error
	return bytes.Equal(magic, []byte{0xCA, 0xFE, 0xBA, 0xBE})
}
