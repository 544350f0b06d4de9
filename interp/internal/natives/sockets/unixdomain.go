//go:build linux

package sockets

import (
	"cmp"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/host"
)

// A unixAddress is a struct sockaddr_un. That of x/sys would take a file named "@x" for an abstract name.
type unixAddress struct {
	family uint16
	path   [108]byte
}

// unixPath asks for a socket's address, by getsockname or getpeername.
func unixPath(vm *machine.VM, call uintptr, fd int) (*heap.Object, error) {
	var sa unixAddress
	size := uint32(unsafe.Sizeof(sa))
	_, _, errno := unix.Syscall(call, uintptr(fd), uintptr(unsafe.Pointer(&sa)), uintptr(unsafe.Pointer(&size)))
	return vm.NewBytes([]byte(unix.ByteSliceToString(sa.path[:]))), rawError(errno)
}

func bindUnixDomainSockets(bindings *machine.Bindings) {
	b := host.NewBinder(bindings, throwSocket)
	// toPath is bind or connect. Either needs the right to write the socket's file.
	toPath := func(t *machine.Thread, call uintptr, d *host.Descriptor, path []byte) error {
		sa := unixAddress{family: unix.AF_UNIX}
		if copy(sa.path[:], path) >= len(sa.path)-1 {
			return t.Throw(host.SocketException, "Unix domain path too long")
		}
		return b.Host.Permit(t, func() error {
			_, _, errno := unix.Syscall(call, uintptr(d.FD), uintptr(unsafe.Pointer(&sa)), unsafe.Sizeof(sa))
			return rawError(errno)
		}, host.Path{Name: string(path), Access: host.Write})
	}
	b.Func("init", func(*machine.Thread, machine.Args) (heap.Value, error) {
		return heap.Bool(supports(unix.AF_UNIX, nil)), nil
	})
	b.Func("socket0", func(t *machine.Thread, _ machine.Args) (heap.Value, error) {
		return host.Int(openSocket(t, b.Host, unix.AF_UNIX, unix.SOCK_STREAM, false))
	})
	b.OnObject("bind0", 0, func(t *machine.Thread, d *host.Descriptor, a machine.Args) (heap.Value, error) {
		return machine.Void(toPath(t, unix.SYS_BIND, d, a.Ref(1).Bytes()))
	})
	b.OnObject("connect0", 0, func(t *machine.Thread, d *host.Descriptor, a machine.Args) (heap.Value, error) {
		for {
			err := toPath(t, unix.SYS_CONNECT, d, a.Ref(1).Bytes())
			if backlogFull := host.Errno(err) == unix.EAGAIN; !backlogFull {
				return host.Status(1, finishConnect(t, d, err))
			}
			if !d.Blocks() {
				return machine.Void(err)
			}
			if err := b.Host.Pause(t); err != nil {
				return host.Status(0, err)
			}
		}
	})
	b.OnObject("localAddress0", 0, func(_ *machine.Thread, d *host.Descriptor, _ machine.Args) (heap.Value, error) {
		return machine.Result(unixPath(b.VM, unix.SYS_GETSOCKNAME, d.FD))
	})
	bindAccept(bindings, "accept0", func(_ *machine.Thread, fd int, _ unix.Sockaddr) (*heap.Object, error) {
		return unixPath(b.VM, unix.SYS_GETPEERNAME, fd)
	})
}

// bindInheritedChannel serves System.inheritedChannel: a socket on standard input, as inetd leaves it.
func bindInheritedChannel(bindings *machine.Bindings) {
	b := host.NewBinder(bindings, host.ThrowIO)
	b.Nothing("initIDs")
	b.Func("open0", func(*machine.Thread, machine.Args) (heap.Value, error) {
		fd, err := unix.Open(os.DevNull, unix.O_RDWR|unix.O_CLOEXEC, 0) // the only file that the class opens
		if err != nil {
			return machine.Void(err)
		}
		return heap.Int(b.Host.Adopt(fd, host.Storage)), nil
	})
	b.Func("close0", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
		return machine.Void(b.Host.Close(a.Int(0)))
	})
	b.OnNumber("dup", func(_ *machine.Thread, d *host.Descriptor, _ machine.Args) (heap.Value, error) {
		return host.Int(d.Duplicate())
	})
	b.OnNumber("dup2", func(_ *machine.Thread, d *host.Descriptor, a machine.Args) (heap.Value, error) {
		return machine.Void(d.CopyOver(a.Int(1)))
	})
	// classify returns the class's own number for an option's value, or -1.
	classify := func(name int, numbers map[int]int) host.Method {
		return func(t *machine.Thread, d *host.Descriptor, _ machine.Args) (heap.Value, error) {
			value, err := option{unix.SOL_SOCKET, name}.get(d.FD)
			if err != nil {
				return heap.Int(-1), nil // it is no socket
			}
			return heap.Int(cmp.Or(numbers[value], -1)), b.Host.PermitNetwork(t)
		}
	}
	b.OnNumber("soType0", classify(unix.SO_TYPE, map[int]int{unix.SOCK_STREAM: 1, unix.SOCK_DGRAM: 2}))
	b.OnNumber("addressFamily", classify(unix.SO_DOMAIN, map[int]int{unix.AF_INET: 1, unix.AF_INET6: 2, unix.AF_UNIX: 3}))
	b.OnNumber("isConnected", func(_ *machine.Thread, d *host.Descriptor, _ machine.Args) (heap.Value, error) {
		_, err := unix.Getpeername(d.FD)
		return heap.Bool(err == nil), nil
	})
	b.OnNumber("peerPort0", end(unix.Getpeername).port)
	b.OnNumber("inetPeerAddress0", func(t *machine.Thread, d *host.Descriptor, a machine.Args) (heap.Value, error) {
		peer, err := end(unix.Getpeername).address(b.VM)(t, d, a)
		return peer, except(unix.ENOTCONN, err)
	})
	b.OnNumber("unixPeerAddress0", func(_ *machine.Thread, d *host.Descriptor, _ machine.Args) (heap.Value, error) {
		return machine.Result(unixPath(b.VM, unix.SYS_GETPEERNAME, d.FD))
	})
}
