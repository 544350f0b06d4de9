//go:build linux

package sockets

import (
	"cmp"

	"golang.org/x/sys/unix"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/host"
)

// An option is a socket option whose value is an int.
type option struct{ level, name int }

func (o option) get(fd int) (int, error) { return unix.GetsockoptInt(fd, o.level, o.name) }

func (o option) set(fd, value int) error { return unix.SetsockoptInt(fd, o.level, o.name, value) }

func (o option) getter(_ *machine.Thread, d *host.Descriptor, _ machine.Args) (heap.Value, error) {
	return host.Int(o.get(d.FD))
}

func (o option) setter(_ *machine.Thread, d *host.Descriptor, a machine.Args) (heap.Value, error) {
	return machine.Void(o.set(d.FD, a.Int(1)))
}

func (o option) supported(*machine.Thread, machine.Args) (heap.Value, error) {
	return heap.Bool(supports(unix.AF_INET, &o) || supports(unix.AF_INET6, &o)), nil
}

// The options whose values Java sees differently.
var (
	linger        = option{unix.SOL_SOCKET, unix.SO_LINGER}
	sendBuffer    = option{unix.SOL_SOCKET, unix.SO_SNDBUF}
	receiveBuffer = option{unix.SOL_SOCKET, unix.SO_RCVBUF}
	typeOfService = option{unix.IPPROTO_IP, unix.IP_TOS}
)

func bindOptions(b host.Binder) {
	b.Native("isReusePortAvailable0", option{unix.SOL_SOCKET, unix.SO_REUSEPORT}.supported)
	b.OnObject("getIntOption0", 0, func(_ *machine.Thread, d *host.Descriptor, a machine.Args) (heap.Value, error) {
		o, converts := option{a.Int(2), a.Int(3)}, a.Bool(1)
		if o == linger {
			setting, err := unix.GetsockoptLinger(d.FD, o.level, o.name)
			if err != nil || setting.Onoff == 0 {
				return host.Int(-1, err)
			}
			return heap.Int(setting.Linger), nil
		}
		value, err := o.get(d.FD)
		if converts && (o == sendBuffer || o == receiveBuffer) {
			value /= 2 // the kernel doubles what it is given
		}
		return host.Int(value, err)
	})
	b.OnObject("setIntOption0", 0, func(_ *machine.Thread, d *host.Descriptor, a machine.Args) (heap.Value, error) {
		o, converts, value := option{a.Int(2), a.Int(3)}, a.Bool(1), a.Int(4)
		switch {
		case o == linger:
			return machine.Void(unix.SetsockoptLinger(d.FD, o.level, o.name, &unix.Linger{Onoff: heap.Bool(value >= 0).Int(), Linger: int32(max(value, 0))}))
		case converts && o == typeOfService:
			value &= 0xfe // the lowest bit must be zero (RFC 1349)
		}
		return machine.Void(o.set(d.FD, value))
	})
}

func bindLinuxSocketOptions(bindings *machine.Bindings) {
	b := host.NewBinder(bindings, throwingOn(unix.ENOPROTOOPT, machine.UnsupportedOperationException, "unsupported socket option", throwPlain))
	idle := option{unix.SOL_TCP, unix.TCP_KEEPIDLE}
	quickAck := option{unix.SOL_TCP, unix.TCP_QUICKACK}
	napiID := option{unix.SOL_SOCKET, unix.SO_INCOMING_NAPI_ID}
	for name, o := range map[string]option{
		"TcpKeepAliveTime0": idle, "TcpKeepAliveProbes0": {unix.SOL_TCP, unix.TCP_KEEPCNT}, "TcpKeepAliveIntvl0": {unix.SOL_TCP, unix.TCP_KEEPINTVL},
		"QuickAck0": quickAck, "IncomingNapiId0": napiID,
	} {
		b.OnNumber("get"+name, o.getter)
		b.OnNumber("set"+name, o.setter)
	}
	b.Native("keepAliveOptionsSupported0", idle.supported)
	b.Native("quickAckSupported0", quickAck.supported)
	b.Native("incomingNapiIdSupported0", napiID.supported)
	b.OnNumber("getSoPeerCred0", func(_ *machine.Thread, d *host.Descriptor, _ machine.Args) (heap.Value, error) {
		peer, err := unix.GetsockoptUcred(d.FD, unix.SOL_SOCKET, unix.SO_PEERCRED)
		if err != nil || int32(peer.Uid) == -1 {
			return machine.Void(cmp.Or[error](err, unix.ENOTCONN))
		}
		return heap.Long(uint64(peer.Uid)<<32 | uint64(peer.Gid)), nil
	})
	discovery := map[bool]option{false: {unix.IPPROTO_IP, unix.IP_MTU_DISCOVER}, true: {unix.IPPROTO_IPV6, unix.IPV6_MTU_DISCOVER}} // by isIPv6
	b.OnNumber("getIpDontFragment0", func(_ *machine.Thread, d *host.Descriptor, a machine.Args) (heap.Value, error) {
		mode, err := discovery[a.Bool(1)].get(d.FD)
		return heap.Bool(mode == unix.IP_PMTUDISC_DO), err
	})
	b.OnNumber("setIpDontFragment0", func(_ *machine.Thread, d *host.Descriptor, a machine.Args) (heap.Value, error) {
		mode := unix.IP_PMTUDISC_DONT
		if a.Bool(1) {
			mode = unix.IP_PMTUDISC_DO
		}
		err := discovery[false].set(d.FD, mode) // a socket of IPv6 carries IPv4 too
		if err == nil && a.Bool(2) {
			err = discovery[true].set(d.FD, mode)
		}
		return machine.Void(err)
	})
}
