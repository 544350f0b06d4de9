//go:build linux && (amd64 || arm64)

package interp

import (
	"os"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/interp/internal/natives/instrument"
)

// openAgents reads the agents' manifests, and adds to c what they need before the boot.
func (c *Config) openAgents() ([]instrument.Jar, error) {
	var jars []instrument.Jar
	var readable []string
	for _, argument := range c.Agents {
		jar, err := instrument.OpenJar(argument, instrument.PremainHeader)
		if err != nil {
			return nil, err
		}
		jars, readable = append(jars, jar), append(readable, jar.Path)
		for _, file := range jar.BootPath {
			const separator = string(os.PathListSeparator)
			c.BootClassPath = strings.TrimPrefix(c.BootClassPath+separator+file, separator)
		}
	}
	if len(jars) == 0 {
		return nil, nil
	}
	c.Modules.Add = append(slices.Clip(c.Modules.Add), instrument.Module)
	if c.Permissions != nil {
		c.Permissions = new(*c.Permissions)
		c.Permissions.Read = slices.Concat(c.Permissions.Read, readable)
	}
	return jars, nil
}
