package linkage

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/modules"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/internal/graph"
	"github.com/gojvm/gojvm/loader/linkage/internal/pom"
)

const importHeader = "Import-Package"

// needs are what the jars declare about their dependencies: in pom.xml, module-info.class and OSGi headers.
type needs struct {
	graph   *graph.Graph
	of      map[*graph.Artifact]*declared
	absent  []claim // required by some jar, and nowhere in the deployment
	claims  map[claimKey]claim
	modules map[string]bool // the names that the jars give themselves
}

type declared struct {
	dependencies []pom.Dependency
	absent       []pom.Dependency
	unnamed      []pom.Dependency // of those; see unnamed
	requires     []classfile.ModuleRequire
	imports      map[string]imported // by package
}

type imported struct {
	optional bool
	versions string
}

// A claim is what a jar says about a package that is missing. The zero value says nothing.
type claim struct {
	by         *graph.Artifact
	where      string // the file or header that says so
	required   bool
	dependency *pom.Dependency // nil unless a pom.xml says so
}

func (c claim) optional() bool { return c.by != nil && !c.required }

type claimKey struct {
	user *graph.Artifact
	pkg  string
}

func readNeeds(g *graph.Graph) *needs {
	n := &needs{graph: g, of: map[*graph.Artifact]*declared{}, claims: map[claimKey]claim{}, modules: map[string]bool{}}
	present, excluded := map[string]bool{}, map[string]bool{}
	for _, a := range g.Artifacts {
		d := &declared{dependencies: pom.Of(a.Source, a.Coordinates), imports: importsOf(a)}
		if module, err := modules.Declared(a.Source); err == nil {
			d.requires, n.modules[module.Name] = module.Requires, true
		}
		n.modules[a.Manifest.Get("Automatic-Module-Name")] = true
		n.of[a], present[nameOf(a)] = d, true
		for _, merged := range a.Source.EmbeddedCoordinates() {
			present[merged.Artifact] = true
		}
		for _, dependency := range d.dependencies {
			for _, name := range dependency.Excludes {
				// A project may exclude an artifact only to ask for it itself, in another version.
				wanted := slices.ContainsFunc(d.dependencies, func(d pom.Dependency) bool { return d.Artifact == name && !d.Optional })
				excluded[name] = excluded[name] || !dependency.Optional && !wanted
			}
		}
	}
	for _, a := range g.Artifacts {
		d := n.of[a]
		for i, dependency := range d.dependencies {
			if present[dependency.Artifact] || present[dependency.Group+"."+dependency.Artifact] {
				continue
			}
			if dependency.Optional = dependency.Optional || excluded[dependency.Artifact]; dependency.Optional || !n.isReplaced(&dependency) {
				d.absent = append(d.absent, dependency)
				if !dependency.Optional && dependency.Version != "" { // with none, a parent may set its scope too
					n.absent = append(n.absent, claim{a, "pom.xml", true, &d.dependencies[i]})
				}
			}
		}
	}
	for a, d := range n.of {
		d.unnamed = n.unnamed(a, d.absent)
	}
	return n
}

// unnamed returns the required dependencies, of a jar's absent ones, that no class which it misses is named after.
func (n *needs) unnamed(a *graph.Artifact, absent []pom.Dependency) []pom.Dependency {
	left := slices.DeleteFunc(slices.Clone(absent), func(d pom.Dependency) bool {
		return d.Optional || !slices.ContainsFunc(n.absent, func(sure claim) bool { return sure.dependency.Artifact == d.Artifact })
	})
	missing := map[string]bool{}
	note := func(err *loader.Error) {
		if err != nil && err.Kind == loader.NoClassDefFoundError {
			missing[graph.PackageOf(err.Target)] = true
		}
	}
	for i := 0; i < len(a.Classes) && len(left) > 0; i++ {
		note(a.Classes[i].Err)
		for _, fault := range a.Classes[i].Faults {
			note(fault.Err)
		}
	}
	for pkg := range missing {
		left = slices.DeleteFunc(left, func(d pom.Dependency) bool { score, _ := d.Likeness(pkg); return score > 0 })
	}
	return left
}

// nameOf and versionOf go by the jar's coordinates or else by its file name.
func nameOf(a *graph.Artifact) string {
	name, _ := pom.SplitFileName(a.String())
	return cmp.Or(a.Coordinates.Artifact, name)
}

func versionOf(a *graph.Artifact) string {
	_, version := pom.SplitFileName(a.String())
	return cmp.Or(a.Coordinates.Version, version, a.Manifest.Get("Implementation-Version"))
}

