// Package springboot loads classes from a Spring Boot executable jar or war,
// packed or exploded, in the order that its launcher would. Nested jars are
// read in place.
package springboot

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/loader"
)

const (
	launcherPackage = "org.springframework.boot.loader."
	jarPrefix       = "BOOT-INF/"
	warPrefix       = "WEB-INF/"
)

// ErrNoStartClass is matched by the error of [Archive.StartClass].
var ErrNoStartClass = errors.New("No 'Start-Class' manifest entry specified") //nolint:staticcheck // the launcher's words

// Options configure an [Archive].
type Options struct {
	// Release is the Java feature release for which multi-release jars are read.
	Release int
	// Properties are the system properties. PropertiesLauncher reads its loader.* settings from them.
	Properties map[string]string
}

// An Archive is an opened Spring Boot application.
type Archive struct {
	root       *classpath.Source
	manifest   *classpath.Manifest
	prefix     string // BOOT-INF/ or WEB-INF/
	startClass string
	path       *classpath.Path
	classes    *classpath.Source
	refused    []*classpath.Error
	notes      []string
}

// Detect reports whether a jar, war or directory is a Spring Boot application.
func Detect(root *classpath.Source) bool {
	m, _ := root.Manifest()
	mainClass := header(m, "Main-Class")
	switch {
	case strings.HasPrefix(mainClass, launcherPackage):
		return true
	case header(m, "Start-Class") != "":
		return hasFolder(root, jarPrefix) || hasFolder(root, warPrefix)
	}
	return mainClass == "" && hasFolder(root, jarPrefix)
}

// HasLauncher reports whether the archive holds the class that its Main-Class
// names, so that java could run it.
func HasLauncher(root *classpath.Source) bool {
	m, _ := root.Manifest()
	_, found := root.Find(strings.ReplaceAll(header(m, "Main-Class"), ".", "/") + ".class")
	return found
}

func header(m *classpath.Manifest, name string) string { return strings.TrimSpace(m.Get(name)) }

func hasFolder(root *classpath.Source, name string) bool {
	folder, err := root.Sub(name)
	return err == nil && folder.Close() == nil
}

// Open works out the class path of the application at root, which must stay
// open while the archive is in use. Libraries that cannot be read are left
// out; see [Archive.Skipped].
func Open(root *classpath.Source, opts Options) (*Archive, error) {
	m, err := root.Manifest()
	if err != nil {
		return nil, err
	}
	a := &Archive{
		root: root, manifest: m, prefix: jarPrefix, startClass: header(m, "Start-Class"),
		path: classpath.NewPath(classpath.JavaOptions(opts.Release, opts.Properties)),
	}
	launcher := header(m, "Main-Class")
	if strings.HasSuffix(launcher, ".WarLauncher") || !strings.HasSuffix(launcher, ".JarLauncher") && !hasFolder(root, jarPrefix) {
		a.prefix = warPrefix
	}
	if strings.HasSuffix(launcher, ".PropertiesLauncher") {
		a.prefix = jarPrefix
		a.applyProperties(opts.Properties)
	}
	if root.Kind() == classpath.Directory {
		err = a.addExploded()
	} else {
		err = a.addPacked()
	}
	if err != nil {
		return nil, errors.Join(err, a.Close())
	}
	return a, nil
}

func (a *Archive) classesFolder() string { return a.prefix + "classes/" }

func (a *Archive) libraryFolders() []string {
	if a.prefix == warPrefix {
		return []string{warPrefix + "lib/", warPrefix + "lib-provided/"}
	}
	return []string{jarPrefix + "lib/"}
}

// addPacked follows the archive's own order; the launcher reads no index here.
// What only the launcher cannot read is accepted if the archive has none.
func (a *Archive) addPacked() error {
	entries, err := a.root.Entries()
	if err != nil {
		return err
	}
	strict, libraries := HasLauncher(a.root), a.libraryFolders()
	if _, listed := a.root.Find(a.classesFolder()); !listed && hasFolder(a.root, a.classesFolder()) {
		if strict {
			a.refuse(a.classesFolder(), "the launcher needs a directory entry for this folder, and the archive has none")
		} else {
			a.addClasses()
		}
	}
	for _, e := range entries {
		switch {
		case e.Name() == a.classesFolder():
			a.addClasses()
		case e.IsDir() || !slices.ContainsFunc(libraries, func(folder string) bool { return strings.HasPrefix(e.Name(), folder) }):
		case strict && e.Compressed():
			a.refuse(e.Name(), "the launcher cannot read a compressed jar; store it, as jar -0 does")
		default:
			_ = a.path.AppendEntry(a.root, e.Name()) // kept for Skipped
		}
	}
	return nil
}

