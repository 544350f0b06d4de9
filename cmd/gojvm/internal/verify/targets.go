package verify

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/cmd/gojvm/internal/target"
	"github.com/gojvm/gojvm/internal/modules"
)

const (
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
	module string // that its source declares; it counts if the boot layer has that module
	since  int    // the N of META-INF/versions/N/, or 0
}

// targets holds the class files that the command line names, and finds them by name for one another.
type targets struct {
	release  int
	files    []classFile
	problems []error
	sources  []*classpath.Source
	inner    []*classpath.Source // the archives within targets, which the opener does not close
	inImage  bool                // some files are in the JDK's image
	// withClassPath are the jars whose manifest names others.
	withClassPath []string

	byPath map[string]classpath.Entry
	// loose lists the files in directories and folders of jars by base name. Such a folder may be
	// above or below the root of the packages, and then only the bytes tell.
	loose map[string][]classpath.Entry

	nested struct{ archives, entries, bytes int64 } // in the target being opened
}

func (t *targets) add(name string, opener *target.Opener) {
	t.nested.archives, t.nested.entries, t.nested.bytes = 0, 0, 0
	switch found, err := opener.Open(name); {
	case err != nil:
		t.problems = append(t.problems, err)
	case found.Source == nil:
		t.inImage = true
		for _, entry := range found.Files {
			t.files = append(t.files, classFile{entry: entry, path: entry.Name(), module: target.ModuleOf(entry)})
		}
	case found.Files != nil:
		t.addClassFile(name, found.Files[0])
	default:
		if err := t.addSource(found.Source); err != nil {
			t.problems = append(t.problems, err)
		}
	}
}

func (t *targets) addClassFile(typed string, entry classpath.Entry) {
	t.sources = append(t.sources, entry.Source())
	file := classFile{entry: entry, typed: typed, path: entry.Name()}
	if declared := declaredPath(entry); declared != "" {
		file.path = declared
		t.index(declared, entry)
	}
	t.files = append(t.files, file)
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

// addSource adds the classes of a directory or archive, and then those of the archives in it.
// It returns an error only if the target as a whole is refused.
func (t *targets) addSource(source *classpath.Source) error {
	t.sources = append(t.sources, source)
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
	var module string
	if d, err := modules.Declared(cmp.Or(versioned, source)); err == nil {
		module = d.Name
	}
	for _, entry := range entries {
		switch {
		case target.IsClass(entry):
			t.addEntry(entry, versioned, module)
		case target.IsArchive(entry):
			archives = append(archives, entry)
		}
	}
	for _, entry := range archives {
		if err := t.countNested(entry); err != nil {
			return err
		}
		inner, err := source.Sub(entry.Name())
		if err != nil {
			t.problems = append(t.problems, err)
			continue
		}
		t.inner = append(t.inner, inner)
		if err := t.addSource(inner); err != nil {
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
func (t *targets) addEntry(entry classpath.Entry, versioned *classpath.Source, module string) {
	file := classFile{entry: entry, path: strings.TrimSuffix(entry.Name(), "/"), module: module}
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
		if entry.Source().Kind() != classpath.Jar {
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
