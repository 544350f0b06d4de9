package bundle

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/gojvm/gojvm/loader/osgi/internal/header"
)

const nativeNamespace = "osgi.native"

// platformNames are the names that one system or processor goes by (§3.10.1), starting with Go's.
var platformNames = [...]string{
	"linux,Linux", "darwin,MacOSX,Mac OS X", "freebsd,FreeBSD", "aix,AIX", "solaris,Solaris,SunOS",
	"windows,Win32,Windows10,Windows 10,Windows11,Windows 11",
	"amd64,x86-64,x86_64,em64t", "arm64,AArch64", "386,x86,i386,i486,i586,i686,pentium", "ppc64le,PowerPC-64-LE",
}

// NativeCapability returns the osgi.native clause of a framework on that system and processor (§8.9).
func NativeCapability(system, processor string) string {
	aliases := func(name string) string {
		for _, names := range platformNames {
			if strings.Contains(","+strings.ToLower(names)+",", ","+strings.ToLower(name)+",") {
				return names
			}
		}
		return name
	}
	return fmt.Sprintf(`%[1]s;%[1]s.osname:List<String>=%[2]q;%[1]s.processor:List<String>=%[3]q`, nativeNamespace, aliases(system), aliases(processor))
}

// requireNativeCode turns Bundle-NativeCode into an osgi.native requirement (§3.10). The system's version,
// its language and selection filters are not known before it runs, so any will do.
func (p *parser) requireNativeCode() {
	const name = "Bundle-NativeCode"
	clauses, err := header.ParseRepeating(p.get(name))
	p.fail(name, err)
	escape := strings.NewReplacer(`\`, `\\`, "(", `\(`, ")", `\)`, "*", `\*`)
	var alternatives []string
	for _, c := range clauses {
		tests := map[string]string{}
		for _, a := range c.Attributes {
			tests[a.Name] += fmt.Sprintf("(%s.%s~=%s)", nativeNamespace, a.Name, escape.Replace(a.Value))
		}
		anyOf := func(attribute string) string {
			return "(|" + cmp.Or(tests[attribute], "("+nativeNamespace+"."+attribute+"=*)") + ")"
		}
		alternatives = append(alternatives, "(&"+anyOf("osname")+anyOf("processor")+")") // which the optional clause "*" always meets
	}
	if alternatives == nil {
		return
	}
	r := &Requirement{Header: name, Namespace: nativeNamespace, path: nativeNamespace, filterText: "(|" + strings.Join(alternatives, "") + ")"}
	r.filter, err = header.ParseFilter(r.filterText)
	p.fail(name, err)
	p.Requirements = append(p.Requirements, r)
}
