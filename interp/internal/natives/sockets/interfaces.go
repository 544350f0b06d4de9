//go:build linux

package sockets

import (
	"cmp"
	"encoding/binary"
	"net"
	"net/netip"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/host"
)

// A link is a network interface that has addresses.
type link struct {
	name     string
	index    int
	bindings []binding
	aliases  []*link // such as eth0:1
}

type binding struct {
	address
	broadcast    netip.Addr
	prefixLength int
}

// readLinks asks the kernel. The JDK lists interfaces, and their addresses, last first.
func readLinks(ipv6 bool) (links []*link, err error) {
	devices, err := net.Interfaces()
	if err != nil {
		return nil, err
	}
	table, err := syscall.NetlinkRIB(unix.RTM_GETADDR, unix.AF_UNSPEC)
	if err != nil {
		return nil, err
	}
	messages, err := syscall.ParseNetlinkMessage(table)
	for _, message := range messages {
		found, index, label := parseBinding(&message)
		device := slices.IndexFunc(devices, func(d net.Interface) bool { return d.Index == index })
		if device < 0 || !found.ip.IsValid() || found.ip.Is6() && !ipv6 {
			continue
		}
		if owner := addBinding(&links, devices[device].Name, index, found); strings.Contains(label, ":") {
			addBinding(&owner.aliases, label, index, found)
		}
	}
	return links, err
}

func addBinding(links *[]*link, name string, index int, b binding) *link {
	i := slices.IndexFunc(*links, func(l *link) bool { return l.name == name })
	if i < 0 {
		i, *links = 0, slices.Insert(*links, 0, &link{name: name, index: index})
	}
	owner := (*links)[i]
	owner.bindings = slices.Insert(owner.bindings, 0, b)
	return owner
}

// parseBinding reads an RTM_NEWADDR message; see rtnetlink(7).
func parseBinding(message *syscall.NetlinkMessage) (b binding, index int, label string) {
	var header unix.IfAddrmsg
	if _, err := binary.Decode(message.Data, binary.NativeEndian, &header); err != nil || message.Header.Type != unix.RTM_NEWADDR {
		return b, 0, ""
	}
	attributes, _ := syscall.ParseNetlinkRouteAttr(message) // without them it has no address, and is skipped
	for _, attribute := range attributes {
		ip, _ := netip.AddrFromSlice(attribute.Value)
		switch attribute.Attr.Type {
		case unix.IFA_ADDRESS: // the peer's, if IFA_LOCAL is there too
			b.ip = cmp.Or(b.ip, ip)
		case unix.IFA_LOCAL:
			b.ip = ip
		case unix.IFA_BROADCAST:
			b.broadcast = ip
		case unix.IFA_LABEL:
			label = unix.ByteSliceToString(attribute.Value)
		}
	}
	b.prefixLength = int(header.Prefixlen)
	if b.ip.Is6() {
		b.scope = header.Index
	}
	return b, int(header.Index), label
}

type interfaces struct{ host.Binder }

func bindNetworkInterface(b *machine.Bindings) {
	n := interfaces{host.NewBinder(b, throwPlain)}
	n.Nothing("init")
	n.Func("getAll", func(t *machine.Thread, _ machine.Args) (heap.Value, error) {
		links, err := n.links(t)
		if err != nil || len(links) == 0 {
			return machine.Void(err)
		}
		return machine.Result(n.objects(t, links, nil))
	})
	hasAddress := func(l *link, a machine.Args) bool {
		wanted := addressOf(b.VM, a.Ref(0)).ip
		return slices.ContainsFunc(l.bindings, func(b binding) bool { return b.ip == wanted })
	}
	n.finder("getByName0", func(l *link, a machine.Args) bool { return l.name == b.VM.GoString(a.Ref(0)) })
	n.finder("getByIndex0", func(l *link, a machine.Args) bool { return l.index == a.Int(0) })
	n.finder("getByInetAddress0", hasAddress)
	n.Func("boundInetAddress0", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		links, err := n.links(t)
		return heap.Bool(slices.ContainsFunc(links, func(l *link) bool { return hasAddress(l, a) })), err
	})
	for name, flags := range map[string]net.Flags{
		"isUp0": net.FlagUp | net.FlagRunning, "isLoopback0": net.FlagLoopback, "isP2P0": net.FlagPointToPoint, "supportsMulticast0": net.FlagMulticast,
	} {
		n.property(name, func(device *net.Interface) heap.Value { return heap.Bool(device.Flags&flags == flags) })
	}
	n.property("getMTU0", func(device *net.Interface) heap.Value { return heap.Int(device.MTU) })
	n.property("getMacAddr0", func(device *net.Interface) heap.Value {
		if len(device.HardwareAddr) == 0 {
			return heap.Ref(nil)
		}
		return heap.Ref(b.VM.NewBytes(device.HardwareAddr))
	})
}

