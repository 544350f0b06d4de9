//go:build linux

package files

import (
	"cmp"
	"io"
	"os"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/host"
)

func bindFileDispatcher(bindings *machine.Bindings) {
	b := host.NewBinder(bindings, host.ThrowIO)
	h := b.Host
	b.Nothing("init init0")
	b.Reads()
	b.Writes()
	b.Closes()
	bindMapping(b)
	bindLocks(b)
	b.Constant("canTransferToFromOverlappedMap0", heap.Bool(true))
	b.Func("closeIntFD", closeNumber(h))
	b.OnObject("pread0", 0, func(t *machine.Thread, d *host.Descriptor, a machine.Args) (heap.Value, error) {
		n, err := d.Transfer(t, unix.POLLIN, func() (int, error) { return unix.Pread(d.FD, host.Memory(a.Long(1), a.Int(2)), a.Long(3)) })
		return host.Status(cmp.Or(n, host.EOF), err)
	})
	b.OnObject("pwrite0", 0, func(t *machine.Thread, d *host.Descriptor, a machine.Args) (heap.Value, error) {
		return host.Status(d.Transfer(t, unix.POLLOUT, func() (int, error) {
			return unix.Pwrite(d.FD, host.Memory(a.Long(1), a.Int(2)), a.Long(3))
		}))
	})
	b.Func("force0", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		flush := unix.Fdatasync
		if metadata := a.Bool(1); metadata {
			flush = unix.Fsync
		}
		return machine.Void(doBlocking(t, h, h.Number(a.Ref(0)), flush))
	})
	b.Func("seek0", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
		if onlyAsking := a.Long(1) < 0; onlyAsking {
			return long(h.Seek(h.Number(a.Ref(0)), 0, io.SeekCurrent))
		}
		return long(h.Seek(h.Number(a.Ref(0)), a.Long(1), io.SeekStart))
	})
	b.OnObject("truncate0", 0, func(_ *machine.Thread, d *host.Descriptor, a machine.Args) (heap.Value, error) {
		return machine.Void(host.Repeat(func() error { return unix.Ftruncate(d.FD, a.Long(1)) }))
	})
	b.Func("size0", func(_ *machine.Thread, a machine.Args) (heap.Value, error) { return long(size(h, h.Number(a.Ref(0)))) })
	b.Func("available0", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
		n, err := available(h, h.Number(a.Ref(0)))
		return heap.Int(n), err
	})
	b.Func("isOther0", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
		stat, err := h.Stat(h.Number(a.Ref(0)))
		return heap.Bool(!slices.Contains([]uint32{unix.S_IFREG, unix.S_IFDIR, unix.S_IFLNK}, stat.Mode&unix.S_IFMT)), err
	})
	b.OnObject("setDirect0", 0, setDirect)
	b.OnObject("transferTo0", 0, func(t *machine.Thread, source *host.Descriptor, a machine.Args) (heap.Value, error) {
		return transferTo(t, h, source, a)
	})
	b.OnObject("transferFrom0", 0, func(t *machine.Thread, source *host.Descriptor, a machine.Args) (heap.Value, error) {
		return host.Use(h, h.Number(a.Ref(1)), func(target *host.Descriptor) (heap.Value, error) {
			if appends := a.Bool(4); appends || source.Kind() != host.Storage {
				return heap.Int(host.UnsupportedCase), nil
			}
			return transferStatus(target.Transfer(t, unix.POLLOUT, func() (int, error) {
				return unix.CopyFileRange(source.FD, nil, target.FD, new(a.Long(2)), int(a.Long(3)), 0)
			}))
		})
	})
}

// bindFileChannel serves JDK 17, which keeps here what later ones keep in the dispatcher.
func bindFileChannel(bindings *machine.Bindings) {
	const mostForSendfile = 0x7ffff000
	b := host.NewBinder(bindings, host.ThrowIO)
	h, fd := b.Host, b.Field("fd")
	b.Constant("initIDs", heap.Long(os.Getpagesize()))
	b.Constant("maxDirectTransferSize0", heap.Int(mostForSendfile))
	b.Func("unmap0", mappingsOf(b.VM).unmap)
	b.Func("map0", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		return host.Use(h, h.Number(fd.Ref(a.Ref(0))), func(d *host.Descriptor) (heap.Value, error) { return mappingsOf(b.VM).add(t, d, a) })
	})
	b.OnObject("transferTo0", 1, func(t *machine.Thread, source *host.Descriptor, a machine.Args) (heap.Value, error) {
		return transferTo(t, h, source, a[1:])
	})
}

// transferTo takes (source, position, count, target).
func transferTo(t *machine.Thread, h *host.Host, source *host.Descriptor, a machine.Args) (heap.Value, error) {
	return host.Use(h, h.Number(a.Ref(3)), func(target *host.Descriptor) (heap.Value, error) {
		if target.Kind() == host.Stream { // the kernel could block where we cannot wake it
			return heap.Int(host.UnsupportedCase), nil
		}
		position, done := a.Long(1), 0
		for {
			n, err := target.Transfer(t, unix.POLLOUT, func() (int, error) {
				return unix.Sendfile(target.FD, source.FD, &position, int(a.Long(2))-done)
			})
			if err != nil && (done == 0 || host.Errno(err) == 0) {
				return transferStatus(0, err)
			}
			if done += max(n, 0); n <= 0 || done == int(a.Long(2)) || !target.Blocks() {
				return heap.Long(done), nil
			}
		}
	})
}

// cannotCopy reports whether the kernel has declined to copy between two files by itself.
func cannotCopy(err error) bool {
	return slices.Contains([]unix.Errno{unix.EINVAL, unix.EXDEV, unix.ENOSYS, unix.EOPNOTSUPP, unix.EPERM, unix.ETXTBSY}, host.Errno(err))
}

func transferStatus(n int, err error) (heap.Value, error) {
	if cannotCopy(err) {
		return heap.Int(host.UnsupportedCase), nil
	}
	return host.Status(n, err)
}

// setDirect turns on O_DIRECT, and returns the size to which transfers must then be aligned.
func setDirect(_ *machine.Thread, d *host.Descriptor, _ machine.Args) (heap.Value, error) {
	var stat unix.Statfs_t
	flags, err := unix.FcntlInt(uintptr(d.FD), unix.F_GETFL, 0)
	if err == nil {
		_, err = unix.FcntlInt(uintptr(d.FD), unix.F_SETFL, flags|unix.O_DIRECT)
	}
	if err == nil {
		err = host.Repeat(func() error { return unix.Fstatfs(d.FD, &stat) })
	}
	return heap.Int(int(stat.Frsize)), err
}

func closeNumber(h *host.Host) machine.Native {
	return func(_ *machine.Thread, a machine.Args) (heap.Value, error) { return machine.Void(h.Close(a.Int(0))) }
}

func bindFileKey(bindings *machine.Bindings) {
	b := host.NewBinder(bindings, host.ThrowIO)
	b.Nothing("initIDs")
	b.Func("init(Ljava/io/FileDescriptor;)V", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
		stat, err := b.Host.Stat(b.Host.Number(a.Ref(1)))
		b.Field("st_dev").Set(a.Ref(0), heap.Long(stat.Dev))
		b.Field("st_ino").Set(a.Ref(0), heap.Long(stat.Ino))
		return machine.Void(err)
	})
	b.Func("init(Ljava/io/FileDescriptor;[J)V", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
		stat, err := b.Host.Stat(b.Host.Number(a.Ref(0)))
		copy(heap.Elements[int64](a.Ref(1)), []int64{int64(stat.Dev), int64(stat.Ino)})
		return machine.Void(err)
	})
}
