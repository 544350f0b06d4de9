//go:build linux

package files

import (
	"cmp"
	"io"
	"math"

	"golang.org/x/sys/unix"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/host"
)

func bindFileDescriptor(b *machine.Bindings) {
	h := host.Of(b.VM)
	b.Nothing("initIDs")
	b.Constant("getHandle", heap.Long(-1)) // only Windows has handles
	b.Native("getAppend", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
		if a.Int(0) == unix.Stdin {
			return heap.Bool(false), nil // to ask would start reading it
		}
		flags, err := host.Use(h, a.Int(0), func(d *host.Descriptor) (int, error) {
			return unix.FcntlInt(uintptr(d.FD), unix.F_GETFL, 0)
		})
		return heap.Bool(err == nil && flags&unix.O_APPEND != 0), nil
	})
	b.Native("sync sync0", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		err := doBlocking(t, h, h.Number(a.Ref(0)), unix.Fsync)
		if host.Errno(err) != 0 {
			err = t.Throw("java/io/SyncFailedException", "sync failed")
		}
		return machine.Void(err)
	})
	b.Native("close0", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		fd := h.Number(a.Ref(0))
		h.SetNumber(a.Ref(0), -1)
		return machine.Void(host.ThrowIO(t, h.Close(fd)))
	})
}

func bindFileCleanable(b *machine.Bindings) {
	h := host.Of(b.VM)
	b.Native("cleanupClose0", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		return machine.Void(host.ThrowIO(t, h.Close(a.Int(0))))
	})
}

// doBlocking makes a call that may keep a disk busy, but ends by itself.
func doBlocking(t *machine.Thread, h *host.Host, number int, call func(fd int) error) (err error) {
	stopped := t.Blocking(nil, func() { err = h.Do(number, call) })
	return cmp.Or(stopped, err)
}

// size is the length of a file or of a block device.
func size(h *host.Host, number int) (int64, error) {
	stat, err := h.Stat(number)
	if err != nil || !isType(stat.Mode, unix.S_IFBLK) {
		return stat.Size, err
	}
	return host.Use(h, number, func(d *host.Descriptor) (int64, error) {
		n, err := unix.IoctlGetInt(d.FD, unix.BLKGETSIZE64)
		return int64(n), err
	})
}

// available counts the bytes that can be read without waiting.
func available(h *host.Host, number int) (int, error) {
	stat, err := h.Stat(number)
	if err != nil {
		return 0, err
	}
	if host.KindOf(stat.Mode) == host.Stream {
		if n, err := h.Queued(number); err == nil {
			return n, nil
		}
	}
	position, err := h.Seek(number, 0, io.SeekCurrent)
	if err != nil {
		return 0, err
	}
	end, err := size(h, number)
	return int(max(0, min(end-position, math.MaxInt32))), err
}
