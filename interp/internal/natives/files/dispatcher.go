//go:build linux

package files

import (
	"os"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/host"
)

// A dispatcher binds natives of sun.nio.fs, which are system calls under their
// own names. A path is the address of a C string.
type dispatcher struct{ host.Binder }

func newDispatcher(b *machine.Bindings) dispatcher { return dispatcher{host.NewBinder(b, throwUnix)} }

func throwUnix(t *machine.Thread, err error) error {
	if errno := host.Errno(err); errno != 0 {
		return t.ThrowWith("sun/nio/fs/UnixException", "(I)V", heap.Int(int(errno)))
	}
	return err
}

// How calls use their paths.
var (
	looks       = host.Path{Access: host.Look}
	looksAtLink = host.Path{Access: host.Look, NoFollow: true}
	reads       = host.Path{Access: host.Read}
	writes      = host.Path{Access: host.Write}
	writesLink  = host.Path{Access: host.Write, NoFollow: true}
	relinks     = host.Path{Access: host.Relink, NoFollow: true}
)

func pathArgument(a machine.Args, i int) location { return named(host.CString(a.Long(i))) }

// at runs f on the location that a folder's number and a path, the first two arguments, give.
func (d dispatcher) at(a machine.Args, f func(location) error) error {
	if a.Int(0) == unix.AT_FDCWD {
		return f(pathArgument(a, 1))
	}
	return d.Host.Do(a.Int(0), func(folder int) error { return f(location{folder, host.CString(a.Long(1))}) })
}

// onPath binds void natives whose first argument is a path.
func (d dispatcher) onPath(names string, use host.Path, call func(path string, a machine.Args) error) {
	d.Func(names, func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		file := pathArgument(a, 0)
		return machine.Void(d.Host.Permit(t, func() error { return call(file.name, a) }, file.usedAs(use)))
	})
}

// onLocation binds the *at calls. The argument at flagsIndex may say not to follow a link.
func (d dispatcher) onLocation(names string, use host.Path, flagsIndex int, call func(location, machine.Args) error) {
	d.Func(names, func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		return machine.Void(d.at(a, func(file location) error {
			path := file.usedAs(use)
			path.NoFollow = path.NoFollow || a.Int(flagsIndex)&unix.AT_SYMLINK_NOFOLLOW != 0
			return d.Host.Permit(t, func() error { return call(file, a) }, path)
		}))
	})
}

// onOpenFile binds void natives that change a file's attributes, which the
// kernel allows even through a descriptor that was opened for reading.
func (d dispatcher) onOpenFile(names string, call func(fd int, a machine.Args) error) {
	d.OnNumber(names, func(t *machine.Thread, file *host.Descriptor, a machine.Args) (heap.Value, error) {
		return machine.Void(d.Host.Permit(t, func() error { return call(file.FD, a) }, named(pathOfDescriptor(file.FD)).usedAs(writes)))
	})
}

func (d dispatcher) bytes(text string, err error) (heap.Value, error) {
	return heap.Ref(d.VM.NewBytes([]byte(text))), err
}

func bindUnixNativeDispatcher(b *machine.Bindings) {
	d := newDispatcher(b)
	d.Func("init", func(*machine.Thread, machine.Args) (heap.Value, error) {
		var capabilities int32 // all that this release asks about, under its own numbers
		for i := range b.Class.Fields {
			if field := &b.Class.Fields[i]; strings.HasPrefix(field.Def.Name(), "SUPPORTS_") {
				capabilities |= b.VM.Static(field).Int()
			}
		}
		return heap.Int(capabilities), nil
	})
	d.Func("strerror", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
		return d.bytes(host.Strerror(unix.Errno(a.Int(0))), nil)
	})
	d.Func("getcwd", func(*machine.Thread, machine.Args) (heap.Value, error) { return d.bytes(unix.Getwd()) })
	d.bindDescriptors()
	d.bindNames()
	d.bindStat()
	d.bindSetters()
	d.bindExtendedAttributes()
	d.bindFolders()
	d.bindLines()
	d.bindUsers()
}

func (d dispatcher) bindDescriptors() {
	d.Func("open0", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		fd, _, err := open(t, d.Host, pathArgument(a, 0), a.Int(1), uint32(a.Int(2)))
		return heap.Int(fd), err
	})
	d.Func("openat0", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		var fd int
		err := d.at(a, func(file location) (err error) {
			fd, _, err = open(t, d.Host, file, a.Int(2), uint32(a.Int(3)))
			return err
		})
		return heap.Int(fd), err
	})
	d.Func("close0", closeNumber(d.Host))
	d.OnNumber("dup", func(_ *machine.Thread, file *host.Descriptor, _ machine.Args) (heap.Value, error) {
		return host.Int(file.Duplicate())
	})
	d.OnNumber("read read0", func(t *machine.Thread, file *host.Descriptor, a machine.Args) (heap.Value, error) {
		return host.Int(file.Read(t, host.Memory(a.Long(1), a.Int(2))))
	})
	d.OnNumber("write write0", func(t *machine.Thread, file *host.Descriptor, a machine.Args) (heap.Value, error) {
		return host.Int(file.Write(t, host.Memory(a.Long(1), a.Int(2))))
	})
}

// bindNames binds the calls that make, remove and follow the entries of folders.
func (d dispatcher) bindNames() {
	d.onPath("mkdir0", writesLink, func(path string, a machine.Args) error { return unix.Mkdir(path, uint32(a.Int(1))) })
	d.onPath("rmdir0", relinks, func(path string, _ machine.Args) error { return unix.Rmdir(path) })
	d.onPath("unlink0", relinks, func(path string, _ machine.Args) error { return unix.Unlink(path) })
	d.onLocation("unlinkat0", relinks, 2, func(file location, a machine.Args) error { return unix.Unlinkat(file.folder, file.name, a.Int(2)) })
	d.onPath("mknod0", writesLink, func(path string, a machine.Args) error {
		mode := uint32(a.Int(1))
		if d.Host.LimitsFiles() && (isType(mode, unix.S_IFBLK) || isType(mode, unix.S_IFCHR)) {
			return unix.EPERM // a device would be a way round the policy
		}
		return unix.Mknod(path, mode, int(a.Long(2)))
	})
	d.Func("symlink0", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		link := pathArgument(a, 1)
		return machine.Void(d.Host.Permit(t, func() error { return unix.Symlink(host.CString(a.Long(0)), link.name) }, link.usedAs(relinks)))
	})
	d.Func("link0", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		file, link := pathArgument(a, 0), pathArgument(a, 1) // the link would make the file writable
		return machine.Void(d.Host.Permit(t, func() error { return unix.Link(file.name, link.name) }, file.usedAs(relinks), link.usedAs(relinks)))
	})
	d.Func("rename0", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		return machine.Void(rename(t, d.Host, pathArgument(a, 0), pathArgument(a, 1)))
	})
	d.Func("renameat0", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		return machine.Void(d.at(a, func(from location) error {
			return d.at(a[2:], func(to location) error { return rename(t, d.Host, from, to) })
		}))
	})
	d.follower("readlink0", looksAtLink, os.Readlink)
	d.follower("realpath0", looks, realPath)
}

// follower binds a native from one path to another.
func (d dispatcher) follower(name string, use host.Path, follow func(string) (string, error)) {
	d.Func(name, func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		var target string
		file := pathArgument(a, 0)
		err := d.Host.Permit(t, func() (err error) {
			target, err = follow(file.name)
			return err
		}, file.usedAs(use))
		return d.bytes(target, err)
	})
}
