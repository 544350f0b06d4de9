package interp

import (
	"io"
	"os"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/interp/internal/natives/attach"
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

// ServeAttach reads one request of HotSpot's attach protocol from a tool, such as jstack
// or one that loads an agent, and writes the reply. The caller then closes the connection.
//
// A tool can run any code in the VM. The socket, and who may use it, are the caller's affair.
func (vm *VM) ServeAttach(tool io.ReadWriter) error { return attach.Serve(vm.machine, tool) }
