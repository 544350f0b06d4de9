// Package bundle describes a bundle as the capabilities it offers and the requirements
// it has, read from its manifest. Sections cited are those of OSGi Core Release 8.
package bundle

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/loader/osgi/internal/header"
)

// The namespaces that have headers of their own.
const (
	PackageNamespace = "osgi.wiring.package"
	BundleNamespace  = "osgi.wiring.bundle"
	HostNamespace    = "osgi.wiring.host"
)

// A Bundle is what a manifest declares.
type Bundle struct {
	Name      string
	Version   header.Version
	Nameless  bool // it has no Bundle-SymbolicName
	Singleton bool
	ClassPath []string

	Host           *Requirement // nil unless the bundle is a fragment
	Capabilities   []*Capability
	Requirements   []*Requirement
	DynamicImports []*Requirement // whose names are patterns
}

func (b *Bundle) String() string { return b.Name + ":" + b.Version.String() }

// A Capability is an exported package, a bundle's own name, or a clause of Provide-Capability.
type Capability struct {
	Namespace  string
	Name       string         // of the package or bundle; otherwise the attribute named like the namespace, if it is text
	Version    header.Version // of the package or bundle
	Attributes map[string]any
	Mandatory  []string
	Uses       []string

	include, exclude []string // patterns of an export's classes
}

// Shows reports whether an export lets importers see a class, named without its package (§3.7.9).
func (c *Capability) Shows(class string) bool {
	matches := func(pattern string) bool { return header.MatchClass(pattern, class) }
	return (c.include == nil || slices.ContainsFunc(c.include, matches)) && !slices.ContainsFunc(c.exclude, matches)
}

// A Requirement is one name in a clause of a header such as Import-Package.
type Requirement struct {
	Header    string
	Namespace string
	Name      string // of the package or bundle; otherwise the name that the filter demands, if any
	Optional  bool
	Reexport  bool

	path                     string
	attributes               []header.Attribute
	versions, bundleVersions header.Range
	filter                   *header.Filter
	filterText               string
}

// String spells the requirement as a header.
func (r *Requirement) String() string {
	var text strings.Builder
	text.WriteString(r.Header + ": " + r.path)
	for _, a := range r.attributes {
		fmt.Fprintf(&text, ";%s=%q", a.Name, a.Value)
	}
	if r.filterText != "" {
		fmt.Fprintf(&text, ";filter:=%q", r.filterText)
	}
	if r.Optional {
		text.WriteString(";resolution:=optional")
	}
	if r.Reexport {
		text.WriteString(";visibility:=reexport")
	}
	return text.String()
}

// Matches reports whether a capability that has the requirement's namespace and name meets it (§3.7).
// The provider of a fragment's capability is the host.
func (r *Requirement) Matches(c *Capability, provider *Bundle) bool {
	return r.firstMismatch(c, provider) == nil
}

// Mismatch says why Matches is false.
func (r *Requirement) Mismatch(c *Capability, provider *Bundle) string {
	a := r.firstMismatch(c, provider)
	switch {
	case a == nil:
		return ""
	case r.filter != nil:
		return "the filter does not match " + c.describeAttributes()
	case a.Type == mandatoryMark:
		return fmt.Sprintf("its attribute %s is mandatory, and the requirement does not name it", a.Name)
	case a.Name == "bundle-version":
		return fmt.Sprintf("bundle version %s is outside %s", provider.Version, r.bundleVersions)
	case r.Namespace == PackageNamespace && a.Name == "version":
		return fmt.Sprintf("version %s is outside %s", c.Version, r.versions)
	case a.Name == "bundle-symbolic-name":
		return fmt.Sprintf("it is not the bundle %s", a.Value)
	case c.Attributes[a.Name] == nil:
		return fmt.Sprintf("it lacks the attribute %s=%s", a.Name, a.Value)
	}
	return fmt.Sprintf("its attribute %s is %v, not %s", a.Name, c.Attributes[a.Name], a.Value)
}

// mandatoryMark is the type of an attribute that firstMismatch misses in the requirement.
const mandatoryMark = "mandatory"

func (r *Requirement) firstMismatch(c *Capability, provider *Bundle) *header.Attribute {
	if r.filter != nil && !r.filter.Match(c.Attributes) {
		return &header.Attribute{}
	}
	for i := range r.attributes {
		if a := &r.attributes[i]; !r.matchesAttribute(a, c, provider) {
			return a
		}
	}
	for _, name := range c.Mandatory {
		if !slices.ContainsFunc(r.attributes, func(a header.Attribute) bool { return a.Name == name }) {
			return &header.Attribute{Name: name, Type: mandatoryMark}
		}
	}
	return nil
}

func (r *Requirement) matchesAttribute(a *header.Attribute, c *Capability, provider *Bundle) bool {
	switch {
	case a.Name == "bundle-version":
		return provider.Name == SystemName || r.bundleVersions.Contains(provider.Version) // each framework has its own
	case r.Namespace == PackageNamespace && a.Name == "version":
		return r.versions.Contains(c.Version)
	case a.Name == "bundle-symbolic-name":
		return a.Value == provider.Name
	}
	text, ok := c.Attributes[a.Name].(string)
	return ok && text == a.Value
}

func (c *Capability) describeAttributes() string {
	var pairs []string
	for name, value := range c.Attributes {
		if list, ok := value.([]any); ok && len(list) > 4 {
			value = []any{list[0], "…", list[len(list)-1]}
		}
		pairs = append(pairs, fmt.Sprintf("%s=%v", name, value))
	}
	slices.Sort(pairs)
	return strings.Join(pairs, ";")
}
