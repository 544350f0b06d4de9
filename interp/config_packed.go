package interp

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"strings"

	"github.com/gojvm/gojvm/internal/packed"
)

// PackedConfig returns the configuration of a VM that runs on what "gojvm pack --assets" has
// written to the folder dir of fsys, with the options that it was given. Set more before [New].
//
//	//go:embed all:assets
//	var assets embed.FS
//
//	config, err := interp.PackedConfig(assets, "assets")
func PackedConfig(fsys fs.FS, dir string) (Config, error) {
	m, err := packed.ReadManifest(fsys, dir)
	if err != nil {
		return Config{}, err
	}
	for i, name := range m.ClassPath {
		m.ClassPath[i] = path.Join(dir, name)
	}
	c := Config{
		FS: fsys, JavaHome: path.Join(dir, packed.JDK), ClassPath: strings.Join(m.ClassPath, string(os.PathListSeparator)),
		Properties: map[string]string{}, InputArguments: m.Options, Preview: m.Preview, MaxHeap: m.MaxHeap, StackSize: m.StackSize, SystemAssertions: m.SystemAssertions,
		Modules: Modules{Add: m.AddModules, AddOpens: m.AddOpens, AddExports: m.AddExports, AddReads: m.AddReads, EnableNativeAccess: m.EnableNativeAccess},
	}
	maps.Copy(c.Properties, m.Properties)
	for _, a := range m.Assertions {
		c.Assertions = append(c.Assertions, Assertion(a))
	}
	return c, nil
}
