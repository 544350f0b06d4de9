//go:build linux

package files

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/host"
)

func bindLinuxWatchService(b *machine.Bindings) {
	d := newDispatcher(b)
	d.Constant("eventSize", heap.Int(unix.SizeofInotifyEvent))
	d.Func("eventOffsets", func(*machine.Thread, machine.Args) (heap.Value, error) {
		var e unix.InotifyEvent
		return heap.Ref(host.NewInts(b.VM, int32(unsafe.Offsetof(e.Wd)), int32(unsafe.Offsetof(e.Mask)),
			int32(unsafe.Offsetof(e.Cookie)), int32(unsafe.Offsetof(e.Len)), unix.SizeofInotifyEvent)), nil
	})
	d.Func("inotifyInit", func(*machine.Thread, machine.Args) (heap.Value, error) {
		fd, err := unix.InotifyInit1(unix.IN_CLOEXEC)
		if err != nil {
			return machine.Void(err)
		}
		return heap.Int(d.Host.Adopt(fd, host.Stream)), nil
	})
	d.OnNumber("inotifyAddWatch", func(t *machine.Thread, watcher *host.Descriptor, a machine.Args) (heap.Value, error) {
		// This is the service's own thread, which an exception other than UnixException would end.
		folder := pathArgument(a, 1)
		if !d.Host.Allows(folder.usedAs(reads)) {
			return machine.Void(unix.EACCES)
		}
		return host.Int(host.Retry(func() (int, error) { return unix.InotifyAddWatch(watcher.FD, folder.name, uint32(a.Int(2))) }))
	})
	d.OnNumber("inotifyRmWatch", func(_ *machine.Thread, watcher *host.Descriptor, a machine.Args) (heap.Value, error) {
		return host.Int(unix.InotifyRmWatch(watcher.FD, uint32(a.Int(1))))
	})
	d.OnNumber("configureBlocking", func(_ *machine.Thread, file *host.Descriptor, a machine.Args) (heap.Value, error) {
		return machine.Void(file.SetBlocking(a.Bool(1)))
	})
	d.Func("socketpair", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
		pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|host.SocketFlags, 0)
		if err != nil {
			return machine.Void(err)
		}
		for i, fd := range pair {
			heap.Elements[int32](a.Ref(0))[i] = int32(d.Host.Adopt(fd, host.Socket))
		}
		return machine.Void(nil)
	})
	d.OnNumber("poll", func(t *machine.Thread, first *host.Descriptor, a machine.Args) (heap.Value, error) {
		return host.Use(d.Host, a.Int(1), func(second *host.Descriptor) (heap.Value, error) {
			return host.Int(host.Retry(func() (int, error) {
				return d.Host.Poll(t, []unix.PollFd{{Fd: int32(first.FD), Events: unix.POLLIN}, {Fd: int32(second.FD), Events: unix.POLLIN}}, host.Forever)
			}))
		})
	})
}
