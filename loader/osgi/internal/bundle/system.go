package bundle

import (
	"fmt"
	"strings"

	"github.com/gojvm/gojvm/loader/osgi/internal/header"
)

// SystemName is the symbolic name of the bundle that stands for the framework and the JDK.
const SystemName = "system.bundle"

// FrameworkAPI is the Export-Package header of the API that a Release 8 framework provides.
const FrameworkAPI = `org.osgi.dto;version=1.1.1, org.osgi.framework;version=1.10,
	org.osgi.framework.connect;version=1.0, org.osgi.framework.dto;version=1.8,
	org.osgi.framework.hooks.bundle;version=1.1, org.osgi.framework.hooks.resolver;version=1.0,
	org.osgi.framework.hooks.service;version=1.1, org.osgi.framework.hooks.weaving;version=1.1,
	org.osgi.framework.launch;version=1.2, org.osgi.framework.namespace;version=1.2,
	org.osgi.framework.startlevel;version=1.0, org.osgi.framework.startlevel.dto;version=1.0,
	org.osgi.framework.wiring;version=1.2, org.osgi.framework.wiring.dto;version=1.3,
	org.osgi.resource;version=1.0.1, org.osgi.resource.dto;version=1.0.1,
	org.osgi.service.condition;version=1.0, org.osgi.service.packageadmin;version=1.2.1,
	org.osgi.service.resolver;version=1.1.1, org.osgi.service.startlevel;version=1.1.1,
	org.osgi.service.url;version=1.0.1, org.osgi.util.tracker;version=1.5.3`

// FrameworkServices is the Provide-Capability header of the services that a framework registers.
const FrameworkServices = `osgi.service;objectClass:List<String>="org.osgi.service.resolver.Resolver",
	osgi.service;objectClass:List<String>="org.osgi.service.packageadmin.PackageAdmin",
	osgi.service;objectClass:List<String>="org.osgi.service.startlevel.StartLevel",
	osgi.service;objectClass:List<String>="org.osgi.service.condition.Condition";osgi.condition.id=true`

// System describes the system bundle on a Java release. The other arguments
// have the syntax of Export-Package and Provide-Capability. To those capabilities it adds osgi.ee.
func System(release int, exports, capabilities string) (*Bundle, error) {
	headers := map[string]string{
		"Bundle-ManifestVersion": "2",
		"Bundle-SymbolicName":    SystemName,
		"Export-Package":         exports,
		"Provide-Capability":     environments(release) + "," + capabilities,
	}
	return Parse(func(name string) string { return headers[name] }, SystemName)
}

// environments lists the osgi.ee capabilities of a Java release (§8.2).
func environments(release int) string {
	clause := func(name string, first, last int) string {
		var versions []string
		for n := first; n <= last; n++ {
			if n <= 8 {
				versions = append(versions, fmt.Sprint("1.", n))
			} else {
				versions = append(versions, fmt.Sprint(n))
			}
		}
		return fmt.Sprintf(`osgi.ee;osgi.ee=%q;version:List<Version>=%q`, name, strings.Join(versions, ","))
	}
	return strings.Join([]string{
		clause("JavaSE", 0, release), clause("OSGi/Minimum", 0, 2), clause("JRE", 0, 1),
		clause("JavaSE/compact1", 8, release), clause("JavaSE/compact2", 8, release), clause("JavaSE/compact3", 8, release),
	}, ",")
}

// requireEnvironment turns Bundle-RequiredExecutionEnvironment into an osgi.ee requirement (§3.4.1).
func (p *parser) requireEnvironment() {
	const name = "Bundle-RequiredExecutionEnvironment"
	var names, filters []string
	p.each(name, func(environment string, _ *header.Clause) error {
		names, filters = append(names, environment), append(filters, environmentFilter(environment))
		return nil
	})
	if names == nil {
		return
	}
	filter, err := header.ParseFilter("(|" + strings.Join(filters, "") + ")")
	p.fail(name, err)
	p.Requirements = append(p.Requirements,
		&Requirement{Header: name, Namespace: "osgi.ee", path: strings.Join(names, ","), filter: filter})
}

// environmentFilter translates a name such as J2SE-1.5 or CDC-1.0/Foundation-1.0.
func environmentFilter(environment string) string {
	var version string
	parts := strings.Split(strings.Replace(environment, "J2SE", "JavaSE", 1), "/")
	for i, part := range parts {
		if name, suffix, ok := strings.Cut(part, "-"); ok {
			if _, err := header.ParseVersion(suffix); err == nil {
				parts[i], version = name, "(version="+suffix+")"
			}
		}
	}
	return "(&(osgi.ee=" + strings.Join(parts, "/") + ")" + version + ")"
}
