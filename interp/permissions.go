package interp

import (
	"path/filepath"
	"slices"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/host"
)

// Permissions say what a VM's Java code may reach; the rest is refused with a
// SecurityException. The zero value lets it read only the JDK, the class and module
// paths and [Config].FS.
//
// They keep well-meaning code in its place. They are no defence against hostile
// code, which has sun.misc.Unsafe and with it all of the process's memory.
type Permissions struct {
	// Read lists folders, with all beneath them, and single files.
	Read []string
	// Write is like Read, and also allows making, changing and deleting what is beneath a folder.
	Write []string
	// Network allows sockets and name lookups.
	Network bool
	// Processes allows starting, listing and signalling processes, which no permission confines.
	Processes bool
	// NativeLibraries allows JNI libraries and the foreign linker, in a VM that has [Config].JNI.
	// No permission confines C code.
	NativeLibraries bool
}

// WebAppPermissions returns what Tomcat's policy grants a web application: to read
// its own war or folder, and to read, write and delete in its work folder.
func WebAppPermissions(root, work string) *Permissions {
	return &Permissions{Read: []string{root}, Write: []string{work}}
}

// impose must precede the boot.
func (p *Permissions) impose(m *machine.VM, modules Modules) error {
	policy := host.Policy{LimitFiles: true, DenyNetwork: !p.Network, DenyProcesses: !p.Processes, Write: slices.Clone(p.Write)}
	policy.Read = slices.Concat(p.Read, filepath.SplitList(modules.Path), filepath.SplitList(modules.UpgradePath))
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
