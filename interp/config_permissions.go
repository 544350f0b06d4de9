package interp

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
