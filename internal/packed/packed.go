// Package packed is the format of what gojvm pack writes: a JDK's home, the class path, and a manifest.
package packed

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
)

// The names at the top.
const (
	JDK          = "jdk"
	Lib          = "lib"
	ManifestFile = "pack.json"
)

// GuestRoot is the folder in which Java code sees a Config.FS. Nothing can be made there, so it hides nothing of the host's.
const GuestRoot = "/proc/gojvm"

// Format changes only if an older reader would misunderstand the files.
const Format = 1

// A Manifest says how to run what is packed. Users check it in with their assets, so its fields are kept.
type Manifest struct {
	Format    int      `json:"format"`
	ClassPath []string `json:"classPath"`
	// Options are java's, as they were given. What they mean for an embedded VM follows.
	Options []string `json:"options,omitempty"`

	Properties         map[string]string `json:"properties,omitempty"`
	Assertions         []Assertion       `json:"assertions,omitempty"`
	SystemAssertions   bool              `json:"systemAssertions,omitempty"`
	Preview            bool              `json:"preview,omitempty"`
	MaxHeap            int64             `json:"maxHeap,omitempty"`
	StackSize          int64             `json:"stackSize,omitempty"`
	AddModules         []string          `json:"addModules,omitempty"`
	AddOpens           []string          `json:"addOpens,omitempty"`
	AddExports         []string          `json:"addExports,omitempty"`
	AddReads           []string          `json:"addReads,omitempty"`
	EnableNativeAccess []string          `json:"enableNativeAccess,omitempty"`

	// MainClass is empty if the first element of the class path is run as by -jar.
	MainClass string   `json:"mainClass,omitempty"`
	Args      []string `json:"args,omitempty"`
}

// An Assertion is an -ea or -da option.
type Assertion struct {
	Scope   string `json:"scope"`
	Enabled bool   `json:"enabled"`
}

// ReadManifest reads that of the folder dir.
func ReadManifest(fsys fs.FS, dir string) (m Manifest, err error) {
	name := path.Join(dir, ManifestFile)
	data, err := fs.ReadFile(fsys, name)
	if err != nil {
		return m, fmt.Errorf("%w; gojvm pack --assets writes it", err)
	}
	if err := json.Unmarshal(data, &m); err != nil {
		return m, fmt.Errorf("%s: %w", name, err)
	}
	if m.Format != Format {
		return m, fmt.Errorf("%s has format %d, and this gojvm reads %d; pack it again", name, m.Format, Format)
	}
	return m, nil
}
