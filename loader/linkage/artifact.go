package linkage

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/osgi"
)

// A role says whose code a class is.
type role uint8

const (
	library role = iota // matters only where the application reaches it
	offered             // a published library in the application's place: any of it may be used, but it may have optional dependencies
	own                 // the application's
)

// An artifact is a jar or folder of one loader.
type artifact struct {
	Artifact
	source   *classpath.Source
	loader   *loader.Loader
	manifest *classpath.Manifest
	role     role
	family   string // if set, the role applies to this family of packages only
	files    []classpath.Entry
	imported map[string]bool // see imports
	poms     []classpath.Entry
}

// shortName is how causes name a jar or folder: "x.jar", "BOOT-INF/classes", "jrt:/java.sql".
func shortName(location string) string {
	if strings.HasSuffix(strings.ToLower(location), ".jar") {
		return path.Base(filepath.ToSlash(location))
	}
	if i := strings.LastIndex(location, "!/"); i >= 0 {
		return location[i+2:]
	}
	return location
}

func (a *artifact) String() string { return shortName(a.Location) }

// tellApart names two artifacts, in full if their short names are the same.
func tellApart(a, b *artifact) (string, string) {
	if a.String() == b.String() {
		return a.Location, b.Location
	}
	return a.String(), b.String()
}

func (c *checker) inJDK(source *classpath.Source) bool {
	jdk := c.system.JDK()
	return source != nil && (source.Kind() == classpath.Module ||
		jdk != nil && !jdk.Modular() && strings.HasPrefix(source.File(), filepath.Join(jdk.Home, "lib")+string(filepath.Separator)))
}

// listArtifacts finds what there is to check, and the class files in it.
func (c *checker) listArtifacts() (all []*class) {
	c.copies, c.packages = map[string][]*class{}, map[string]*artifact{}
	for l := range c.system.Loaders() {
		if b := osgi.BundleOf(l); b != nil && !b.Resolved() {
			continue // it loads nothing, and is reported as a whole
		}
		for _, source := range slices.DeleteFunc(l.Sources(), c.inJDK) {
			a := &artifact{Artifact: Artifact{Location: source.Location(), Loader: l.Name()}, source: source, loader: l}
			a.manifest, _ = source.Manifest() // a broken one says nothing
			all = append(all, c.listEntries(a)...)
			a.Coordinates = a.coordinates()
			c.assignRole(a)
			c.artifacts = append(c.artifacts, a)
		}
	}
	return all
}

func (c *checker) listEntries(a *artifact) (classes []*class) {
	entries, err := a.source.Entries()
	if err != nil {
		c.report.Unreadable = append(c.report.Unreadable, err)
	}
	for _, entry := range entries {
		name, isClass := strings.CutSuffix(entry.Name(), ".class")
		switch top, _, _ := strings.Cut(name, "/"); {
		case entry.IsDir():
		case top == "META-INF" && path.Base(name) == "pom.properties":
			a.poms = append(a.poms, entry)
		case top == "META-INF" && !isClass:
			a.files = append(a.files, entry)
		case isClass && name != "module-info" && top != "META-INF" && top != "BOOT-INF" && top != "WEB-INF":
			k := &class{name: classfile.EncodeString(name), entry: entry, home: a}
			classes = append(classes, k)
			c.copies[k.name] = append(c.copies[k.name], k)
			if pkg := packageOf(k.name); c.packages[pkg] == nil {
				c.packages[pkg] = a
			}
		}
	}
	return classes
}

func (c *checker) assignRole(a *artifact) {
	switch {
	case len(c.opts.Packages) > 0 || !slices.Contains(c.opts.Own, a.source):
	case a.source.Kind() == classpath.Jar && a.manifest.Get("Bundle-SymbolicName") != "" && osgi.BundleOf(a.loader) == nil:
		a.role = offered
	default:
		a.role = own
		if main := a.mainClass(); main != "" && len(a.poms) > 1 { // its libraries have been merged into it
			a.family = familyOf(main)
		}
	}
}

func (c *checker) roleOf(k *class) role {
	for _, pkg := range c.opts.Packages {
		if strings.HasPrefix(k.name, classfile.InternalName(strings.TrimRight(pkg, ".*"))+"/") {
			return own
		}
	}
	if k.home.family != "" && familyOf(k.name) != k.home.family {
		return library
	}
	return k.home.role
}

func (a *artifact) mainClass() string {
	return classfile.InternalName(strings.TrimSpace(a.manifest.Get("Main-Class")))
}

var pomProperty = regexp.MustCompile(`(?m)^\s*(groupId|artifactId|version)\s*=\s*(\S+)`)

// coordinates reads the jar's pom.properties. Of the several in a merged jar, it takes the one that the jar is named after.
func (a *artifact) coordinates() string {
	best, bestLength := "", 0
	for _, pom := range a.poms {
		data, _ := pom.Read() // without it the jar just has no coordinates
		values := map[string]string{}
		for _, match := range pomProperty.FindAllStringSubmatch(string(data), -1) {
			values[match[1]] = match[2]
		}
		id := values["artifactId"]
		if len(values) == 3 && len(id) > bestLength && (len(a.poms) == 1 || strings.HasPrefix(a.String(), id)) {
			best, bestLength = values["groupId"]+":"+id+":"+values["version"], len(id)
		}
	}
	return best
}

var (
	quoted        = regexp.MustCompile(`"[^"]*"`)
	optionalQuote = regexp.MustCompile(`resolution\s*:=\s*"?optional"?`)
)

// imports reports whether the jar's OSGi headers import a package, and whether they call it optional.
func (a *artifact) imports(pkg string) (imported, optional bool) {
	if a.imported == nil {
		const mark = "?optional"
		a.imported = map[string]bool{}
		header := quoted.ReplaceAllString(optionalQuote.ReplaceAllString(a.manifest.Get("Import-Package"), mark), "")
		for clause := range strings.SplitSeq(strings.ReplaceAll(header, " ", ""), ",") {
			parts := strings.Split(clause, ";")
			isOptional := slices.Contains(parts, mark)
			for _, part := range parts {
				a.imported[classfile.InternalName(part)] = isOptional
			}
		}
	}
	optional, imported = a.imported[pkg]
	return imported, optional
}

func packageOf(name string) string { return name[:max(strings.LastIndexByte(name, '/'), 0)] }

// familyOf guesses at the packages of one project or vendor: "com/example" for "com/example/shop/Main", and "shop" for "shop/web/Main".
func familyOf(name string) string {
	parts := strings.SplitN(packageOf(name), "/", 4)
	depth := 1
	switch {
	case len(parts) > 2 && slices.Contains([]string{"apache", "eclipse", "google", "github", "codehaus", "sun"}, parts[1]): // homes to many projects
		depth = 3
	case len(parts[0]) <= 3: // a reversed domain name
		depth = 2
	}
	return strings.Join(parts[:min(depth, len(parts))], "/")
}
