package host

// A Policy limits what a VM's guest may reach. The zero value allows everything.
// Set it through machine.Shared before the VM boots.
type Policy struct {
	// LimitFiles confines the guest to Read, Write and the JDK's own files.
	LimitFiles bool
	// Read and Write list folders or single files. What may be written may be read.
	Read, Write []string

	// DenyNetwork refuses sockets, name lookups and the list of interfaces.
	DenyNetwork bool
	// DenyProcesses refuses to start, list or signal processes.
	DenyProcesses bool
}
