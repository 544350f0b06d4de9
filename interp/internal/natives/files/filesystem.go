//go:build linux

package files

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/host"
)

// fileSystem serves java.io.File, whose methods answer false or 0 when they fail.
type fileSystem struct {
	*machine.Bindings
	host *host.Host
	path *heap.Field // File.path
}

type fileMethod func(path string, a machine.Args) (heap.Value, error)

// method binds a native whose first argument is a File, which it uses as use says.
func (s fileSystem) method(names string, use host.Path, f fileMethod) {
	s.Native(names, func(t *machine.Thread, a machine.Args) (result heap.Value, err error) {
		if a.Ref(1) == nil {
			return machine.Void(t.ThrowNull())
		}
		path := use
		path.Name = s.pathOf(a.Ref(1))
		err = s.host.Permit(t, func() (err error) {
			result, err = f(path.Name, a)
			return err
		}, path)
		return orZero(result, err)
	})
}

func orZero(result heap.Value, err error) (heap.Value, error) {
	if host.Errno(err) != 0 {
		return heap.Value{}, nil
	}
	return result, err
}

func (s fileSystem) pathOf(file *heap.Object) string { return s.VM.GoString(s.path.Ref(file)) }

func (s fileSystem) attribute(names string, of func(*unix.Stat_t) heap.Value) {
	s.method(names, looks, func(path string, _ machine.Args) (heap.Value, error) {
		var stat unix.Stat_t
		err := unix.Stat(path, &stat)
		return of(&stat), err
	})
}

func (s fileSystem) action(names string, use host.Path, f func(path string, a machine.Args) error) {
	s.method(names, use, func(path string, a machine.Args) (heap.Value, error) { return heap.Bool(true), f(path, a) })
}

func bindUnixFileSystem(b *machine.Bindings) {
	s := fileSystem{b, host.Of(b.VM), b.VM.JDKClass("java/io/File").Field("path")}
	b.Nothing("initIDs")
	b.Native("canonicalize0", s.canonicalize)
	b.Native("createFileExclusively createFileExclusively0", s.createExclusively)
	b.Native("rename0", s.rename)
	b.Native("getNameMax0", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
		var stat unix.Statfs_t
		if host.Repeat(func() error { return unix.Statfs(b.VM.GoString(a.Ref(1)), &stat) }) != nil {
			return heap.Long(unix.NAME_MAX), nil
		}
		return heap.Long(stat.Namelen), nil
	})
	s.attribute("getBooleanAttributes0", booleanAttributes)
	s.attribute("getLength getLength0", func(stat *unix.Stat_t) heap.Value { return heap.Long(stat.Size) })
	s.attribute("getLastModifiedTime getLastModifiedTime0", func(stat *unix.Stat_t) heap.Value {
		return heap.Long(time.Unix(stat.Mtim.Unix()).UnixMilli())
	})
	s.method("getSpace getSpace0", looks, space)
	s.method("list list0", reads, s.list)
	// FileSystem's ACCESS_ constants have the values of R_OK, W_OK and X_OK.
	s.action("checkAccess checkAccess0", looks, func(path string, a machine.Args) error { return unix.Access(path, uint32(a.Int(2))) })
	s.action("delete0", relinks, func(path string, _ machine.Args) error { return os.Remove(path) })
	s.action("createDirectory createDirectory0", writesLink, func(path string, _ machine.Args) error { return unix.Mkdir(path, 0o777) })
	s.action("setReadOnly setReadOnly0", writes, func(path string, _ machine.Args) error { return changeMode(path, 0o222, false) })
	s.action("setPermission setPermission0", writes, func(path string, a machine.Args) error {
		whom := uint32(0o111)
		if ownerOnly := a.Bool(4); ownerOnly {
			whom = 0o100
		}
		return changeMode(path, uint32(a.Int(2))*whom, a.Bool(3))
	})
	s.action("setLastModifiedTime setLastModifiedTime0", writes, func(path string, a machine.Args) error {
		return unix.UtimesNano(path, []unix.Timespec{{Nsec: unix.UTIME_OMIT}, timespec(a.Long(2), time.Millisecond)})
	})
}

