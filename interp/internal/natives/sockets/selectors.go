//go:build linux

package sockets

import (
	"encoding/binary"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/host"
)

// view sees n of the kernel's structures in memory that Java code has allocated.
func view[T any](address int64, n int) []T {
	var element T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(host.Memory(address, n*int(unsafe.Sizeof(element)))))), n)
}

func bindEPoll(bindings *machine.Bindings) {
	b := host.NewBinder(bindings, host.ThrowIO)
	var event unix.EpollEvent
	b.Constant("eventSize", heap.Int(int(unsafe.Sizeof(event))))
	b.Constant("eventsOffset", heap.Int(int(unsafe.Offsetof(event.Events))))
	b.Constant("dataOffset", heap.Int(int(unsafe.Offsetof(event.Fd))))
	b.Func("create", func(*machine.Thread, machine.Args) (heap.Value, error) {
		fd, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
		if err != nil {
			return machine.Void(err)
		}
		return heap.Int(b.Host.Adopt(fd, host.Socket)), nil
	})
	b.Native("ctl", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
		err := b.Host.Do(a.Int(0), func(poller int) error {
			return b.Host.Do(a.Int(2), func(fd int) error {
				return unix.EpollCtl(poller, a.Int(1), fd, &unix.EpollEvent{Events: uint32(a.Int(3)), Fd: int32(a.Int(2))})
			})
		})
		return heap.Int(int(host.Errno(err))), nil
	})
	b.OnNumber("wait", func(t *machine.Thread, poller *host.Descriptor, a machine.Args) (heap.Value, error) {
		events, timeout := view[unix.EpollEvent](a.Long(1), a.Int(2)), host.Millis(a.Long(3))
		for waited := false; ; waited = true {
			n, err := unix.EpollWait(poller.FD, events, 0)
			if n != 0 || timeout == 0 {
				return host.Status(n, err)
			}
			if waited && timeout != host.Forever {
				return heap.Int(host.Interrupted), nil // the selector works out how long is left
			}
			if ready, err := poller.Poll(t, unix.POLLIN, timeout); ready == 0 {
				return host.Status(0, err)
			}
		}
	})
}

func bindEventFD(bindings *machine.Bindings) {
	b := host.NewBinder(bindings, host.ThrowIO)
	b.Func("eventfd0", func(*machine.Thread, machine.Args) (heap.Value, error) {
		fd, err := unix.Eventfd(0, unix.EFD_CLOEXEC|unix.EFD_NONBLOCK)
		if err != nil {
			return machine.Void(err)
		}
		return heap.Int(b.Host.Adopt(fd, host.Socket)), nil
	})
	b.OnNumber("set0", func(_ *machine.Thread, d *host.Descriptor, _ machine.Args) (heap.Value, error) {
		return host.Status(unix.Write(d.FD, binary.NativeEndian.AppendUint64(nil, 1)))
	})
}

func bindPollSelector(bindings *machine.Bindings) {
	b := host.NewBinder(bindings, host.ThrowIO)
	b.Func("poll", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		// The selector keeps its channels open while it polls, and they have the kernel's numbers.
		return host.Status(b.Host.Poll(t, view[unix.PollFd](a.Long(0), a.Int(1)), host.Millis(a.Long(2))))
	})
}
