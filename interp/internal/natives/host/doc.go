// Package host is what the natives that touch the operating system share: each
// VM's table of descriptors, waits that can be ended, and the Policy that says
// what a guest may reach. Only Linux has these natives.
//
// Its errors are a unix.Errno, which the caller turns into the exception that
// the JDK expects, or one of the machine's own, which it passes on.
package host
