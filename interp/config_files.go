//go:build linux && (amd64 || arm64)

package interp

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/host"
	"github.com/gojvm/gojvm/interp/internal/natives/overlay"
	"github.com/gojvm/gojvm/interp/internal/natives/sourceurl"
)

// inFS reports whether a name of the configuration is one within its FS.
func (c *Config) inFS(name string) bool { return c.FS != nil && !filepath.IsAbs(name) }

func (c *Config) findJDK() (*classpath.JDK, error) {
	if c.JavaHome != "" && c.inFS(c.JavaHome) {
		return classpath.JDKFromFS(c.FS, path.Clean(c.JavaHome))
	}
	return classpath.FindJDK(c.JavaHome)
}

// guestPath is a list of names as Java code has to spell them.
func (c *Config) guestPath(list string) string {
	names := filepath.SplitList(list)
	for i, name := range names {
		if c.inFS(name) {
			names[i] = path.Join(overlay.Root, name)
		}
	}
	return strings.Join(names, string(os.PathListSeparator))
}

// attachFS opens the class path of a VM that has an FS, and tells its library where things are.
func (c *Config) attachFS(m *machine.VM) error {
	machine.Shared[overlay.Files](m).FS = c.FS
	app, properties := m.System.ClassPath(), m.Options.Properties
	seen := map[string]bool{}
	for _, element := range filepath.SplitList(c.ClassPath) {
		if !c.inFS(element) {
			app.AppendList(element)
			continue
		}
		part := classpath.OpenPath(element, classpath.Options{Release: app.Release(), FS: c.FS})
		for _, source := range part.Sources() {
			if !seen[source.Location()] { // as through a Class-Path header
				app.Append(source)
			}
			seen[source.Location()] = true
		}
		if skipped := part.Skipped(); len(skipped) > 0 {
			return skipped[0]
		}
	}
	var names []string
	guestFiles := map[*classpath.Source]string{}
	for _, source := range app.Sources() {
		names = append(names, c.guestPath(source.Location()))
		if source.File() == "" && len(source.Nesting()) == 0 {
			guestFiles[source] = c.guestPath(source.Location())
		}
	}
	sourceurl.SetGuestFiles(m, guestFiles)
	properties["java.class.path"] = strings.Join(names, string(os.PathListSeparator))
	if jdk := m.System.JDK(); jdk.FS != nil {
		properties["java.home"], properties["sun.boot.library.path"] = c.guestPath(jdk.Home), c.guestPath(jdk.Home)+"/lib"
	}
	return nil
}

// install gives the machine its policy, and must precede the boot.
func (p *Permissions) install(m *machine.VM, modules Modules) error {
	policy := host.Policy{LimitFiles: true, DenyNetwork: !p.Network, DenyProcesses: !p.Processes, Write: slices.Clone(p.Write)}
	policy.Read = slices.Concat(p.Read, filepath.SplitList(modules.Path), filepath.SplitList(modules.UpgradePath))
	for _, patch := range m.Options.Loading.Patches {
		policy.Read = append(policy.Read, patch...)
	}
	for _, path := range []*classpath.Path{m.System.BootPath(), m.System.ExtPath(), m.System.ClassPath()} {
		for _, source := range path.Sources() {
			policy.Read = append(policy.Read, source.File())
		}
	}
	// The host may change its working directory later.
	for _, names := range [][]string{policy.Read, policy.Write} {
		for i, name := range names {
			if name != "" && !filepath.IsAbs(name) {
				here, err := filepath.Abs(".")
				if err != nil {
					return err
				}
				names[i] = here + string(filepath.Separator) + name // not Join, which would drop a link before ".."
			}
		}
	}
	*machine.Shared[host.Policy](m) = policy
	return nil
}
