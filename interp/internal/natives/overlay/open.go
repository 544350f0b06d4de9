//go:build linux

package overlay

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"

	"github.com/gojvm/gojvm/interp/internal/natives/host"
)

// errnoOf is what the kernel would say in place of an fs.FS's error.
func errnoOf(err error) unix.Errno {
	switch {
	case err == nil:
		return 0
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrInvalid):
		return unix.ENOENT
	case errors.Is(err, fs.ErrPermission):
		return unix.EACCES
	}
	return cmp.Or(host.Errno(err), unix.EIO)
}

// open gives the guest its own copy of a file in memory, on which reading, seeking
// and mapping work as on any other. A folder, if allowed, gets an empty one.
func (f *Files) open(h *host.Host, name string, mayBeFolder bool) (fd int, err error) {
	source, err := f.FS.Open(name)
	if err != nil {
		return 0, err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return 0, err
	}
	if info.IsDir() && !mayBeFolder {
		return 0, unix.EISDIR
	}
	if fd, err = unix.MemfdCreate("gojvm", unix.MFD_CLOEXEC|unix.MFD_ALLOW_SEALING); err != nil {
		return 0, err
	}
	content := os.NewFile(uintptr(fd), name)
	defer content.Close()
	if info.IsDir() {
		var stat unix.Stat_t
		err = unix.Fstat(fd, &stat)
		f.folders.Store([2]uint64{stat.Dev, stat.Ino}, name)
	} else if _, err = io.Copy(content, source); err == nil {
		_, err = content.Seek(0, io.SeekStart)
	}
	if err == nil {
		_, err = unix.FcntlInt(uintptr(fd), unix.F_ADD_SEALS, unix.F_SEAL_GROW|unix.F_SEAL_SHRINK)
	}
	if err == nil {
		fd, err = unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, unix.Stderr+1)
	}
	if err != nil {
		return 0, err
	}
	return h.Adopt(fd, host.Storage), nil
}

// list returns the names in a folder.
func (f *Files) list(name string) ([]string, error) {
	entries, err := fs.ReadDir(f.FS, name)
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = e.Name()
	}
	return names, err
}

// access is the system call of that name.
func (f *Files) access(name string, mode int) error {
	info, err := fs.Stat(f.FS, name)
	switch {
	case err != nil:
		return err
	case mode&unix.W_OK != 0:
		return unix.EROFS
	case mode&unix.X_OK != 0 && !info.IsDir():
		return unix.EACCES
	}
	return nil
}

// modified is 1 for a file that has no time, such as an embedded one: to Java, 0 means no file.
func modified(info fs.FileInfo) (seconds int64) { return max(info.ModTime().Unix(), 1) }
