//go:build linux

package sockets

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/host"
)

const unknownHostException = "java/net/UnknownHostException"

// The characteristics of InetAddressResolver.LookupPolicy.
const (
	wantIPv4 = 1 << iota
	wantIPv6
	ipv4First
	ipv6First
)

// A resolver binds the natives of an InetAddressImpl.
type resolver struct{ host.Binder }

func newResolver(b *machine.Bindings) resolver {
	r := resolver{host.NewBinder(b, throwSocket)}
	r.Func("getLocalHostName", func(*machine.Thread, machine.Args) (heap.Value, error) {
		name, _ := os.Hostname()
		if machine.Shared[host.Policy](b.VM).DenyNetwork {
			name = "" // the library does not look "localhost" up, and RuntimeMXBean.getName needs an answer
		}
		return heap.Ref(host.NewString(b.VM, cmp.Or(name, "localhost"))), nil
	})
	r.Func("getHostByAddr", r.nameOf)
	return r
}

func bindInet4AddressImpl(b *machine.Bindings) {
	r := newResolver(b)
	r.Func("lookupAllHostAddr", func(t *machine.Thread, a machine.Args) (heap.Value, error) { return r.lookUp(t, a.Ref(1), wantIPv4) })
	r.Func("isReachable0", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		return r.isReachable(t, rawAddress(a.Ref(1), 0), rawAddress(a.Ref(3), 0), host.Millis(a.Long(2)), a.Int(4))
	})
}

func bindInet6AddressImpl(b *machine.Bindings) {
	r := newResolver(b)
	r.Func("lookupAllHostAddr(Ljava/lang/String;I)[Ljava/net/InetAddress;", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		return r.lookUp(t, a.Ref(1), a.Int(2))
	})
	r.Func("lookupAllHostAddr", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		preference := b.VM.Static(b.VM.JDKClass("java/net/InetAddress").Field("preferIPv6Address")).Int()
		return r.lookUp(t, a.Ref(1), wantIPv4|wantIPv6|[]int{ipv4First, ipv6First, 0}[preference])
	})
	r.Func("isReachable0", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		return r.isReachable(t, rawAddress(a.Ref(1), a.Int(2)), rawAddress(a.Ref(4), a.Int(6)), host.Millis(a.Long(3)), a.Int(5))
	})
}

// rawAddress reads a byte array. Null gives an address that is not valid.
func rawAddress(raw *heap.Object, scope int) (a address) {
	if raw != nil {
		a.ip, _ = netip.AddrFromSlice(raw.Bytes())
		a.scope = uint32(max(scope, 0))
	}
	return a
}

// ask puts a question to the system's resolver, if the policy allows.
func (r resolver) ask(t *machine.Thread, question func(context.Context)) error {
	if err := r.Host.PermitNetwork(t); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	return t.Blocking(cancel, func() { question(ctx) })
}

func (r resolver) lookUp(t *machine.Thread, name *heap.Object, policy int) (heap.Value, error) {
	if name == nil {
		return machine.Void(t.Throw(machine.NullPointerException, "host argument is null"))
	}
	hostName := r.VM.GoString(name)
	network := cmp.Or(map[int]string{wantIPv4: "ip4", wantIPv6: "ip6"}[policy&(wantIPv4|wantIPv6)], "ip")
	var found []netip.Addr
	var failure error
	if err := r.ask(t, func(ctx context.Context) { found, failure = net.DefaultResolver.LookupNetIP(ctx, network, hostName) }); err != nil {
		return machine.Void(err)
	}
	if failure != nil {
		reason := "Name or service not known" // gai_strerror's texts
		if dns, ok := errors.AsType[*net.DNSError](failure); ok && !dns.IsNotFound {
			reason = "Temporary failure in name resolution"
		}
		return machine.Void(t.Throw(unknownHostException, hostName+": "+reason))
	}
	var addresses []*heap.Object
	for _, ip := range inOrder(found, policy) {
		o, err := address{ip, scopeOf(ip)}.object(t, r.VM, name)
		if err != nil {
			return machine.Void(err)
		}
		addresses = append(addresses, o)
	}
	return heap.Ref(host.NewArray(r.VM.JDKClass("java/net/InetAddress"), addresses)), nil
}

