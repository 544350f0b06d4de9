//go:build linux

package sockets

import (
	"encoding/binary"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/host"
)

func throwDatagram(otherwise host.Thrower) host.Thrower {
	return throwingOn(unix.ECONNREFUSED, "java/net/PortUnreachableException", "", otherwise)
}

func bindDatagramDispatcher(bindings *machine.Bindings) {
	b := host.NewBinder(bindings, throwDatagram(host.ThrowIO))
	b.Reads()
	b.Writes()
	b.Closes()
}

// bindDatagramChannel's natives take the addresses of a buffer and of a struct sockaddr.
func bindDatagramChannel(bindings *machine.Bindings) {
	const maxPacket = 1 << 16
	b := host.NewBinder(bindings, throwDatagram(throwSocket))
	b.OnObject("receive0", 0, func(t *machine.Thread, d *host.Descriptor, a machine.Args) (heap.Value, error) {
		return host.Status(d.Transfer(t, unix.POLLIN, func() (int, error) {
			senderSize := uint32(unix.SizeofSockaddrInet6)
			n, _, errno := unix.Syscall6(unix.SYS_RECVFROM, uintptr(d.FD), uintptr(a.Long(1)), uintptr(min(a.Int(2), maxPacket)), 0,
				uintptr(a.Long(3)), uintptr(unsafe.Pointer(&senderSize)))
			if connected := a.Bool(4); errno == unix.ECONNREFUSED && !connected {
				errno = unix.EAGAIN // about some earlier packet
			}
			return int(n), rawError(errno)
		}))
	})
	b.OnObject("send0", 0, func(t *machine.Thread, d *host.Descriptor, a machine.Args) (heap.Value, error) {
		return host.Status(d.Transfer(t, unix.POLLOUT, func() (int, error) {
			n, _, errno := unix.Syscall6(unix.SYS_SENDTO, uintptr(d.FD), uintptr(a.Long(1)), uintptr(min(a.Int(2), maxPacket)), 0,
				uintptr(a.Long(3)), uintptr(a.Int(4)))
			return int(n), rawError(errno)
		}))
	})
	b.OnObject("disconnect0", 0, func(_ *machine.Thread, d *host.Descriptor, _ machine.Args) (heap.Value, error) {
		nobody := unix.RawSockaddrInet6{Family: unix.AF_UNSPEC}
		_, _, errno := unix.Syscall(unix.SYS_CONNECT, uintptr(d.FD), uintptr(unsafe.Pointer(&nobody)), unsafe.Sizeof(nobody))
		return machine.Void(rawError(errno))
	})
}

// bindMulticast's natives take (on or off, socket, group, interface, source).
func bindMulticast(b host.Binder) {
	request := func(name string, level int, build func(a machine.Args) (on, off int, request []byte)) {
		b.OnObject(name, 1, func(_ *machine.Thread, d *host.Descriptor, a machine.Args) (heap.Value, error) {
			name, off, request := build(a)
			if !a.Bool(0) {
				name = off
			}
			err := unix.SetsockoptString(d.FD, level, name, string(request))
			if errno := host.Errno(err); a.Bool(0) && (errno == unix.ENOPROTOOPT || errno == unix.EOPNOTSUPP) {
				return heap.Int(host.Unavailable), nil
			}
			return machine.Void(err)
		})
	}
	request("joinOrDrop4", unix.IPPROTO_IP, func(a machine.Args) (int, int, []byte) {
		if anySource := a.Int(4) == 0; anySource {
			return unix.IP_ADD_MEMBERSHIP, unix.IP_DROP_MEMBERSHIP, request4(a)
		}
		return unix.IP_ADD_SOURCE_MEMBERSHIP, unix.IP_DROP_SOURCE_MEMBERSHIP, request4(a)
	})
	request("blockOrUnblock4", unix.IPPROTO_IP, func(a machine.Args) (int, int, []byte) {
		return unix.IP_BLOCK_SOURCE, unix.IP_UNBLOCK_SOURCE, request4(a)
	})
	request("joinOrDrop6", unix.IPPROTO_IPV6, func(a machine.Args) (int, int, []byte) {
		if anySource := a.Ref(4) == nil; anySource {
			return unix.IPV6_JOIN_GROUP, unix.IPV6_LEAVE_GROUP, binary.NativeEndian.AppendUint32(slices.Clone(a.Ref(2).Bytes()), uint32(a.Int(3)))
		}
		return unix.MCAST_JOIN_SOURCE_GROUP, unix.MCAST_LEAVE_SOURCE_GROUP, sourceRequest6(a)
	})
	request("blockOrUnblock6", unix.IPPROTO_IPV6, func(a machine.Args) (int, int, []byte) {
		return unix.MCAST_BLOCK_SOURCE, unix.MCAST_UNBLOCK_SOURCE, sourceRequest6(a)
	})

	b.OnObject("setInterface4", 0, func(_ *machine.Thread, d *host.Descriptor, a machine.Args) (heap.Value, error) {
		return machine.Void(unix.SetsockoptInet4Addr(d.FD, unix.IPPROTO_IP, unix.IP_MULTICAST_IF, octets(a.Int(1))))
	})
	b.OnObject("getInterface4", 0, func(_ *machine.Thread, d *host.Descriptor, _ machine.Args) (heap.Value, error) {
		ip, err := unix.GetsockoptInet4Addr(d.FD, unix.IPPROTO_IP, unix.IP_MULTICAST_IF)
		return host.Int(int(binary.BigEndian.Uint32(ip[:])), err)
	})
	interface6 := option{unix.IPPROTO_IPV6, unix.IPV6_MULTICAST_IF}
	b.OnObject("setInterface6", 0, interface6.setter)
	b.OnObject("getInterface6", 0, interface6.getter)
}

// request4 is a struct ip_mreq_source or, with no source, a struct ip_mreqn.
func request4(a machine.Args) (request []byte) {
	for i := 2; i <= 4; i++ {
		request = binary.BigEndian.AppendUint32(request, uint32(a.Int(i)))
	}
	return request
}

// sourceRequest6 is a struct group_source_req.
func sourceRequest6(a machine.Args) []byte {
	const header, storage = 8, 128 // the interface with its padding, and struct sockaddr_storage
	request := make([]byte, header+2*storage)
	binary.NativeEndian.PutUint32(request, uint32(a.Int(3)))
	for i, ip := range []*heap.Object{a.Ref(2), a.Ref(4)} {
		sockaddr := request[header+i*storage:]
		binary.NativeEndian.PutUint16(sockaddr, unix.AF_INET6)
		copy(sockaddr[unsafe.Offsetof(unix.RawSockaddrInet6{}.Addr):], ip.Bytes())
	}
	return request
}
