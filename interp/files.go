package interp

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/overlay"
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
	for _, element := range filepath.SplitList(c.ClassPath) {
		if !c.inFS(element) {
			app.AppendList(element)
			continue
		}
		part := classpath.OpenPath(element, classpath.Options{Release: app.Release(), FS: c.FS})
		app.Append(part.Sources()...)
		if skipped := part.Skipped(); len(skipped) > 0 {
			return skipped[0]
		}
	}
	var names []string
	for _, source := range app.Sources() {
		names = append(names, c.guestPath(source.Location()))
	}
	properties["java.class.path"] = strings.Join(names, string(os.PathListSeparator))
	if jdk := m.System.JDK(); jdk.FS != nil {
		properties["java.home"], properties["sun.boot.library.path"] = c.guestPath(jdk.Home), c.guestPath(jdk.Home)+"/lib"
	}
	return nil
}
