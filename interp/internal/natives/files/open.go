//go:build linux

package files

import (
	"cmp"
	"errors"
	"path/filepath"
	"strconv"

	"golang.org/x/sys/unix"

	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/host"
)

// open opens a file for the guest, and returns its number and its st_mode.
func open(t *machine.Thread, h *host.Host, at location, flags int, permissions uint32) (fd int, mode uint32, err error) {
	access := host.Read
	if flags&(unix.O_ACCMODE|unix.O_CREAT|unix.O_TRUNC) != unix.O_RDONLY {
		access = host.Write
	}
	path := at.usedAs(host.Path{Access: access})
	path.NoFollow = flags&unix.O_NOFOLLOW != 0 || flags&(unix.O_CREAT|unix.O_EXCL) == unix.O_CREAT|unix.O_EXCL
	var stat unix.Stat_t
	// A named pipe would keep a blocking open in the kernel until its other end is opened.
	for awaitsReader := true; awaitsReader; {
		err = h.Permit(t, func() (err error) {
			fd, err = host.Retry(func() (int, error) {
				return unix.Openat(at.folder, at.name, flags|unix.O_CLOEXEC|unix.O_NONBLOCK, permissions)
			})
			return err
		}, path)
		awaitsReader = host.Errno(err) == unix.ENXIO &&
			host.Repeat(func() error { return unix.Fstatat(at.folder, at.name, &stat, 0) }) == nil && isType(stat.Mode, unix.S_IFIFO)
		if awaitsReader {
			if err := h.Pause(t); err != nil {
				return 0, 0, err
			}
		}
	}
	if err != nil {
		return 0, 0, err
	}
	if err = host.Repeat(func() error { return unix.Fstat(fd, &stat) }); err == nil && host.KindOf(stat.Mode) == host.Stream {
		err = unix.SetNonblock(fd, false)
	}
	if err != nil {
		return 0, 0, errors.Join(err, unix.Close(fd))
	}
	return h.Adopt(fd, host.KindOf(stat.Mode)), stat.Mode, nil
}

func isType(mode, fileType uint32) bool { return mode&unix.S_IFMT == fileType }

// A location is a name as the *at system calls take it.
type location struct {
	folder int // the kernel's descriptor of where a relative name starts
	name   string
}

func named(name string) location { return location{unix.AT_FDCWD, name} }

// usedAs is what the policy is asked about.
func (l location) usedAs(use host.Path) host.Path {
	use.Name = l.name
	if l.folder != unix.AT_FDCWD && !filepath.IsAbs(l.name) {
		use.Name = pathOfDescriptor(l.folder) + "/" + l.name
	}
	return use
}

func pathOfDescriptor(fd int) string { return "/proc/self/fd/" + strconv.Itoa(fd) }

// realPath is realpath, with the kernel's errors.
func realPath(name string) (string, error) {
	var stat unix.Stat_t
	if err := host.Repeat(func() error { return unix.Stat(name, &stat) }); err != nil {
		return "", err
	}
	if !filepath.IsAbs(name) {
		folder, err := unix.Getwd()
		if err != nil {
			return "", err
		}
		name = folder + "/" + name // not Join, which would drop a link before ".."
	}
	resolved, err := filepath.EvalSymlinks(name)
	if err != nil {
		return "", cmp.Or(host.Errno(err), unix.ELOOP)
	}
	return resolved, nil
}
