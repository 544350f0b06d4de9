//go:build linux

package host

import (
	"math"

	"golang.org/x/sys/unix"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// Register adds the natives that files and sockets both need.
func Register(r *machine.Registry) {
	r.Class("sun/nio/ch/NativeThread", bindNativeThread)
	r.Class("sun/nio/ch/IOUtil", bindIOUtil)
	r.Class("sun/nio/ch/UnixDispatcher", func(b *machine.Bindings) {
		b.Nothing("init")
		NewBinder(b, ThrowIO).Closes()
	})
}

func bindNativeThread(b *machine.Bindings) {
	h := Of(b.VM)
	b.Nothing("init")
	b.Constant("supportPendingSignals0", heap.Bool(false))
	b.Leaf("current current0", func(t *machine.Thread, _ machine.Args) heap.Value { return heap.Long(threadID(t)) })
	b.Leaf("signal signal0", func(_ *machine.Thread, a machine.Args) heap.Value {
		h.poller.interrupt(a.Long(0))
		return heap.Value{}
	})
}

func bindIOUtil(bindings *machine.Bindings) {
	const maxVectors = 1024 // the kernel's UIO_MAXIOV
	b := NewBinder(bindings, ThrowIO)
	h := b.Host
	b.Nothing("initIDs")
	b.Constant("iovMax", heap.Int(maxVectors))
	b.Constant("writevMax", heap.Long(math.MaxInt32))
	b.Func("fdVal", func(t *machine.Thread, a machine.Args) (heap.Value, error) { return heap.Int(h.Number(a.Ref(0))), nil })
	b.Func("setfdVal", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
		h.SetNumber(a.Ref(0), a.Int(1))
		return machine.Void(nil)
	})
	b.Func("fdLimit", func(*machine.Thread, machine.Args) (heap.Value, error) {
		var limit unix.Rlimit
		err := unix.Getrlimit(unix.RLIMIT_NOFILE, &limit)
		return Int(int(min(limit.Max, math.MaxInt32)), err)
	})
	b.OnObject("configureBlocking", 0, func(_ *machine.Thread, d *Descriptor, a machine.Args) (heap.Value, error) {
		return machine.Void(d.SetBlocking(a.Bool(1)))
	})
	b.Func("makePipe", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
		var ends [2]int
		if err := unix.Pipe2(ends[:], unix.O_CLOEXEC|unix.O_NONBLOCK); err != nil {
			return machine.Void(err)
		}
		for _, fd := range ends {
			d := &Descriptor{FD: fd, kind: Socket}
			d.nonblocking.Store(!a.Bool(0))
			h.install(fd, d)
		}
		return heap.Long(ends[0]<<32 | ends[1]), nil
	})
	b.OnNumber("write1", func(t *machine.Thread, d *Descriptor, a machine.Args) (heap.Value, error) {
		return Status(d.Write(t, []byte{byte(a.Int(1))}))
	})
	b.OnNumber("drain1", func(t *machine.Thread, d *Descriptor, _ machine.Args) (heap.Value, error) {
		n, err := d.Read(t, make([]byte, 1))
		if Errno(err) == unix.EAGAIN {
			return heap.Int(0), nil
		}
		return Status(n, err)
	})
	b.OnNumber("drain", func(t *machine.Thread, d *Descriptor, _ machine.Args) (heap.Value, error) {
		var scratch [16]byte
		for drained := false; ; drained = true {
			n, err := d.Read(t, scratch[:])
			if Errno(err) == unix.EAGAIN {
				return heap.Bool(drained), nil
			}
			if n < len(scratch) {
				return heap.Bool(drained || n > 0), err
			}
		}
	})
}
