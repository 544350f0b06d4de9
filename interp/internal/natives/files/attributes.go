//go:build linux

package files

import (
	"os/user"
	"strconv"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/host"
)

// statx also serves where that call is missing or, as in old containers, forbidden.
func statx(file location, flags int) (x unix.Statx_t, err error) {
	err = host.Repeat(func() error {
		return unix.Statx(file.folder, file.name, flags, unix.STATX_BASIC_STATS|unix.STATX_BTIME, &x)
	})
	if errno := host.Errno(err); errno != unix.ENOSYS && errno != unix.EPERM {
		return x, err
	}
	var s unix.Stat_t
	err = host.Repeat(func() error { return unix.Fstatat(file.folder, file.name, &s, flags) })
	stamp := func(t unix.Timespec) unix.StatxTimestamp {
		return unix.StatxTimestamp{Sec: t.Sec, Nsec: uint32(t.Nsec)}
	}
	return unix.Statx_t{
		Mode: uint16(s.Mode), Ino: s.Ino, Nlink: uint32(s.Nlink), Uid: s.Uid, Gid: s.Gid, Size: uint64(s.Size), //nolint:unconvert // Nlink's type varies
		Dev_major: unix.Major(s.Dev), Dev_minor: unix.Minor(s.Dev), Rdev_major: unix.Major(s.Rdev), Rdev_minor: unix.Minor(s.Rdev),
		Atime: stamp(s.Atim), Mtime: stamp(s.Mtim), Ctime: stamp(s.Ctim),
	}, err
}

// attributeFiller returns a stat that fills in a UnixFileAttributes.
func attributeFiller(vm *machine.VM) func(file location, flags int, attributes *heap.Object) error {
	fields := host.FieldsOf(vm, "sun/nio/fs/UnixFileAttributes", `st_mode st_ino st_dev st_rdev st_nlink st_uid st_gid st_size
		st_atime_sec st_atime_nsec st_mtime_sec st_mtime_nsec st_ctime_sec st_ctime_nsec
		st_birthtime_sec st_birthtime_nsec birthtime_available`)
	return func(file location, flags int, attributes *heap.Object) error {
		x, err := statx(file, flags)
		if err != nil {
			return err
		}
		knowsBirth := x.Mask&unix.STATX_BTIME != 0
		if !knowsBirth {
			x.Btime = x.Mtime
		}
		fields.SetNumbers(attributes, int64(x.Mode), int64(x.Ino),
			int64(unix.Mkdev(x.Dev_major, x.Dev_minor)), int64(unix.Mkdev(x.Rdev_major, x.Rdev_minor)),
			int64(x.Nlink), int64(x.Uid), int64(x.Gid), int64(x.Size),
			x.Atime.Sec, int64(x.Atime.Nsec), x.Mtime.Sec, int64(x.Mtime.Nsec), x.Ctime.Sec, int64(x.Ctime.Nsec),
			x.Btime.Sec, int64(x.Btime.Nsec), heap.Bool(knowsBirth).Bits)
		return nil
	}
}

func (d dispatcher) bindStat() {
	filler := sync.OnceValue(func() func(location, int, *heap.Object) error { return attributeFiller(d.VM) })
	stat := func(path string, a machine.Args) error { return filler()(named(path), 0, a.Ref(1)) }
	access := func(path string, a machine.Args) error { return unix.Access(path, uint32(a.Int(1))) }
	look := func(t *machine.Thread, a machine.Args, call func(string, machine.Args) error) error {
		file := pathArgument(a, 0)
		return d.Host.Permit(t, func() error { return call(file.name, a) }, file.usedAs(looks))
	}
	// These throw on JDK 17, and later return the error's number.
	for method, call := range map[string]func(string, machine.Args) error{"stat0(JLsun/nio/fs/UnixFileAttributes;)": stat, "access0(JI)": access} {
		d.onPath(method+"V", looks, call)
		d.Func(method+"I", func(t *machine.Thread, a machine.Args) (heap.Value, error) { return errnoResult(look(t, a, call)) })
	}
	d.Func("exists0", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		return orZero(heap.Bool(true), look(t, a, func(path string, _ machine.Args) error { return unix.Access(path, unix.F_OK) }))
	})
	d.Func("stat1", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		var stat unix.Stat_t
		err := look(t, a, func(path string, _ machine.Args) error { return unix.Stat(path, &stat) })
		return orZero(heap.Int(int(stat.Mode)), err)
	})
	d.onPath("lstat0", looksAtLink, func(path string, a machine.Args) error {
		return filler()(named(path), unix.AT_SYMLINK_NOFOLLOW, a.Ref(1))
	})
	d.onLocation("fstatat0", looks, 2, func(file location, a machine.Args) error { return filler()(file, a.Int(2), a.Ref(3)) })
	d.OnNumber("fstat fstat0", func(_ *machine.Thread, file *host.Descriptor, a machine.Args) (heap.Value, error) {
		return machine.Void(filler()(location{folder: file.FD}, unix.AT_EMPTY_PATH, a.Ref(1)))
	})
	d.onPath("statvfs0", looks, func(path string, a machine.Args) error {
		var s unix.Statfs_t
		err := unix.Statfs(path, &s)
		host.FieldsOf(d.VM, "sun/nio/fs/UnixFileStoreAttributes", "f_frsize f_blocks f_bfree f_bavail").
			SetNumbers(a.Ref(1), s.Frsize, int64(s.Blocks), int64(s.Bfree), int64(s.Bavail))
		return err
	})
}

