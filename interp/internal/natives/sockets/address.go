//go:build linux

package sockets

import (
	"cmp"
	"encoding/binary"
	"errors"
	"net/netip"
	"os"
	"strings"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/host"
)

// protocols says which versions of IP a VM uses. That is settled at the first question.
type protocols struct {
	probe      sync.Once
	ipv4, ipv6 bool
}

func protocolsOf(t *machine.Thread, vm *machine.VM) (*protocols, error) {
	// System.getProperty would ask a security manager about the caller.
	properties := vm.Static(vm.JDKClass("java/lang/System").Field("props"))
	preferred, err := t.CallMethod("java/util/Properties", "getProperty", "(Ljava/lang/String;)Ljava/lang/String;",
		properties, heap.Ref(vm.NewString("java.net.preferIPv4Stack")))
	if err != nil {
		return nil, err
	}
	onlyIPv4 := strings.EqualFold(vm.GoString(preferred.Ref), "true")
	p := machine.Shared[protocols](vm)
	p.probe.Do(func() {
		addresses, _ := os.ReadFile("/proc/net/if_inet6") // absent without IPv6
		p.ipv4 = supports(unix.AF_INET, nil)
		p.ipv6 = !onlyIPv4 && len(addresses) > 0 && supports(unix.AF_INET6, nil)
	})
	return p, nil
}

// supports reports whether the kernel has stream sockets of a family and, if one is given, their option.
func supports(family int, o *option) bool {
	fd, err := unix.Socket(family, unix.SOCK_STREAM|host.SocketFlags, 0)
	if err != nil {
		return false
	}
	if o != nil {
		_, err = o.get(fd)
	}
	return errors.Join(err, unix.Close(fd)) == nil
}

func bindProtocols(b *machine.Bindings) {
	b.Native("isIPv4Available", func(t *machine.Thread, _ machine.Args) (heap.Value, error) {
		p, err := protocolsOf(t, b.VM)
		return heap.Bool(err == nil && p.ipv4), err
	})
	b.Native("isIPv6Supported isIPv6Available0", func(t *machine.Thread, _ machine.Args) (heap.Value, error) {
		p, err := protocolsOf(t, b.VM)
		return heap.Bool(err == nil && p.ipv6), err
	})
}

func bindInetAddress(b *machine.Bindings) {
	b.Nothing("init")
	bindProtocols(b)
	if machine.Shared[host.Policy](b.VM).DenyNetwork {
		// From JDK 21 on, this method would turn the refusal into an UnknownHostException.
		b.Replace("getAddressesFromNameService", func(t *machine.Thread, _ machine.Args) (heap.Value, error) {
			return machine.Void(host.Of(b.VM).PermitNetwork(t))
		})
	}
}

// An address is what an InetAddress holds.
type address struct {
	ip    netip.Addr
	scope uint32 // the index of an interface, or 0
}

func fieldOf(o *heap.Object, name string) heap.Value { return o.Class().Field(name).Get(o) }

// addressOf reads an InetAddress.
func addressOf(vm *machine.VM, o *heap.Object) address {
	if holder := o.Class().Field("holder6"); holder != nil {
		ip, _ := netip.AddrFromSlice(fieldOf(holder.Ref(o), "ipaddress").Ref.Bytes())
		return address{ip, uint32(fieldOf(holder.Ref(o), "scope_id").Int())}
	}
	holder := vm.JDKClass("java/net/InetAddress").Field("holder").Ref(o)
	return address{ip: netip.AddrFrom4(octets(int(fieldOf(holder, "address").Int())))}
}

// octets splits an IPv4 address that Java holds in an int.
func octets(ip int) (parts [4]byte) {
	binary.BigEndian.PutUint32(parts[:], uint32(ip))
	return parts
}

// object makes an InetAddress. The host's name may be null.
func (a address) object(t *machine.Thread, vm *machine.VM, name *heap.Object) (*heap.Object, error) {
	ip := a.ip.Unmap()
	raw := heap.Ref(vm.NewBytes(ip.AsSlice()))
	if ip.Is4() {
		return t.Construct("java/net/Inet4Address", "(Ljava/lang/String;[B)V", heap.Ref(name), raw)
	}
	const noScope = -1
	return t.Construct("java/net/Inet6Address", "(Ljava/lang/String;[BI)V", heap.Ref(name), raw, heap.Int(cmp.Or(int(a.scope), noScope)))
}

// sockaddr returns nil if the address is of IPv6 and the socket is not.
func (a address) sockaddr(port int, ipv6 bool) unix.Sockaddr {
	switch {
	case ipv6 && a.ip.IsUnspecified():
		return &unix.SockaddrInet6{Port: port}
	case ipv6:
		return &unix.SockaddrInet6{Port: port, Addr: a.ip.As16(), ZoneId: a.scope}
	case a.ip.Is4():
		return &unix.SockaddrInet4{Port: port, Addr: a.ip.As4()}
	}
	return nil
}

func fromSockaddr(sa unix.Sockaddr) (a address, port int, err error) {
	switch sa := sa.(type) {
	case *unix.SockaddrInet4:
		return address{ip: netip.AddrFrom4(sa.Addr)}, sa.Port, nil
	case *unix.SockaddrInet6:
		return address{netip.AddrFrom16(sa.Addr), sa.ZoneId}, sa.Port, nil
	}
	return a, 0, unix.EAFNOSUPPORT
}

// An end is the local or the remote end of a socket.
type end func(fd int) (unix.Sockaddr, error)

func (e end) of(d *host.Descriptor) (address, int, error) {
	sa, err := e(d.FD)
	if err != nil {
		return address{}, 0, err
	}
	return fromSockaddr(sa)
}

func (e end) port(_ *machine.Thread, d *host.Descriptor, _ machine.Args) (heap.Value, error) {
	_, port, err := e.of(d)
	return host.Int(port, err)
}

func (e end) address(vm *machine.VM) host.Method {
	return func(t *machine.Thread, d *host.Descriptor, _ machine.Args) (heap.Value, error) {
		found, _, err := e.of(d)
		if err != nil {
			return machine.Void(err)
		}
		return machine.Result(found.object(t, vm, nil))
	}
}

// bindNativeSocketAddress describes struct sockaddr, which Java code fills in itself.
func bindNativeSocketAddress(b *machine.Bindings) {
	var v4 unix.RawSockaddrInet4
	var v6 unix.RawSockaddrInet6
	for name, value := range map[string]uintptr{
		"AFINET": unix.AF_INET, "AFINET6": unix.AF_INET6,
		"sizeofSockAddr4": unsafe.Sizeof(v4), "sizeofSockAddr6": unsafe.Sizeof(v6),
		"sizeofFamily": unsafe.Sizeof(v4.Family), "offsetFamily": unsafe.Offsetof(v4.Family),
		"offsetSin4Port": unsafe.Offsetof(v4.Port), "offsetSin4Addr": unsafe.Offsetof(v4.Addr),
		"offsetSin6Port": unsafe.Offsetof(v6.Port), "offsetSin6Addr": unsafe.Offsetof(v6.Addr),
		"offsetSin6ScopeId": unsafe.Offsetof(v6.Scope_id), "offsetSin6FlowInfo": unsafe.Offsetof(v6.Flowinfo),
	} {
		b.Constant(name, heap.Int(int(value)))
	}
}
