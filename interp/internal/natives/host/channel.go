//go:build linux

package host

import (
	"cmp"
	"encoding/binary"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// The values of sun.nio.ch.IOStatus, which channels' natives return in place of a count.
const (
	EOF             = -1
	Unavailable     = -2
	Interrupted     = -3
	UnsupportedCase = -6
)

// Status is the result of a channel's native. Errors that are no IOStatus stay errors.
func Status(n int, err error) (heap.Value, error) {
	switch Errno(err) {
	case unix.EAGAIN:
		return heap.Int(Unavailable), nil
	case unix.EINTR:
		return heap.Int(Interrupted), nil
	}
	return heap.Long(n), err
}

// A Thrower turns a system's error into the exception that some natives throw for it.
type Thrower func(t *machine.Thread, err error) error

// A Method is a native that works on an open descriptor.
type Method func(t *machine.Thread, d *Descriptor, a machine.Args) (heap.Value, error)

// A Binder binds static natives whose first argument is a descriptor.
type Binder struct {
	*machine.Bindings
	Host  *Host
	Throw Thrower
}

// NewBinder makes a Binder whose natives fail as throw says.
func NewBinder(b *machine.Bindings, throw Thrower) Binder { return Binder{b, Of(b.VM), throw} }

// Func binds natives of any shape.
func (b Binder) Func(names string, f machine.Native) {
	b.Native(names, func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		result, err := f(t, a)
		if err != nil {
			return machine.Void(b.Throw(t, err))
		}
		return result, nil
	})
}

// OnObject binds natives whose argument i is a FileDescriptor.
func (b Binder) OnObject(names string, i int, f Method) {
	b.on(names, f, func(a machine.Args) int { return b.Host.Number(a.Ref(i)) })
}

// OnNumber binds natives whose first argument is a descriptor's number.
func (b Binder) OnNumber(names string, f Method) {
	b.on(names, f, func(a machine.Args) int { return a.Int(0) })
}

func (b Binder) on(names string, f Method, number func(machine.Args) int) {
	b.Func(names, func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		return Use(b.Host, number(a), func(d *Descriptor) (heap.Value, error) { return f(t, d, a) })
	})
}

// Reads binds a NativeDispatcher's read0 and readv0.
func (b Binder) Reads() {
	b.OnObject("read0", 0, func(t *machine.Thread, d *Descriptor, a machine.Args) (heap.Value, error) {
		n, err := d.Read(t, Memory(a.Long(1), a.Int(2)))
		return Status(cmp.Or(n, EOF), err)
	})
	b.OnObject("readv0", 0, func(t *machine.Thread, d *Descriptor, a machine.Args) (heap.Value, error) {
		n, err := d.Transfer(t, unix.POLLIN, func() (int, error) { return unix.Readv(d.FD, vectors(a.Long(1), a.Int(2))) })
		return Status(cmp.Or(n, EOF), err)
	})
}

// Writes binds a NativeDispatcher's write0 and writev0.
func (b Binder) Writes() {
	b.OnObject("write0", 0, func(t *machine.Thread, d *Descriptor, a machine.Args) (heap.Value, error) {
		return Status(d.Write(t, Memory(a.Long(1), a.Int(2))))
	})
	b.OnObject("writev0", 0, func(t *machine.Thread, d *Descriptor, a machine.Args) (heap.Value, error) {
		return Status(d.writeVectors(t, vectors(a.Long(1), a.Int(2))))
	})
}

// Closes binds a NativeDispatcher's close0, preClose0 and dup0.
func (b Binder) Closes() {
	b.Func("close0", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
		return machine.Void(b.Host.Close(b.Host.Number(a.Ref(0))))
	})
	b.OnObject("preClose0", 0, func(_ *machine.Thread, d *Descriptor, _ machine.Args) (heap.Value, error) {
		return machine.Void(d.preClose())
	})
	b.OnObject("dup0", 0, func(_ *machine.Thread, d *Descriptor, a machine.Args) (heap.Value, error) {
		return machine.Void(d.CopyOver(b.Host.Number(a.Ref(1))))
	})
}

// vectors views an array of struct iovec.
func vectors(address int64, n int) [][]byte {
	const wordSize = 8
	parts := make([][]byte, n)
	for i := range parts {
		entry := Memory(address+int64(i)*2*wordSize, 2*wordSize)
		parts[i] = Memory(int64(binary.NativeEndian.Uint64(entry)), int(binary.NativeEndian.Uint64(entry[wordSize:])))
	}
	return parts
}

func (d *Descriptor) writeVectors(t *machine.Thread, parts [][]byte) (int, error) {
	if d.sink != nil || d.kind == Stream && d.Blocks() {
		return d.Write(t, slices.Concat(parts...))
	}
	n, err := d.Transfer(t, unix.POLLOUT, func() (int, error) { return unix.Writev(d.FD, parts) })
	if err != nil || !d.Blocks() {
		return n, err
	}
	// A blocking write takes everything.
	skip := n
	for _, part := range parts {
		rest := part[min(skip, len(part)):]
		if skip -= len(part) - len(rest); len(rest) == 0 {
			continue
		}
		written, err := d.Write(t, rest)
		if err != nil && Errno(err) == 0 {
			return 0, err
		}
		if n += written; written < len(rest) {
			break
		}
	}
	return n, nil
}