// times converts the access and modification times that are the first two arguments.
func times(a machine.Args, unit time.Duration) []unix.Timespec {
	return []unix.Timespec{timespec(a.Long(0), unit), timespec(a.Long(1), unit)}
}

// futimens is utimensat with no path, which x/sys does not offer.
func futimens(fd int, times []unix.Timespec) error {
	if _, _, errno := unix.Syscall6(unix.SYS_UTIMENSAT, uintptr(fd), 0, uintptr(unsafe.Pointer(&times[0])), 0, 0, 0); errno != 0 {
		return errno
	}
	return nil
}

func (d dispatcher) bindSetters() {
	d.onPath("chown0", writes, func(path string, a machine.Args) error { return unix.Chown(path, a.Int(1), a.Int(2)) })
	d.onPath("lchown0", writesLink, func(path string, a machine.Args) error { return unix.Lchown(path, a.Int(1), a.Int(2)) })
	d.onOpenFile("fchown fchown0", func(fd int, a machine.Args) error { return unix.Fchown(fd, a.Int(1), a.Int(2)) })

	d.onPath("chmod0", writes, func(path string, a machine.Args) error { return unix.Chmod(path, uint32(a.Int(1))) })
	d.onOpenFile("fchmod fchmod0", func(fd int, a machine.Args) error { return unix.Fchmod(fd, uint32(a.Int(1))) })
	d.Constant("fchmodatNoFollowSupported0", heap.Bool(false)) // only from Linux 6.6; the JDK then opens the file
	d.onLocation("fchmodat0", writes, 3, func(file location, a machine.Args) error {
		return unix.Fchmodat(file.folder, file.name, uint32(a.Int(2)), a.Int(3))
	})

	d.onPath("utimes0", writes, func(path string, a machine.Args) error { return unix.UtimesNano(path, times(a[1:], time.Microsecond)) })
	d.onPath("lutimes0", writesLink, func(path string, a machine.Args) error {
		return unix.UtimesNanoAt(unix.AT_FDCWD, path, times(a[1:], time.Microsecond), unix.AT_SYMLINK_NOFOLLOW)
	})
	d.onOpenFile("futimes futimes0", func(fd int, a machine.Args) error { return futimens(fd, times(a[1:], time.Microsecond)) })
	d.onOpenFile("futimens futimens0", func(fd int, a machine.Args) error { return futimens(fd, times(a[1:], time.Nanosecond)) })
	d.onLocation("utimensat0", writes, 4, func(file location, a machine.Args) error {
		return unix.UtimesNanoAt(file.folder, file.name, times(a[2:], time.Nanosecond), a.Int(4))
	})
}

func (d dispatcher) bindExtendedAttributes() {
	d.OnNumber("fgetxattr0", func(_ *machine.Thread, file *host.Descriptor, a machine.Args) (heap.Value, error) {
		return host.Int(host.Retry(func() (int, error) {
			return unix.Fgetxattr(file.FD, host.CString(a.Long(1)), host.Memory(a.Long(2), a.Int(3)))
		}))
	})
	d.OnNumber("flistxattr", func(_ *machine.Thread, file *host.Descriptor, a machine.Args) (heap.Value, error) {
		return host.Int(host.Retry(func() (int, error) { return unix.Flistxattr(file.FD, host.Memory(a.Long(1), a.Int(2))) }))
	})
	d.onOpenFile("fsetxattr0", func(fd int, a machine.Args) error {
		return unix.Fsetxattr(fd, host.CString(a.Long(1)), host.Memory(a.Long(2), a.Int(3)), 0)
	})
	d.onOpenFile("fremovexattr0", func(fd int, a machine.Args) error { return unix.Fremovexattr(fd, host.CString(a.Long(1))) })
}

func (d dispatcher) bindUsers() {
	id := func(a machine.Args) string { return strconv.FormatUint(uint64(uint32(a.Int(0))), 10) }
	d.Func("getpwuid", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
		found, err := user.LookupId(id(a))
		if err != nil {
			return machine.Void(unix.ENOENT)
		}
		return d.bytes(found.Username, nil)
	})
	d.Func("getgrgid", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
		found, err := user.LookupGroupId(id(a))
		if err != nil {
			return machine.Void(unix.ENOENT)
		}
		return d.bytes(found.Name, nil)
	})
	d.Func("getpwnam0", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
		found, err := user.Lookup(host.CString(a.Long(0)))
		if err != nil {
			return heap.Int(-1), nil // that is how the JDK is told
		}
		return host.Int(strconv.Atoi(found.Uid))
	})
	d.Func("getgrnam0", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
		found, err := user.LookupGroup(host.CString(a.Long(0)))
		if err != nil {
			return heap.Int(-1), nil // that is how the JDK is told
		}
		return host.Int(strconv.Atoi(found.Gid))
	})
}
