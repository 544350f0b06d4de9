//go:build linux

package sockets

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/host"
)

func bindNet(bindings *machine.Bindings) {
	b := host.NewBinder(bindings, throwSocket)
	b.Nothing("initIDs")
	bindProtocols(bindings)
	bindConnections(b)
	bindOptions(host.NewBinder(bindings, throwPlain))
	bindMulticast(b)

	// How Linux behaves.
	b.Constant("isExclusiveBindAvailable", heap.Int(-1))
	b.Constant("shouldShutdownWriteBeforeClose0 canJoin6WithIPv4Group0", heap.Bool(false))
	b.Constant("shouldSetBothIPv4AndIPv6Options0 canIPv6SocketJoinIPv4Group0 canUseIPv6OptionsWithIPv4LocalAddress0", heap.Bool(true))
	for names, event := range map[string]int{
		"pollinValue": unix.POLLIN, "polloutValue pollconnValue": unix.POLLOUT,
		"pollerrValue": unix.POLLERR, "pollhupValue": unix.POLLHUP, "pollnvalValue": unix.POLLNVAL,
	} {
		b.Constant(names, heap.Int(event))
	}

	b.OnObject("localPort", 0, end(unix.Getsockname).port)
	b.OnObject("localInetAddress", 0, end(unix.Getsockname).address(b.VM))
	b.OnObject("remotePort", 0, end(unix.Getpeername).port)
	b.OnObject("remoteInetAddress", 0, end(unix.Getpeername).address(b.VM))
	b.OnObject("poll", 0, func(t *machine.Thread, d *host.Descriptor, a machine.Args) (heap.Value, error) {
		events, err := d.Poll(t, int16(a.Int(1)), host.Millis(a.Long(2)))
		return heap.Int(events), except(unix.EINTR, err)
	})
	b.Func("available", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
		return host.Int(b.Host.Queued(b.Host.Number(a.Ref(0))))
	})

	stream := host.NewBinder(bindings, host.ThrowIO)
	stream.OnObject("sendOOB", 0, func(t *machine.Thread, d *host.Descriptor, a machine.Args) (heap.Value, error) {
		return host.Status(d.Transfer(t, unix.POLLOUT, func() (int, error) {
			return unix.SendmsgN(d.FD, []byte{byte(a.Int(1))}, nil, nil, unix.MSG_OOB)
		}))
	})
	stream.OnObject("discardOOB", 0, func(_ *machine.Thread, d *host.Descriptor, _ machine.Args) (heap.Value, error) {
		n, _, err := unix.Recvfrom(d.FD, make([]byte, 1), unix.MSG_OOB) // there is never more than one byte
		return heap.Bool(n > 0), except(unix.EINVAL, except(unix.EAGAIN, err))
	})
}

// except drops one error.
func except(harmless unix.Errno, err error) error {
	if host.Errno(err) == harmless {
		return nil
	}
	return err
}

func bindConnections(b host.Binder) {
	// withAddress passes the address and port that start at argument i.
	withAddress := func(i int, call func(*machine.Thread, *host.Descriptor, unix.Sockaddr) (heap.Value, error)) host.Method {
		return func(t *machine.Thread, d *host.Descriptor, a machine.Args) (heap.Value, error) {
			if a.Ref(i) == nil {
				return machine.Void(t.ThrowNull())
			}
			family, err := unix.GetsockoptInt(d.FD, unix.SOL_SOCKET, unix.SO_DOMAIN)
			if err != nil {
				return machine.Void(err)
			}
			sa := addressOf(b.VM, a.Ref(i)).sockaddr(a.Int(i+1), family == unix.AF_INET6)
			if sa == nil {
				return machine.Void(t.Throw(host.SocketException, "Protocol family unavailable"))
			}
			return call(t, d, sa)
		}
	}
	b.Func("socket0", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		family, kind := unix.AF_INET, unix.SOCK_DGRAM
		if a.Bool(0) && machine.Shared[protocols](b.VM).ipv6 {
			family = unix.AF_INET6
		}
		if a.Bool(1) {
			kind = unix.SOCK_STREAM
		}
		return host.Int(openSocket(t, b.Host, family, kind, a.Bool(2)))
	})
	b.OnObject("bind0", 0, withAddress(3, func(_ *machine.Thread, d *host.Descriptor, sa unix.Sockaddr) (heap.Value, error) {
		return machine.Void(unix.Bind(d.FD, sa))
	}))
	b.OnObject("listen", 0, func(_ *machine.Thread, d *host.Descriptor, a machine.Args) (heap.Value, error) {
		return machine.Void(unix.Listen(d.FD, a.Int(1)))
	})
	b.OnObject("connect0", 1, withAddress(2, func(t *machine.Thread, d *host.Descriptor, sa unix.Sockaddr) (heap.Value, error) {
		return host.Status(1, finishConnect(t, d, unix.Connect(d.FD, sa)))
	}))
	b.OnObject("pollConnect", 0, func(t *machine.Thread, d *host.Descriptor, a machine.Args) (heap.Value, error) {
		connected, err := awaitConnection(t, d, host.Millis(a.Long(1)))
		return heap.Bool(connected), except(unix.EINTR, err)
	})
	b.OnObject("shutdown", 0, func(_ *machine.Thread, d *host.Descriptor, a machine.Args) (heap.Value, error) {
		return machine.Void(except(unix.ENOTCONN, unix.Shutdown(d.FD, a.Int(1)))) // Net's SHUT_ constants are the kernel's
	})
	bindAccept(b.Bindings, "accept", func(t *machine.Thread, _ int, peer unix.Sockaddr) (*heap.Object, error) {
		from, port, err := fromSockaddr(peer)
		if err != nil {
			return nil, err
		}
		ip, err := from.object(t, b.VM, nil)
		if err != nil {
			return nil, err
		}
		return t.Construct("java/net/InetSocketAddress", "(Ljava/net/InetAddress;I)V", heap.Ref(ip), heap.Int(port))
	})
}

