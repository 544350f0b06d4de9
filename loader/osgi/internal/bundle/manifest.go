package bundle

import (
	"errors"
	"fmt"
	"strings"

	"github.com/gojvm/gojvm/loader/osgi/internal/header"
)

// Parse reads a bundle from the main section of its manifest; get returns a header's value, or "".
// An error is one for which a framework refuses to install the bundle (§3.12), and names the header.
// The bundle is returned even then, with as much of its identity as could be read.
// A manifest older than Bundle-ManifestVersion 2 needs no symbolic name, and then takes defaultName.
func Parse(get func(name string) string, defaultName string) (*Bundle, error) {
	p := parser{Bundle: &Bundle{Name: defaultName}, get: get, required: map[[2]string]bool{}}
	p.each("Bundle-SymbolicName", p.symbolicName)
	var err error
	p.Version, err = header.ParseVersion(get("Bundle-Version"))
	p.fail("Bundle-Version", err)
	release := strings.TrimSpace(get("Bundle-ManifestVersion"))
	legacy := release == "" || release == "1"
	if !legacy && release != "2" {
		p.fail("Bundle-ManifestVersion", fmt.Errorf("unknown version %q", release))
	} else if !legacy && p.identity == nil {
		p.fail("Bundle-SymbolicName", errors.New("the header is missing"))
	}
	p.each("Fragment-Host", p.fragmentHost)
	p.each("Export-Package", p.export)
	p.each("Provide-Capability", p.provide)
	p.each("Import-Package", p.require(PackageNamespace))
	p.each("Require-Bundle", p.require(BundleNamespace))
	p.each("Require-Capability", p.requireCapability)
	p.each("DynamicImport-Package", p.dynamicImport)
	p.each("Bundle-ClassPath", p.classPath)
	p.requireEnvironment()
	p.requireNativeCode()
	if p.ClassPath == nil {
		p.ClassPath = []string{"."}
	}
	if legacy {
		p.importOwnExports()
	}
	if p.Nameless = p.identity == nil; !p.Nameless {
		p.provideIdentity()
	}
	return p.Bundle, p.err
}

type parser struct {
	*Bundle
	get      func(string) string
	header   string // the one being read
	identity *header.Clause
	required map[[2]string]bool // by namespace and name
	err      error              // the first
}

func (p *parser) fail(name string, err error) {
	if p.err == nil && err != nil {
		p.err = fmt.Errorf("%s: %w", name, err)
	}
}

// each visits every path of every clause of a header.
func (p *parser) each(name string, visit func(path string, c *header.Clause) error) {
	p.header = name
	clauses, err := header.Parse(p.get(name))
	p.fail(name, err)
	for i := range clauses {
		for _, path := range clauses[i].Paths {
			if p.err == nil {
				p.fail(name, visit(path, &clauses[i]))
			}
		}
	}
}

func (p *parser) symbolicName(name string, c *header.Clause) error {
	if p.identity != nil {
		return errors.New("a bundle has only one name")
	}
	p.Name, p.identity = name, c
	p.Singleton = strings.EqualFold(c.Directives["singleton"], "true")
	return nil
}

// provideIdentity adds the capabilities by which others name this bundle (§8.5, §8.7, §8.8).
func (p *parser) provideIdentity() {
	kind := "osgi.fragment"
	if p.Host == nil {
		kind = "osgi.bundle"
		p.Capabilities = append(p.Capabilities, p.named(BundleNamespace, p.Name, p.identity))
		if p.identity.Directives["fragment-attachment"] != "never" {
			p.Capabilities = append(p.Capabilities, p.named(HostNamespace, p.Name, p.identity))
		}
	}
	p.Capabilities = append(p.Capabilities, &Capability{Namespace: "osgi.identity", Name: p.Name, Version: p.Version,
		Attributes: map[string]any{"osgi.identity": p.Name, "version": p.Version, "type": kind}})
}

func (p *parser) named(namespace, name string, c *header.Clause) *Capability {
	capability := &Capability{Namespace: namespace, Name: name, Version: p.Version, Attributes: map[string]any{},
		Mandatory: header.List(c.Directives["mandatory"]), Uses: header.List(c.Directives["uses"])}
	for _, a := range c.Attributes {
		capability.Attributes[a.Name] = strings.TrimSpace(a.Value)
	}
	return capability
}

