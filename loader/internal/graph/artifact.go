package graph

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/osgi"
)

// An Artifact is a jar or folder of one loader.
type Artifact struct {
	Source      *classpath.Source
	Loader      *loader.Loader
	Manifest    *classpath.Manifest
	Coordinates classpath.Coordinates
	Classes     []*Class          // every class file, hidden ones too
	Files       []classpath.Entry // the others
	Role        Role
	Family      string // if set, the role applies to this family of packages only
}

// String is how causes name a jar or folder: "x.jar", "BOOT-INF/classes".
func (a *Artifact) String() string {
	location := a.Source.Location()
	if strings.HasSuffix(strings.ToLower(location), ".jar") {
		return path.Base(filepath.ToSlash(location))
	}
	if i := strings.LastIndex(location, "!/"); i >= 0 {
		return location[i+2:]
	}
	return location
}

func (g *Graph) inJDK(source *classpath.Source) bool {
	jdk := g.System.JDK()
	return source.Kind() == classpath.Module ||
		jdk != nil && !jdk.Modular() && strings.HasPrefix(source.File(), filepath.Join(jdk.Home, "lib")+string(filepath.Separator))
}

// listArtifacts finds what there is to check, and the class files in it.
func (g *Graph) listArtifacts() (all []*Class) {
	g.Copies, g.Packages = map[string][]*Class{}, map[string]*Artifact{}
	for l := range g.System.Loaders() {
		if b := osgi.BundleOf(l); b != nil && !b.Resolved() {
			continue // it loads nothing, and is reported as a whole
		}
		for _, source := range slices.DeleteFunc(l.Sources(), g.inJDK) {
			a := &Artifact{Source: source, Loader: l, Coordinates: source.Coordinates()}
			a.Manifest, _ = source.Manifest() // a broken one says nothing
			g.listEntries(a)
			all, g.Artifacts = append(all, a.Classes...), append(g.Artifacts, a)
		}
	}
	return all
}

func (g *Graph) listEntries(a *Artifact) {
	entries, err := a.Source.Entries()
	if err != nil {
		g.Unreadable = append(g.Unreadable, err)
	}
	for _, entry := range entries {
		name, isClass := entry.ClassName()
		switch top, _, _ := strings.Cut(name, "/"); {
		case !isClass && !entry.IsDir():
			a.Files = append(a.Files, entry)
		case isClass && name != "module-info" && top != "META-INF" && top != "BOOT-INF" && top != "WEB-INF":
			k := &Class{Name: classfile.EncodeString(name), Entry: entry, Home: a}
			a.Classes, g.Copies[k.Name] = append(a.Classes, k), append(g.Copies[k.Name], k)
			if pkg := PackageOf(k.Name); g.Packages[pkg] == nil {
				g.Packages[pkg] = a
			}
		}
	}
}

func (a *Artifact) mainClass() string {
	return classfile.InternalName(strings.TrimSpace(a.Manifest.Get("Main-Class")))
}

// PackageOf returns the package of an internal name.
func PackageOf(name string) string { return name[:max(strings.LastIndexByte(name, '/'), 0)] }

// FamilyOf guesses at the packages of one project or vendor: "com/example" for "com/example/shop/Main", and "shop" for "shop/web/Main".
func FamilyOf(name string) string {
	parts := strings.SplitN(PackageOf(name), "/", 4)
	depth := 1
	switch {
	case len(parts) > 2 && slices.Contains([]string{"apache", "eclipse", "google", "github", "codehaus", "sun"}, parts[1]): // homes to many projects
		depth = 3
	case len(parts[0]) <= 3: // a reversed domain name
		depth = 2
	}
	return strings.Join(parts[:min(depth, len(parts))], "/")
}
