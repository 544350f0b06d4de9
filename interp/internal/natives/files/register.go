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
	r.Class("java/util/prefs/FileSystemPreferences", bindPreferences)

	r.Class("sun/nio/ch/FileDispatcherImpl", bindFileDispatcher)
	r.Class("sun/nio/ch/UnixFileDispatcherImpl", bindFileDispatcher)
	r.Class("sun/nio/ch/FileChannelImpl", bindFileChannel)
	r.Class("sun/nio/ch/FileKey", bindFileKey)
	r.Class("java/nio/MappedMemoryUtils", bindMappedMemoryUtils)

	r.Class("sun/nio/fs/UnixNativeDispatcher", bindUnixNativeDispatcher)
	r.Class("sun/nio/fs/LinuxNativeDispatcher", bindLinuxNativeDispatcher)
	r.Class("sun/nio/fs/UnixCopyFile", bindCopy)
	r.Class("sun/nio/fs/UnixFileSystem", bindCopy)
	r.Class("sun/nio/fs/LinuxWatchService", bindLinuxWatchService)
}
