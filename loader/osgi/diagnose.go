package osgi

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/internal/printable"
	"github.com/gojvm/gojvm/loader/osgi/internal/bundle"
)

// Diagnose suggests why the bundle's loader does not find a file such as "a/B.class".
// Each cause is safe to print, and may take several lines.
func (b *Bundle) Diagnose(file string) (causes []string) {
	if err := b.Err(); err != nil {
		return []string{err.Error()}
	}
	f, pkg := b.framework, packageOf(file)
	if b.IsFragment() || strings.HasPrefix(pkg, "java.") {
		return nil
	}
	add := func(lines ...string) {
		for i, line := range lines {
			lines[i] = printable.String(line)
		}
		causes = append(causes, strings.Join(lines, "\n"))
	}
	route := f.wiring.Route(b.id, pkg)
	failures := f.wiring.ExplainImport(b.id, pkg)
	switch {
	case route.Imported && route.Provider == 0 && strings.HasPrefix(pkg, "org.osgi."):
		add(fmt.Sprintf("package %s is the framework's, and gojvm has none of its classes: put a framework's or the API's jar on the class path", pkg))
	case route.Imported && f.bundles[route.Provider].filtersOut(pkg, strings.TrimSuffix(path.Base(file), ".class")):
		return []string{printable.String(fmt.Sprintf("%s exports package %s with include:= or exclude:=, which hides the class", f.bundles[route.Provider], pkg))}
	case route.Imported:
		add(fmt.Sprintf("package %s is imported from %s, which does not have it", pkg, f.bundles[route.Provider]))
	case !route.Exported && route.Required == nil:
		_, _, dynamic := f.wiring.ImportDynamically(b.id, pkg, false)
		failures = append(failures, dynamic...)
	}
	if failures != nil && !route.Imported {
		add(append([]string{fmt.Sprintf("package %s could not be imported", pkg)}, describe(f.failures(failures), "  ")...)...)
	}
	unmentioned := failures == nil && !route.Imported
	for _, holder := range f.bundles {
		if cause := b.whyHidden(holder, file, unmentioned); cause != "" {
			add(cause)
		}
	}
	return causes
}

// whyHidden says why b does not see holder's copy of a file, if there is one.
// The package is unmentioned if b makes no attempt to import it.
func (b *Bundle) whyHidden(holder *Bundle, file string, unmentioned bool) string {
	pkg := packageOf(file)
	exports := slices.ContainsFunc(holder.declared.Capabilities, func(c *bundle.Capability) bool {
		return c.Namespace == bundle.PackageNamespace && c.Name == pkg
	})
	if holder.id == 0 {
		if exports && unmentioned {
			return fmt.Sprintf("the system bundle exports package %s, but %s does not import it: add it to Import-Package, or to boot delegation", pkg, b)
		}
		return ""
	}
	if holder.source == nil {
		return ""
	}
	_, onPath := holder.classPath().Find(file)
	_, atRoot := holder.source.Find(file)
	switch {
	case !onPath && !atRoot:
		return ""
	case !onPath:
		return fmt.Sprintf(`%s has it at its root, but its Bundle-ClassPath lacks "."`, holder)
	case !holder.Resolved():
		first := holder.resolveError().Failures[:1]
		return fmt.Sprintf("%s has it, but is not resolved: %s", holder, describe(first, "")[0])
	case holder == b || slices.Contains(b.Fragments(), holder):
		return fmt.Sprintf("%s has it, but the import hides the bundle's own copy of package %s", holder, pkg)
	case !exports && holder.declared.Nameless:
		return fmt.Sprintf("%s has it, but is a plain jar with no Bundle-SymbolicName", holder.location)
	case !exports:
		return fmt.Sprintf("%s has it, but does not export package %s", holder, pkg)
	case unmentioned:
		return fmt.Sprintf("%s has it and exports package %s, but %s does not import that: add it to Import-Package", holder, pkg, b)
	}
	return fmt.Sprintf("%s has it, but %s is not wired to it for package %s", holder, b, pkg)
}