// openSocket is where every socket passes the policy.
func openSocket(t *machine.Thread, h *host.Host, family, kind int, reuseAddress bool) (int, error) {
	if err := h.PermitNetwork(t); err != nil {
		return 0, err
	}
	fd, err := unix.Socket(family, kind|host.SocketFlags, 0)
	if err != nil {
		return 0, err
	}
	set := func(when bool, level, name, value int) {
		if when && err == nil {
			err = except(unix.ENOPROTOOPT, unix.SetsockoptInt(fd, level, name, value))
		}
	}
	ipv6, datagrams := family == unix.AF_INET6, kind == unix.SOCK_DGRAM
	set(reuseAddress, unix.SOL_SOCKET, unix.SO_REUSEADDR, 1)
	set(ipv6, unix.IPPROTO_IPV6, unix.IPV6_V6ONLY, 0)
	// A Java socket hears only the groups that it has joined itself, and sends one hop.
	set(datagrams, unix.IPPROTO_IP, unix.IP_MULTICAST_ALL, 0)
	set(datagrams && ipv6, unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_ALL, 0)
	set(datagrams && ipv6, unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_HOPS, 1)
	if err != nil {
		return 0, errors.Join(err, unix.Close(fd))
	}
	return h.Adopt(fd, host.Socket), nil
}

// finishConnect takes connect's result, and waits for the connection if the guest's calls do.
func finishConnect(t *machine.Thread, d *host.Descriptor, err error) error {
	if errno := host.Errno(err); errno != unix.EINPROGRESS && errno != unix.EALREADY {
		return err
	}
	if !d.Blocks() {
		return unix.EAGAIN
	}
	_, err = awaitConnection(t, d, host.Forever)
	return err
}

func awaitConnection(t *machine.Thread, d *host.Descriptor, timeout time.Duration) (bool, error) {
	events, err := d.Poll(t, unix.POLLOUT, timeout)
	if err != nil || events == 0 {
		return false, err
	}
	if err = pendingError(d); err == nil && events&unix.POLLHUP != 0 {
		err = unix.ENOTCONN
	}
	return err == nil, err
}

func pendingError(d *host.Descriptor) error {
	errno, err := unix.GetsockoptInt(d.FD, unix.SOL_SOCKET, unix.SO_ERROR)
	return cmp.Or(err, rawError(unix.Errno(errno)))
}

// bindAccept binds a native that takes (listener, new descriptor, an array for the peer's address).
func bindAccept(bindings *machine.Bindings, name string, describe func(t *machine.Thread, fd int, peer unix.Sockaddr) (*heap.Object, error)) {
	b := host.NewBinder(bindings, host.ThrowIO)
	b.OnObject(name, 0, func(t *machine.Thread, listener *host.Descriptor, a machine.Args) (heap.Value, error) {
		var peer unix.Sockaddr
		fd, err := listener.Transfer(t, unix.POLLIN, func() (fd int, err error) {
			fd, peer, err = unix.Accept4(listener.FD, host.SocketFlags)
			if host.Errno(err) == unix.ECONNABORTED {
				return 0, unix.EAGAIN
			}
			if err == nil { // at once, so that a stop of the VM does not lose it
				b.Host.SetNumber(a.Ref(1), b.Host.Adopt(fd, host.Socket))
			}
			return fd, err
		})
		if err == nil {
			a.Ref(2).Refs()[0], err = describe(t, fd, peer)
		}
		return host.Status(1, err)
	})
}

func bindSocketDispatcher(b *machine.Bindings) {
	host.NewBinder(b, throwingOn(unix.ECONNRESET, "sun/net/ConnectionResetException", "Connection reset", host.ThrowIO)).Reads()
	host.NewBinder(b, host.ThrowIO).Writes()
}

func bindAsynchronousSocketChannel(b *machine.Bindings) {
	host.NewBinder(b, throwSocket).OnNumber("checkConnect", func(_ *machine.Thread, d *host.Descriptor, _ machine.Args) (heap.Value, error) {
		return machine.Void(pendingError(d))
	})
}

func bindPortConfig(b *machine.Bindings) {
	ports := [2]int{-1, -1} // unknown
	if text, err := os.ReadFile("/proc/sys/net/ipv4/ip_local_port_range"); err == nil {
		_, _ = fmt.Sscan(string(text), &ports[0], &ports[1])
	}
	b.Constant("getLower0", heap.Int(ports[0]))
	b.Constant("getUpper0", heap.Int(ports[1]))
}