// inOrder drops repeats, and puts the preferred family first.
func inOrder(found []netip.Addr, policy int) []netip.Addr {
	var first, rest []netip.Addr
	for _, ip := range found {
		list := &first
		if ip = ip.Unmap(); ip.Is4() && policy&ipv6First != 0 || ip.Is6() && policy&ipv4First != 0 {
			list = &rest
		}
		if !slices.Contains(*list, ip) {
			*list = append(*list, ip)
		}
	}
	return append(first, rest...)
}

func scopeOf(ip netip.Addr) uint32 {
	if ip.Zone() == "" {
		return 0
	}
	if link, err := net.InterfaceByName(ip.Zone()); err == nil {
		return uint32(link.Index)
	}
	index, _ := strconv.ParseUint(ip.Zone(), 10, 32) // an unknown zone is none
	return uint32(index)
}

func (r resolver) nameOf(t *machine.Thread, a machine.Args) (heap.Value, error) {
	var names []string
	ip := rawAddress(a.Ref(1), 0).ip.String()
	if err := r.ask(t, func(ctx context.Context) { names, _ = net.DefaultResolver.LookupAddr(ctx, ip) }); err != nil {
		return machine.Void(err)
	}
	if len(names) == 0 {
		return machine.Void(t.Throw(unknownHostException, ""))
	}
	return heap.Ref(host.NewString(r.VM, strings.TrimSuffix(names[0], "."))), nil
}

// isReachable tries the echo port, as the JDK does when it may not send ICMP. A refusal is an answer too.
func (r resolver) isReachable(t *machine.Thread, target, from address, timeout time.Duration, hops int) (heap.Value, error) {
	const echoPort = 7
	family, hopLimit := unix.AF_INET, option{unix.IPPROTO_IP, unix.IP_TTL}
	ipv6 := target.ip.Is6()
	if ipv6 {
		family, hopLimit = unix.AF_INET6, option{unix.IPPROTO_IPV6, unix.IPV6_UNICAST_HOPS}
	}
	number, err := openSocket(t, r.Host, family, unix.SOCK_STREAM, false)
	if err != nil {
		return machine.Void(err)
	}
	defer r.Host.Close(number) //nolint:errcheck // nothing was sent
	answered, err := host.Use(r.Host, number, func(d *host.Descriptor) (_ bool, err error) {
		if hops > 0 {
			err = hopLimit.set(d.FD, hops)
		}
		if local := from.sockaddr(0, ipv6); err == nil && from.ip.IsValid() && local != nil {
			err = unix.Bind(d.FD, local)
		}
		if err == nil {
			err = except(unix.EINPROGRESS, unix.Connect(d.FD, target.sockaddr(echoPort, ipv6)))
		}
		if err != nil {
			return false, err
		}
		return awaitConnection(t, d, timeout)
	})
	switch host.Errno(err) {
	case unix.ECONNREFUSED:
		return heap.Bool(true), nil
	case unix.ENETUNREACH, unix.EHOSTUNREACH, unix.EAFNOSUPPORT, unix.EADDRNOTAVAIL, unix.EINVAL, unix.ETIMEDOUT:
		return heap.Bool(false), nil
	}
	return heap.Bool(answered), err
}

func bindResolverConfiguration(b *machine.Bindings) {
	b.Native("fallbackDomain0", func(*machine.Thread, machine.Args) (heap.Value, error) {
		name, _ := os.Hostname() // without one there is no domain
		if _, domain, ok := strings.Cut(name, "."); ok {
			return heap.Ref(host.NewString(b.VM, domain)), nil
		}
		return heap.Ref(nil), nil
	})
}