// timespec converts a count of units since 1970.
func timespec(count int64, unit time.Duration) unix.Timespec {
	perSecond := int64(time.Second / unit)
	at := time.Unix(count/perSecond, count%perSecond*int64(unit))
	return unix.Timespec{Sec: at.Unix(), Nsec: int64(at.Nanosecond())}
}

func booleanAttributes(stat *unix.Stat_t) heap.Value {
	const exists, regular, directory = 1, 2, 4
	switch stat.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		return heap.Int(exists | regular)
	case unix.S_IFDIR:
		return heap.Int(exists | directory)
	}
	return heap.Int(exists)
}

func changeMode(path string, bits uint32, enable bool) error {
	var stat unix.Stat_t
	if err := unix.Stat(path, &stat); err != nil {
		return err
	}
	if enable {
		return unix.Chmod(path, stat.Mode|bits)
	}
	return unix.Chmod(path, stat.Mode&^bits)
}

func space(path string, a machine.Args) (heap.Value, error) {
	var stat unix.Statfs_t
	err := unix.Statfs(path, &stat)
	blocks := stat.Blocks
	const free, usable = 1, 2 // FileSystem's SPACE_ constants
	switch a.Int(2) {
	case free:
		blocks = stat.Bfree
	case usable:
		blocks = stat.Bavail
	}
	return heap.Long(blocks * uint64(stat.Frsize)), err
}

func (s fileSystem) list(path string, _ machine.Args) (heap.Value, error) {
	folder, err := os.OpenFile(path, os.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return machine.Void(err)
	}
	names, err := folder.Readdirnames(0)
	for i, name := range names {
		names[i] = host.Text(name)
	}
	return heap.Ref(s.VM.NewStrings(names)), errors.Join(err, folder.Close())
}

func (s fileSystem) rename(t *machine.Thread, a machine.Args) (heap.Value, error) {
	if a.Ref(1) == nil || a.Ref(2) == nil {
		return machine.Void(t.ThrowNull())
	}
	return orZero(heap.Bool(true), rename(t, s.host, named(s.pathOf(a.Ref(1))), named(s.pathOf(a.Ref(2)))))
}

func rename(t *machine.Thread, h *host.Host, from, to location) error {
	return h.Permit(t, func() error { return unix.Renameat(from.folder, from.name, to.folder, to.name) }, from.usedAs(relinks), to.usedAs(relinks))
}

func (s fileSystem) createExclusively(t *machine.Thread, a machine.Args) (heap.Value, error) {
	fd, _, err := open(t, s.host, named(s.VM.GoString(a.Ref(1))), unix.O_RDWR|unix.O_CREAT|unix.O_EXCL, 0o666)
	if host.Errno(err) == unix.EEXIST {
		return heap.Bool(false), nil
	}
	if err == nil {
		err = s.host.Close(fd)
	}
	return heap.Bool(true), host.ThrowIO(t, err)
}

// canonicalize resolves the part of a path that exists, and tidies the rest.
func (s fileSystem) canonicalize(t *machine.Thread, a machine.Args) (heap.Value, error) {
	path := s.VM.GoString(a.Ref(1))
	for end := len(path); end > 0; end = strings.LastIndexByte(path[:end], '/') {
		resolved, err := realPath(path[:end])
		if err == nil {
			// Where a forbidden link leads is not the guest's to know.
			if s.host.Allows(host.Path{Name: path, Access: host.Look}) {
				path = resolved + "/" + path[end:]
			}
			break
		}
		missing := slices.Contains([]unix.Errno{unix.ENOENT, unix.ENOTDIR, unix.EACCES}, host.Errno(err))
		if !missing && (end < len(path) || len(path) >= unix.PathMax) {
			return machine.Void(host.ThrowIO(t, err))
		}
	}
	return heap.Ref(host.NewString(s.VM, filepath.Clean(path))), nil
}
