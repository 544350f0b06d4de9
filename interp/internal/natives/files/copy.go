//go:build linux

package files

import (
	"golang.org/x/sys/unix"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/host"
)

func bindLinuxNativeDispatcher(b *machine.Bindings) {
	d := newDispatcher(b)
	d.Nothing("init")
	d.bindMounts()
	d.OnNumber("posix_fadvise", func(_ *machine.Thread, file *host.Descriptor, a machine.Args) (heap.Value, error) {
		return errnoResult(unix.Fadvise(file.FD, a.Long(1), a.Long(2), a.Int(3)))
	})
	d.bindCopy("directCopy0")
}

func bindCopy(b *machine.Bindings) { newDispatcher(b).bindCopy("transfer bufferedCopy0") }

// bindCopy binds natives that take (target, source, ..., the address of a flag that cancels).
func (d dispatcher) bindCopy(names string) {
	d.OnNumber(names, func(t *machine.Thread, target *host.Descriptor, a machine.Args) (heap.Value, error) {
		return host.Use(d.Host, a.Int(1), func(source *host.Descriptor) (heap.Value, error) {
			return machine.Void(copyFile(t, target, source, a.Long(len(a)-1)))
		})
	})
}

func copyFile(t *machine.Thread, target, source *host.Descriptor, cancelFlag int64) error {
	const step = 1 << 20 // between looks at the flag
	inKernel := func() (int, error) {
		return target.Transfer(t, unix.POLLOUT, func() (int, error) { return unix.CopyFileRange(source.FD, nil, target.FD, nil, step, 0) })
	}
	// Files of /proc look empty to the kernel's copy.
	copySome := inKernel
	if n, err := inKernel(); cannotCopy(err) || n == 0 && err == nil {
		copySome = throughBuffer(t, target, source)
	} else if err != nil {
		return err
	}
	for {
		if cancelFlag != 0 && heap.PlaceAt(nil, cancelFlag).LoadVolatile(heap.KindInt).Bool() {
			return unix.ECANCELED
		}
		if n, err := copySome(); n == 0 || err != nil {
			return err
		}
	}
}

func throughBuffer(t *machine.Thread, target, source *host.Descriptor) func() (int, error) {
	buffer := make([]byte, 64<<10)
	return func() (int, error) {
		n, err := source.Read(t, buffer)
		if err != nil {
			return 0, err
		}
		return n, target.WriteAll(t, buffer[:n])
	}
}
