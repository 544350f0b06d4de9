//go:build linux

package files

import "github.com/gojvm/gojvm/interp/internal/machine"

// Register adds the package's natives.
func Register(r *machine.Registry) {
	r.Class("java/io/FileDescriptor", bindFileDescriptor)
	r.Class("java/io/FileCleanable", bindFileCleanable)
	r.Class("java/io/FileInputStream", bindFileInputStream)
	r.Class("java/io/FileOutputStream", bindFileOutputStream)
	r.Class("java/io/RandomAccessFile", bindRandomAccessFile)
	r.Class("java/io/UnixFileSystem", bindUnixFileSystem)
	r.Class("java/io/Console", bindConsole)
	r.Class("jdk/internal/io/JdkConsoleImpl", bindConsole)
}