// isReplaced reports whether another project supplies a dependency's packages, as a logging bridge does.
func (n *needs) isReplaced(d *pom.Dependency) bool {
	for pkg, holder := range n.graph.Packages {
		if holder.Coordinates.Group != d.Group && d.IsRootPackage(pkg) {
			return true
		}
	}
	return false
}

var (
	quotedCommas = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:[^,"]|"[^"]*")+`) })
	quotedParts  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:[^;"]|"[^"]*")+`) })
)

func importsOf(a *graph.Artifact) map[string]imported {
	imports := map[string]imported{}
	for _, clause := range quotedCommas().FindAllString(strings.ReplaceAll(a.Manifest.Get(importHeader), " ", ""), -1) {
		var how imported
		parts := quotedParts().FindAllString(clause, -1)
		for _, part := range parts {
			name, value, _ := strings.Cut(strings.ReplaceAll(part, `"`, ""), "=")
			if how.optional = how.optional || name == "resolution:" && value == "optional"; name == "version" {
				how.versions = value
			}
		}
		for _, part := range parts {
			imports[classfile.InternalName(part)] = how
		}
	}
	return imports
}

// claim returns what is declared about a package that a jar uses and no jar has.
func (n *needs) claim(user *graph.Artifact, pkg string) claim {
	key := claimKey{user, pkg}
	c, known := n.claims[key]
	if !known {
		c = n.findClaim(user, pkg)
		n.claims[key] = c
	}
	return c
}

// findClaim believes the pom.xml first, since that is what builds follow. Headers are often generated, and never tried.
func (n *needs) findClaim(user *graph.Artifact, pkg string) (found claim) {
	d, best := n.of[user], 0
	how, isImported := d.imports[pkg]
	for i := range d.absent {
		if score, _ := d.absent[i].Likeness(pkg); score > best {
			best, found = score, claim{user, "pom.xml", !d.absent[i].Optional, &d.absent[i]}
		}
	}
	for _, other := range n.absent { // the dependency of a dependency
		if score, whole := other.dependency.Likeness(pkg); score > best && (whole || best == 0) && !how.optional {
			best, found = score, other
		}
	}
	// With no version, its scope too may be set by a parent that is not at hand.
	if best > 0 && (!how.optional || !found.required || found.dependency.Version != "") {
		return found
	}
	if how.optional {
		return claim{by: user, where: importHeader}
	}
	best, found = 0, claim{}
	for _, r := range d.requires {
		// A module is mostly named after its packages or, if it is an automatic one, after its jar.
		score, whole := (&pom.Dependency{Coordinates: classpath.Coordinates{Artifact: r.Module}}).Likeness(pkg)
		if strings.HasPrefix(binary(pkg)+".", r.Module+".") {
			score, whole = score+100*len(r.Module), true
		}
		if whole && score > best && !n.hasModule(r.Module) {
			best, found = score, claim{by: user, where: modules.InfoFile, required: !r.Flags.Has(classfile.AccStaticPhase)}
		}
	}
	if best > 0 {
		return found
	}
	// A dependency that is required has some packages, even if their names are not its own.
	if i := slices.IndexFunc(d.unnamed, func(d pom.Dependency) bool { return d.SharesWord(pkg) }); i >= 0 {
		return claim{user, "pom.xml", true, &d.unnamed[i]}
	}
	if isImported {
		return claim{by: user, where: importHeader, required: true}
	}
	return found
}

// areMet reports whether a jar's pom.xml lists dependencies, and all that it and the other jars require are there.
func (n *needs) areMet(a *graph.Artifact) bool {
	d := n.of[a]
	return len(d.dependencies) > 0 && len(n.absent) == 0 && !slices.ContainsFunc(d.absent, func(d pom.Dependency) bool { return !d.Optional })
}

// hasModule reports whether the deployment has a module, going by its name.
func (n *needs) hasModule(name string) bool {
	return strings.HasPrefix(name, "java.") || strings.HasPrefix(name, "jdk.") || n.modules[name]
}

// wanted returns the version of a jar that another asks for, and where it says so.
func (n *needs) wanted(user, used *graph.Artifact, pkg string) (version, where string) {
	d := n.of[user]
	if i := slices.IndexFunc(d.dependencies, func(d pom.Dependency) bool { return d.Artifact == nameOf(used) }); i >= 0 && d.dependencies[i].Version != "" {
		return d.dependencies[i].Version, "pom.xml"
	}
	if module, err := modules.Declared(used.Source); err == nil {
		if i := slices.IndexFunc(d.requires, func(r classfile.ModuleRequire) bool { return r.Module == module.Name }); i >= 0 && d.requires[i].Version != "" {
			return d.requires[i].Version, modules.InfoFile
		}
	}
	return d.imports[pkg].versions, importHeader
}