func (a *Archive) refuse(name, reason string) {
	a.refused = append(a.refused, &classpath.Error{Location: a.root.Location() + "!/" + name, Err: errors.New(reason)})
}

// addClasses gives a packed folder the archive's manifest. Up to Boot 3.1 that
// also makes it multi-release; later launchers ask the folder's own manifest.
func (a *Archive) addClasses() {
	classes, err := a.root.Sub(a.classesFolder())
	if err != nil {
		return
	}
	multiRelease := a.root.MultiRelease()
	if a.isRewrittenLauncher() {
		own, _ := classes.Manifest()
		multiRelease = strings.EqualFold(own.Get("Multi-Release"), "true")
	}
	a.classes = classes.AsJar(a.manifest, multiRelease).ForRelease(a.path.Release())
	a.path.Append(a.classes)
}

// isRewrittenLauncher reports whether the launcher is that of Boot 3.2 and later.
func (a *Archive) isRewrittenLauncher() bool {
	return strings.HasPrefix(header(a.manifest, "Main-Class"), launcherPackage+"launch.")
}

// readsIndex reports whether the launcher knows classpath.idx. PropertiesLauncher learned of it late, and its class file tells.
func (a *Archive) readsIndex() bool {
	launcher := header(a.manifest, "Main-Class")
	if !strings.HasSuffix(launcher, ".PropertiesLauncher") {
		return true
	}
	class, _ := a.root.ReadFile(strings.ReplaceAll(launcher, ".", "/") + ".class")
	return a.isRewrittenLauncher() && (len(class) == 0 || bytes.Contains(class, []byte("classPathIndex")))
}

// addExploded takes what the index does not list, by name, and then the index.
func (a *Archive) addExploded() (err error) {
	var index []string
	if a.readsIndex() {
		if index, err = a.classPathIndex(); err != nil {
			return err
		}
	}
	listed := map[string]bool{}
	for _, name := range index {
		listed[name] = true
	}
	names := []string{a.classesFolder()}
	for _, folder := range a.libraryFolders() {
		files, err := a.root.FilesBelow(folder)
		if err != nil {
			return err
		}
		names = append(names, files...)
	}
	for _, name := range append(slices.DeleteFunc(names, func(name string) bool { return listed[name] }), index...) {
		switch e, found := a.root.Find(name); {
		case name == a.classesFolder():
			a.addClasses()
		case found && a.root.File() != "":
			_ = a.path.AppendFile(e.Location()) // a plain file, whose Class-Path counts
		default:
			_ = a.path.AppendEntry(a.root, name)
		}
	}
	return nil
}

// Root returns the archive or directory itself, which belongs on the class
// path of the loader's parent.
func (a *Archive) Root() *classpath.Source { return a.root }

// Version returns the manifest's Spring-Boot-Version, which may be empty.
func (a *Archive) Version() string { return header(a.manifest, "Spring-Boot-Version") }

// StartClass returns the name of the application's main class, with dots.
func (a *Archive) StartClass() (string, error) {
	if a.startClass == "" {
		return "", fmt.Errorf("%w in %s", ErrNoStartClass, a.root.Location())
	}
	return a.startClass, nil
}

// Classes returns the folder of the application's own classes, or nil.
func (a *Archive) Classes() *classpath.Source { return a.classes }

// Sources returns the class path in search order.
func (a *Archive) Sources() []*classpath.Source { return a.path.Sources() }

// Skipped returns why libraries were left out of the class path.
func (a *Archive) Skipped() []*classpath.Error { return append(a.path.Skipped(), a.refused...) }

// Notes returns the settings that change which class the launcher finds, and that are not followed here.
func (a *Archive) Notes() []string { return slices.Clone(a.notes) }

// NewLoader makes the application's loader. It asks parent first, so the
// archive's root beats BOOT-INF.
func (a *Archive) NewLoader(parent *loader.Loader) *loader.Loader {
	return parent.System().NewLoader("spring-boot", parent, loader.ParentFirst(a.path))
}

// Close releases what Open opened, which does not include the root.
func (a *Archive) Close() error { return a.path.Close() }
