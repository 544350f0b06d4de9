//go:build linux

package sockets

import (
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// Register adds the package's natives.
func Register(r *machine.Registry) {
	r.Class("sun/nio/ch/Net", bindNet)
	r.Class("sun/nio/ch/SocketDispatcher", bindSocketDispatcher)
	r.Class("sun/nio/ch/UnixAsynchronousSocketChannelImpl", bindAsynchronousSocketChannel)
	r.Class("sun/nio/ch/DatagramChannelImpl", bindDatagramChannel)
	r.Class("sun/nio/ch/DatagramDispatcher", bindDatagramDispatcher)
	r.Class("sun/nio/ch/NativeSocketAddress", bindNativeSocketAddress)
	r.Class("sun/nio/ch/UnixDomainSockets", bindUnixDomainSockets)
	r.Class("sun/nio/ch/InheritedChannel", bindInheritedChannel)
	r.Class("jdk/net/LinuxSocketOptions", bindLinuxSocketOptions)
	r.Class("sun/net/PortConfig", bindPortConfig)

	r.Class("sun/nio/ch/EPoll", bindEPoll)
	r.Class("sun/nio/ch/EventFD", bindEventFD)
	r.Class("sun/nio/ch/PollSelectorImpl", bindPollSelector)

	for _, class := range []string{"InetAddress", "InetAddressImplFactory", "Inet4Address", "Inet6Address", "DatagramPacket"} {
		r.Class("java/net/"+class, bindInetAddress)
	}
	r.Class("java/net/Inet4AddressImpl", bindInet4AddressImpl)
	r.Class("java/net/Inet6AddressImpl", bindInet6AddressImpl)
	r.Class("java/net/NetworkInterface", bindNetworkInterface)
	r.Class("sun/net/dns/ResolverConfigurationImpl", bindResolverConfiguration)
	r.Class("sun/net/spi/DefaultProxySelector", func(b *machine.Bindings) {
		b.Constant("init", heap.Bool(false)) // no desktop's proxy settings, as when GNOME's libraries are absent
	})
}