// property binds a native whose last argument is an interface's index.
func (n interfaces) property(name string, of func(*net.Interface) heap.Value) {
	n.Func(name, func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
		device, err := net.InterfaceByIndex(a.Int(len(a) - 1))
		if err != nil {
			return machine.Void(cmp.Or(host.Errno(err), unix.ENODEV))
		}
		return of(device), nil
	})
}

func (n interfaces) links(t *machine.Thread) ([]*link, error) {
	if err := n.Host.PermitNetwork(t); err != nil {
		return nil, err
	}
	p, err := protocolsOf(t, n.VM)
	if err != nil {
		return nil, err
	}
	return readLinks(p.ipv6)
}

func (n interfaces) finder(name string, matches func(*link, machine.Args) bool) {
	n.Func(name, func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		links, err := n.links(t)
		for _, l := range links {
			alias := slices.IndexFunc(l.aliases, func(l *link) bool { return matches(l, a) })
			if !matches(l, a) && alias < 0 {
				continue
			}
			o, err := n.object(t, l, nil)
			if err == nil && !matches(l, a) {
				o = fieldOf(o, "childs").Ref.Refs()[alias]
			}
			return machine.Result(o, err)
		}
		return machine.Void(err)
	})
}

func (n interfaces) objects(t *machine.Thread, links []*link, parent *heap.Object) (_ *heap.Object, err error) {
	objects := make([]*heap.Object, len(links))
	for i, l := range links {
		if objects[i], err = n.object(t, l, parent); err != nil {
			return nil, err
		}
	}
	return host.NewArray(n.Class, objects), nil
}

const interfaceAddress = "java/net/InterfaceAddress"

func (n interfaces) object(t *machine.Thread, l *link, parent *heap.Object) (*heap.Object, error) {
	o := n.Class.Allocate()
	aliases, err := n.objects(t, l.aliases, o)
	if err != nil {
		return nil, err
	}
	addresses, bindings := make([]*heap.Object, len(l.bindings)), make([]*heap.Object, len(l.bindings))
	for i, b := range l.bindings {
		if bindings[i], err = n.bindingObject(t, b, o); err != nil {
			return nil, err
		}
		addresses[i] = fieldOf(bindings[i], "address").Ref
	}
	name := heap.Ref(host.NewString(n.VM, l.name))
	host.FieldsOf(n.VM, n.Class.Def.Name(), "name displayName index addrs bindings childs parent virtual").Set(o,
		name, name, heap.Int(l.index),
		heap.Ref(host.NewArray(n.VM.JDKClass("java/net/InetAddress"), addresses)), heap.Ref(host.NewArray(n.VM.JDKClass(interfaceAddress), bindings)),
		heap.Ref(aliases), heap.Ref(parent), heap.Bool(parent != nil))
	return o, nil
}

func (n interfaces) bindingObject(t *machine.Thread, b binding, owner *heap.Object) (*heap.Object, error) {
	ip, err := b.object(t, n.VM, nil)
	var broadcast, o *heap.Object
	if err == nil && b.broadcast.IsValid() {
		broadcast, err = address{ip: b.broadcast}.object(t, n.VM, nil)
	}
	if err == nil {
		o, err = t.Construct(interfaceAddress, "()V")
	}
	if err != nil {
		return nil, err
	}
	if b.ip.Unmap().Is6() {
		host.FieldsOf(n.VM, "java/net/Inet6Address$Inet6AddressHolder", "scope_ifname scope_ifname_set").
			Set(fieldOf(ip, "holder6").Ref, heap.Ref(owner), heap.Bool(true))
	}
	host.FieldsOf(n.VM, interfaceAddress, "address broadcast maskLength").Set(o, heap.Ref(ip), heap.Ref(broadcast), heap.Int(b.prefixLength))
	return o, nil
}
