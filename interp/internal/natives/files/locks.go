//go:build linux

package files

import (
	"errors"
	"math"

	"golang.org/x/sys/unix"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/host"
)

// lockRange takes a lock that belongs to the open file and not to the process,
// so that it holds against the other VMs of this one too.
func lockRange(fd int, kind int16, start, length int64) error {
	if length == math.MaxInt64 {
		length = 0 // however long the file grows
	}
	return host.Repeat(func() error {
		return unix.FcntlFlock(uintptr(fd), unix.F_OFD_SETLK, &unix.Flock_t{Type: kind, Start: start, Len: length})
	})
}

func lockKind(shared bool) int16 {
	if shared {
		return unix.F_RDLCK
	}
	return unix.F_WRLCK
}

func bindLocks(b host.Binder) {
	const noLock, locked, interrupted = -1, 0, 2 // of FileDispatcher
	b.OnObject("lock0", 0, func(t *machine.Thread, d *host.Descriptor, a machine.Args) (heap.Value, error) {
		for {
			err := lockRange(d.FD, lockKind(a.Bool(4)), a.Long(2), a.Long(3))
			if errno := host.Errno(err); errno != unix.EAGAIN && errno != unix.EACCES {
				return heap.Int(locked), err
			}
			if waits := a.Bool(1); !waits {
				return heap.Int(noLock), nil
			}
			if err := b.Host.Pause(t); host.Errno(err) == unix.EINTR {
				return heap.Int(interrupted), nil
			} else if err != nil {
				return machine.Void(err)
			}
		}
	})
	b.OnObject("release0", 0, func(_ *machine.Thread, d *host.Descriptor, a machine.Args) (heap.Value, error) {
		return machine.Void(lockRange(d.FD, unix.F_UNLCK, a.Long(1), a.Long(2)))
	})
}

// bindPreferences serves the lock files of java.util.prefs. Its natives return error numbers.
func bindPreferences(b *machine.Bindings) {
	h := host.Of(b.VM)
	b.Native("chmod", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		path := b.VM.GoString(a.Ref(0))
		return errnoResult(h.Permit(t, func() error { return unix.Chmod(path, uint32(a.Int(1))) }, host.Path{Name: path, Access: host.Write}))
	})
	b.Native("lockFile0", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		fd, err := lockFile(t, h, b.VM.GoString(a.Ref(0)), uint32(a.Int(1)), a.Bool(2))
		errno, err := errnoResult(err)
		return heap.Ref(host.NewInts(b.VM, int32(fd), errno.Int())), err
	})
	b.Native("unlockFile0", func(_ *machine.Thread, a machine.Args) (heap.Value, error) { return errnoResult(h.Close(a.Int(0))) })
}

// lockFile returns the descriptor that holds the lock, or 0.
func lockFile(t *machine.Thread, h *host.Host, path string, permissions uint32, shared bool) (int, error) {
	flags := unix.O_WRONLY | unix.O_CREAT
	if shared {
		flags = unix.O_RDONLY
	}
	number, _, err := open(t, h, named(path), flags, permissions)
	if err != nil {
		return 0, err
	}
	if err := h.Do(number, func(fd int) error { return lockRange(fd, lockKind(shared), 0, 0) }); err != nil {
		return 0, errors.Join(err, h.Close(number))
	}
	return number, nil
}

// errnoResult is the result of a native that returns the system's error rather than throw it.
func errnoResult(err error) (heap.Value, error) {
	if errno := host.Errno(err); errno != 0 {
		return heap.Int(int(errno)), nil
	}
	return heap.Int(0), err
}