func (p *parser) export(name string, c *header.Clause) (err error) {
	if strings.HasPrefix(name, "java.") && p.Name != SystemName {
		return fmt.Errorf("only the system bundle may export %s", name)
	}
	export := p.named(PackageNamespace, name, c)
	if export.Attributes["bundle-symbolic-name"] != nil || export.Attributes["bundle-version"] != nil {
		return fmt.Errorf("%s: an export may not set bundle-symbolic-name or bundle-version", name)
	}
	text, ok := export.Attributes["version"].(string)
	if older, has := export.Attributes["specification-version"].(string); !ok {
		text = older
	} else if has && older != text {
		return fmt.Errorf("%s: version and specification-version differ", name)
	}
	export.include, export.exclude = header.List(c.Directives["include"]), header.List(c.Directives["exclude"])
	if export.Version, err = header.ParseVersion(text); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	p.Capabilities = append(p.Capabilities, export)
	return nil
}

// effective reports whether a generic clause concerns the resolver (§3.3.5).
func effective(namespace string, c *header.Clause) (bool, error) {
	if strings.HasPrefix(namespace, "osgi.wiring.") {
		return false, fmt.Errorf("the namespace %s is reserved for the other headers", namespace)
	}
	when := c.Directives["effective"]
	return when == "" || when == "resolve", nil
}

func (p *parser) provide(namespace string, c *header.Clause) error {
	if ok, err := effective(namespace, c); !ok {
		return err
	}
	capability := &Capability{Namespace: namespace, Attributes: map[string]any{}, Uses: header.List(c.Directives["uses"])}
	for _, a := range c.Attributes {
		value, err := a.Typed()
		if err != nil {
			return fmt.Errorf("%s: %w", namespace, err)
		}
		capability.Attributes[a.Name] = value
	}
	capability.Name, _ = capability.Attributes[namespace].(string)
	p.Capabilities = append(p.Capabilities, capability)
	return nil
}

func (p *parser) requireCapability(namespace string, c *header.Clause) (err error) {
	if ok, err := effective(namespace, c); !ok {
		return err
	}
	r := &Requirement{Header: p.header, Namespace: namespace, path: namespace,
		Optional: c.Directives["resolution"] == "optional", filterText: c.Directives["filter"]}
	if r.filterText != "" {
		if r.filter, err = header.ParseFilter(r.filterText); err != nil {
			return err
		}
		r.Name, _ = r.filter.Demands(namespace)
	}
	p.Requirements = append(p.Requirements, r)
	return nil
}

// requirement reads a clause that names a package or a bundle.
func (p *parser) requirement(namespace, name string, c *header.Clause) (r *Requirement, err error) {
	r = &Requirement{Header: p.header, Namespace: namespace, Name: name, path: name,
		Optional: c.Directives["resolution"] == "optional",
		Reexport: namespace == BundleNamespace && c.Directives["visibility"] == "reexport"}
	for _, a := range c.Attributes {
		a.Type, a.Value = "", strings.TrimSpace(a.Value)
		switch {
		case a.Name == "bundle-version":
			r.bundleVersions, err = header.ParseRange(a.Value)
		case namespace == PackageNamespace && (a.Name == "version" || a.Name == "specification-version"):
			a.Name = "version"
			r.versions, err = header.ParseRange(a.Value)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		r.attributes = append(r.attributes, a)
	}
	return r, nil
}

func (p *parser) require(namespace string) func(string, *header.Clause) error {
	return func(name string, c *header.Clause) error {
		key := [2]string{namespace, name}
		if p.required[key] && namespace == PackageNamespace {
			return fmt.Errorf("%s is imported twice", name)
		}
		p.required[key] = true
		r, err := p.requirement(namespace, name, c)
		if err == nil {
			p.Requirements = append(p.Requirements, r)
		}
		return err
	}
}

func (p *parser) fragmentHost(name string, c *header.Clause) (err error) {
	if p.Host != nil {
		return errors.New("a fragment names only one host")
	}
	p.Host, err = p.requirement(HostNamespace, name, c)
	return err
}

func (p *parser) dynamicImport(pattern string, c *header.Clause) error {
	r, err := p.requirement(PackageNamespace, pattern, c)
	if err == nil {
		p.DynamicImports = append(p.DynamicImports, r)
	}
	return err
}

func (p *parser) classPath(entry string, _ *header.Clause) error {
	p.ClassPath = append(p.ClassPath, entry)
	return nil
}

// importOwnExports gives a Release 3 bundle the import that each of its exports implies (§3.6.7).
func (p *parser) importOwnExports() {
	p.header = "Import-Package"
	for _, c := range p.Capabilities {
		if c.Namespace == PackageNamespace && !p.required[[2]string{c.Namespace, c.Name}] {
			atLeast := header.Clause{Attributes: []header.Attribute{{Name: "version", Value: c.Version.String()}}}
			p.fail(p.header, p.require(PackageNamespace)(c.Name, &atLeast))
		}
	}
}
