package verify

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
)

const (
	imagePrefix    = "jrt:/"
	versionsFolder = "META-INF/versions/"

	// Limits on what lies within the archives of one target, since nesting multiplies.
	maxNestedArchives = 10_000
	maxNestedEntries  = 4 << 20
	maxInflatedBytes  = 2 << 30
)

// A classFile is one file to be judged.
type classFile struct {
	entry  classpath.Entry
	typed  string // its name on the command line, if it is a target itself
	path   string // that a loader would ask for it by, such as "a/B.class"
	module string // if it is in the JDK's image
	since  int    // the N of META-INF/versions/N/, or 0
}

// targets holds the class files that the command line names, and finds them by name for one another.
type targets struct {
	release  int
	files    []classFile
	problems []error
	opened   []*classpath.Source
	// withClassPath are the jars whose manifest names others.
	withClassPath []string

	byPath map[string]classpath.Entry
	// loose lists the files in directories by base name. A directory may be
	// above or below the root of the packages, and then only the bytes tell.
	loose map[string][]classpath.Entry

	nested struct{ archives, entries, bytes int64 } // in the target being opened
}

func (t *targets) add(name string, image func() (*classpath.Image, error)) {
	t.nested.archives, t.nested.entries, t.nested.bytes = 0, 0, 0
	var err error
	switch rest, inImage := strings.CutPrefix(name, imagePrefix); {
	case inImage:
		err = t.addImage(strings.TrimSuffix(rest, "/"), image)
	case isClassFile(name):
		err = t.addClassFile(name)
	default:
		var source *classpath.Source
		if source, err = classpath.Open(name); err == nil {
			err = t.addSource(source)
		}
	}
	if err != nil {
		t.problems = append(t.problems, err)
	}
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

func (t *targets) addClassFile(name string) error {
	folder, base := filepath.Dir(name), filepath.Base(name)
	if _, err := os.Stat(name); err != nil {
		at := strings.LastIndex(name, "!/")
		if at < 0 {
			return &classpath.Error{Location: name, Err: errors.Unwrap(err)}
		}
		folder, base = name[:at], name[at+len("!/"):]
	}
	source, err := classpath.Open(folder)
	if err != nil {
		return err
	}
	t.opened = append(t.opened, source)
	entry, found := source.Find(base)
	if !found {
		return &classpath.Error{Location: name, Err: os.ErrNotExist}
	}
	file := classFile{entry: entry, typed: name, path: base}
	if declared := declaredPath(entry); declared != "" {
		file.path = declared
		t.index(declared, entry)
	}
	t.files = append(t.files, file)
	return nil
}

// declaredPath returns where a loader would look for the class in a file, or "" if it is no class.
func declaredPath(entry classpath.Entry) string {
	data, err := entry.Read()
	if err != nil {
		return ""
	}
	class, err := classfile.Parse(data)
	if err != nil || class.Name() == "" {
		return ""
	}
	return classfile.DecodeString(class.Name()) + ".class"
}

// addImage adds the JDK's classes: all, or those of a module, or of a folder or file in one.
func (t *targets) addImage(target string, open func() (*classpath.Image, error)) error {
	image, err := open()
	if err != nil {
		return &classpath.Error{Location: imagePrefix + target, Err: err}
	}
	module, within, _ := strings.Cut(target, "/")
	modules, before := []string{module}, len(t.files)
	if module == "" {
		modules = image.Modules()
	}
	for _, name := range modules {
		source, found := image.Module(name)
		if !found {
			return fmt.Errorf("%s%s: the JDK has no such module; java --list-modules names them", imagePrefix, name)
		}
		entries, err := source.Entries()
		if err != nil {
			return err
		}
		for _, entry := range entries {
			if at := entry.Name(); hasExtension(at, ".class") && (within == "" || at == within || strings.HasPrefix(at, within+"/")) {
				t.files = append(t.files, classFile{entry: entry, path: at, module: name})
			}
		}
	}
	if len(t.files) == before {
		return &classpath.Error{Location: imagePrefix + target, Err: os.ErrNotExist}
	}
	return nil
}

// addSource adds the classes of a directory or archive, and then those of the archives in it.
// It returns an error only if the target as a whole is refused.
func (t *targets) addSource(source *classpath.Source) error {
	t.opened = append(t.opened, source)
	entries, err := source.Entries()
	if err != nil {
		t.problems = append(t.problems, err)
	}
	if len(source.Nesting()) > 0 {
		t.nested.entries += int64(len(entries))
	} else if source.Kind() == classpath.Jar {
		if manifest, _ := source.Manifest(); manifest.Get("Class-Path") != "" { // java ignores a broken one too
			t.withClassPath = append(t.withClassPath, source.Location())
		}
	}
	t.files = slices.Grow(t.files, len(entries))
	var archives []classpath.Entry
	var versioned *classpath.Source
	if source.MultiRelease() {
		versioned = source.ForRelease(t.release)
	}
	for _, entry := range entries {
		switch {
		case entry.IsDir():
		case hasExtension(entry.Name(), ".class"):
			t.addEntry(entry, versioned)
		case hasExtension(entry.Name(), ".jar", ".war", ".ear"):
			archives = append(archives, entry)
		}
	}
	for _, entry := range archives {
		if err := t.countNested(entry); err != nil {
			return err
		}
		if inner, err := source.Sub(entry.Name()); err != nil {
			t.problems = append(t.problems, err)
		} else if err := t.addSource(inner); err != nil {
			return err
		}
	}
	return nil
}

func (t *targets) countNested(archive classpath.Entry) error {
	if archive.Source().Kind() == classpath.Directory {
		return nil
	}
	t.nested.archives++
	if archive.Compressed() {
		t.nested.bytes += min(archive.Size(), classpath.MaxInflatedArchiveSize)
	}
	if t.nested.archives <= maxNestedArchives && t.nested.entries <= maxNestedEntries && t.nested.bytes <= maxInflatedBytes {
		return nil
	}
	return &classpath.Error{Location: archive.Location(), Err: fmt.Errorf("%w: a target may hold %d nested archives, with %d entries and %d MB in all",
		classpath.ErrLimit, maxNestedArchives, maxNestedEntries, maxInflatedBytes>>20)}
}

// addEntry adds a class file. If that is in a multi-release jar, versioned is the jar as the release sees it.
func (t *targets) addEntry(entry classpath.Entry, versioned *classpath.Source) {
	file := classFile{entry: entry, path: entry.Name()}
	for _, root := range [...]string{"BOOT-INF/classes/", "WEB-INF/classes/"} {
		file.path = strings.TrimPrefix(file.path, root)
	}
	if rest, ok := strings.CutPrefix(file.path, versionsFolder); ok {
		number, rest, _ := strings.Cut(rest, "/")
		if since, err := strconv.Atoi(number); err == nil {
			file.path, file.since = rest, since
		}
	}
	t.files = append(t.files, file)

	if versioned != nil {
		if chosen, found := versioned.Find(file.path); found && chosen.RealName() != file.path {
			t.index(file.path, chosen)
		}
	}
	if file.since == 0 {
		t.index(file.path, entry)
		if entry.Source().Kind() == classpath.Directory {
			base := path.Base(file.path)
			t.loose[base] = append(t.loose[base], entry)
		}
	}
}

func (t *targets) index(path string, entry classpath.Entry) {
	if _, taken := t.byPath[path]; !taken {
		t.byPath[path] = entry
	}
}

// Find makes the targets a loader.Finder.
func (t *targets) Find(name string) (classpath.Entry, bool) {
	if entry, found := t.byPath[name]; found {
		return entry, true
	}
	for _, entry := range t.loose[path.Base(name)] {
		if at := entry.Name(); (strings.HasSuffix(at, "/"+name) || strings.HasSuffix(name, "/"+at)) && declaredPath(entry) == name {
			return entry, true
		}
	}
	return classpath.Entry{}, false
}

func (t *targets) close() error {
	var errs []error
	for _, source := range t.opened {
		errs = append(errs, source.Close())
	}
	return errors.Join(errs...)
}
