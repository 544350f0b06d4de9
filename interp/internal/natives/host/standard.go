//go:build linux

package host

import (
	"bytes"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"github.com/gojvm/gojvm/interp/internal/machine"
)

// standardStreams serves descriptors 0, 1 and 2 from the VM's options.
type standardStreams struct {
	input    sync.Once
	inputErr error
	output   sync.Mutex // one for both, which may be the same writer
}

func (h *Host) openStandardStreams() {
	for i, w := range []io.Writer{h.vm.Options.Stdout, h.vm.Options.Stderr} {
		d := borrow(w)
		if d == nil {
			if w == nil {
				w = io.Discard
			}
			d = &Descriptor{FD: -1, kind: Stream, borrowed: true, sink: w}
		}
		h.install(unix.Stdout+i, d)
	}
}

// borrow returns nil unless the stream is an open file.
func borrow(stream any) (d *Descriptor) {
	file, ok := stream.(*os.File)
	if !ok {
		return nil
	}
	if raw, err := file.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { // File.Fd would change the file's mode
			var stat unix.Stat_t
			if Repeat(func() error { return unix.Fstat(int(fd), &stat) }) == nil {
				d = &Descriptor{FD: int(fd), kind: KindOf(stat.Mode), borrowed: true}
			}
		})
	}
	return d
}

// openStandardInput puts a pipe before a reader that is no file, so that it can
// be polled and inherited. It waits for the guest's first use, since that reads ahead.
func (h *Host) openStandardInput() error {
	h.standard.input.Do(func() {
		source := h.vm.Options.Stdin
		if d := borrow(source); d != nil {
			h.install(unix.Stdin, d)
			return
		}
		var ends [2]int
		if h.standard.inputErr = unix.Pipe2(ends[:], unix.O_CLOEXEC); h.standard.inputErr != nil {
			return
		}
		h.install(unix.Stdin, &Descriptor{FD: ends[0], kind: Stream})
		feed := os.NewFile(uintptr(ends[1]), "standard input")
		h.vm.OnClose(func() { _ = feed.Close() })
		go func() {
			if source != nil {
				_, _ = io.Copy(feed, source) // to the guest, a failure is the end of input
			}
			_ = feed.Close()
		}()
	})
	return h.standard.inputErr
}

// lastWrite is how long a stopped thread waits for a write that it has begun.
const lastWrite = 100 * time.Millisecond

// write calls the writer on another goroutine, because nothing can end a call of it.
func (s *standardStreams) write(t *machine.Thread, w io.Writer, data []byte) (int, error) {
	written, stop := make(chan error, 1), make(chan struct{})
	var failure error
	stopped := t.Blocking(sync.OnceFunc(func() { close(stop) }), func() {
		go func(data []byte) {
			_, err := lockedWriter{&s.output, w}.Write(data)
			written <- err
		}(bytes.Clone(data))
		select {
		case failure = <-written:
		case <-stop:
			select {
			case failure = <-written:
			case <-time.After(lastWrite):
			}
		}
	})
	switch {
	case stopped != nil:
		return 0, stopped
	case failure != nil:
		return 0, t.Throw(IOException, failure.Error())
	}
	return len(data), nil
}

type lockedWriter struct {
	mu *sync.Mutex
	w  io.Writer
}

func (l lockedWriter) Write(data []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.w.Write(data)
}

// Sink is the writer behind a standard stream that is no file, or nil.
func (d *Descriptor) Sink() io.Writer {
	if d.sink == nil {
		return nil
	}
	return lockedWriter{&d.host.standard.output, d.sink}
}

// IsTerminal reports whether a standard stream is a terminal.
func (h *Host) IsTerminal(number int) bool {
	d := borrow([]any{h.vm.Options.Stdin, h.vm.Options.Stdout, h.vm.Options.Stderr}[number])
	return d != nil && term.IsTerminal(d.FD)
}
