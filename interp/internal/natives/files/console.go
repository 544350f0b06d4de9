//go:build linux

package files

import (
	"golang.org/x/sys/unix"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/host"
)

func bindConsole(b *machine.Bindings) {
	h := host.Of(b.VM)
	terminals := func() (bits int) {
		for fd := range unix.Stderr + 1 {
			if h.IsTerminal(fd) {
				bits |= 1 << fd
			}
		}
		return bits
	}
	b.Constant("encoding", heap.Ref(nil)) // only Windows has one for its console
	b.Leaf("ttyStatus", func(*machine.Thread, machine.Args) heap.Value { return heap.Int(terminals()) })
	b.Leaf("istty", func(*machine.Thread, machine.Args) heap.Value {
		return heap.Bool(h.IsTerminal(unix.Stdin) && h.IsTerminal(unix.Stdout))
	})
	b.Native("echo", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		was, err := host.Use(h, unix.Stdin, func(d *host.Descriptor) (bool, error) { return setEcho(d.FD, a.Bool(0)) })
		return heap.Bool(was), host.ThrowIO(t, err)
	})
}

func setEcho(fd int, on bool) (was bool, err error) {
	settings, err := unix.IoctlGetTermios(fd, unix.TCGETS)
	if err != nil {
		return false, err
	}
	was = settings.Lflag&unix.ECHO != 0
	settings.Lflag &^= unix.ECHO
	if on {
		settings.Lflag |= unix.ECHO
	}
	return was, unix.IoctlSetTermios(fd, unix.TCSETS, settings)
}
