//go:build linux

package host

import (
	"errors"
	"io"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"github.com/gojvm/gojvm/interp/internal/machine"
)

// A Kind says how to use a descriptor without getting stuck in the kernel.
type Kind int

const (
	// Storage, such as a file or a folder, answers by itself.
	Storage Kind = iota
	// Stream, such as a pipe or a terminal, is polled before each call. It
	// cannot be made non-blocking behind the back of the processes that share it.
	Stream
	// Socket, or a pipe that nobody shares, is always non-blocking to the kernel,
	// and is polled when it is not ready.
	Socket
)

// SocketFlags are those with which a Socket is made.
const SocketFlags = unix.SOCK_CLOEXEC | unix.SOCK_NONBLOCK

// KindOf is the kind of an open file with that st_mode, if it is not a socket of the guest's own.
func KindOf(mode uint32) Kind {
	switch mode & unix.S_IFMT {
	case unix.S_IFREG, unix.S_IFDIR, unix.S_IFBLK:
		return Storage
	}
	return Stream
}

// A Descriptor is a file or socket that a guest has open.
type Descriptor struct {
	// FD is the kernel's number, which is the guest's too except for the standard streams.
	FD int

	host     *Host
	kind     Kind
	borrowed bool      // the embedding program's, and not ours to close
	sink     io.Writer // of a standard stream that is no file; FD is then -1

	// users delays the real close until calls in progress end, so that none
	// of them meets a number that has been given to someone else.
	users       atomic.Int32
	nonblocking atomic.Bool // as the guest sees it
	preClosed   atomic.Bool
}

// Adopt hands the guest a descriptor, which must be close-on-exec, and returns its number.
func (h *Host) Adopt(fd int, kind Kind) int {
	h.install(fd, &Descriptor{FD: fd, kind: kind})
	return fd
}

func (h *Host) install(number int, d *Descriptor) {
	d.host = h
	d.users.Store(1)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.open[number] = d
}

// Use runs f on one of the guest's descriptors. Any other number is EBADF.
func Use[T any](h *Host, number int, f func(*Descriptor) (T, error)) (result T, err error) {
	if number == unix.Stdin {
		if err := h.openStandardInput(); err != nil {
			return result, err
		}
	}
	h.mu.RLock()
	d := h.open[number]
	if d != nil {
		d.users.Add(1)
	}
	h.mu.RUnlock()
	if d == nil {
		if d = h.foreign(number); d == nil {
			return result, unix.EBADF
		}
		return f(d)
	}
	defer d.release() //nolint:errcheck // whoever closed it has been answered already
	return f(d)
}

// AcceptForeignDescriptors lets the guest use any descriptor of the process, since C code may have opened it.
func (h *Host) AcceptForeignDescriptors() { h.acceptsForeign.Store(true) }

// foreign describes such a descriptor for one call, as C code may close it at any time. It is nil if there is none.
func (h *Host) foreign(number int) *Descriptor {
	var stat unix.Stat_t
	if number <= unix.Stderr || !h.acceptsForeign.Load() || unix.Fstat(number, &stat) != nil {
		return nil
	}
	d := &Descriptor{FD: number, host: h, kind: KindOf(stat.Mode)}
	flags, _ := unix.FcntlInt(uintptr(number), unix.F_GETFL, 0) // it is open
	d.nonblocking.Store(flags&unix.O_NONBLOCK != 0)
	return d
}

// Do is Use for a call that needs only the kernel's number and has no result. It repeats one that is interrupted.
func (h *Host) Do(number int, f func(fd int) error) error {
	_, err := Use(h, number, func(d *Descriptor) (struct{}, error) { return struct{}{}, Repeat(func() error { return f(d.FD) }) })
	return err
}

// Stat is fstat.
func (h *Host) Stat(number int) (stat unix.Stat_t, err error) {
	err = h.Do(number, func(fd int) error { return unix.Fstat(fd, &stat) })
	return stat, err
}

// Seek is lseek.
func (h *Host) Seek(number int, offset int64, whence int) (int64, error) { //nolint:govet // not an io.Seeker
	return Use(h, number, func(d *Descriptor) (int64, error) {
		return Retry(func() (int64, error) { return unix.Seek(d.FD, offset, whence) })
	})
}

// Queued counts the bytes that have arrived in a pipe, terminal or socket.
func (h *Host) Queued(number int) (int, error) {
	n, err := Use(h, number, func(d *Descriptor) (uint32, error) { return unix.IoctlGetUint32(d.FD, unix.TIOCINQ) })
	return int(n), err
}

// Close takes a descriptor from the guest.
func (h *Host) Close(number int) error {
	if number == unix.Stdin {
		h.standard.input.Do(func() {})
	}
	h.mu.Lock()
	d := h.open[number]
	delete(h.open, number)
	h.mu.Unlock()
	if d == nil {
		if h.foreign(number) != nil {
			return unix.Close(number)
		}
		return nil
	}
	return d.release()
}

func (d *Descriptor) release() error {
	if d.users.Add(-1) > 0 || d.borrowed {
		return nil
	}
	if err := unix.Close(d.FD); Errno(err) != unix.EINTR { // which has closed it all the same
		return err
	}
	return nil
}

// preClose ends every wait on the descriptor, now and later, with EINTR, and puts
// a dead socket in its place. The JDK closes that once its threads have left.
func (d *Descriptor) preClose() error {
	d.preClosed.Store(true)
	d.host.poller.interruptOn(d)
	if d.borrowed {
		return nil
	}
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|SocketFlags, 0)
	if err != nil {
		return nil // out of descriptors: the close that follows must not be prevented
	}
	return errors.Join(unix.Close(pair[1]), unix.Dup3(pair[0], d.FD, unix.O_CLOEXEC), unix.Close(pair[0]))
}

// Duplicate is dup.
func (d *Descriptor) Duplicate() (int, error) {
	fd, err := unix.FcntlInt(uintptr(d.FD), unix.F_DUPFD_CLOEXEC, unix.Stderr+1)
	if err != nil {
		return 0, err
	}
	return d.host.Adopt(fd, d.kind), nil
}

// CopyOver is dup2. A standard stream is replaced for the guest alone.
func (d *Descriptor) CopyOver(number int) error {
	if number > unix.Stderr {
		_, err := Use(d.host, number, func(target *Descriptor) (struct{}, error) {
			target.nonblocking.Store(!d.Blocks())
			return struct{}{}, unix.Dup3(d.FD, target.FD, unix.O_CLOEXEC)
		})
		return err
	}
	fd, err := unix.FcntlInt(uintptr(d.FD), unix.F_DUPFD_CLOEXEC, unix.Stderr+1)
	if err != nil {
		return err
	}
	err = d.host.Close(number)
	d.host.install(number, &Descriptor{FD: fd, kind: d.kind})
	return err
}

// SetBlocking says whether the guest's calls wait.
func (d *Descriptor) SetBlocking(blocking bool) error {
	d.nonblocking.Store(!blocking)
	if d.kind == Socket || d.borrowed {
		return nil
	}
	return unix.SetNonblock(d.FD, !blocking)
}

// Blocks reports whether the guest's calls wait.
func (d *Descriptor) Blocks() bool { return !d.nonblocking.Load() }

// Transfer makes a call that needs the descriptor to be ready for poll's events,
// and waits for that unless the guest has said not to.
func (d *Descriptor) Transfer(t *machine.Thread, events int16, call func() (int, error)) (n int, err error) {
	for wait := d.kind == Stream && d.Blocks() && d.sink == nil; ; wait = true {
		if wait {
			if _, err := d.Poll(t, events, Forever); err != nil {
				return 0, err
			}
		}
		if stopped := t.Blocking(nil, func() { n, err = Retry(call) }); stopped != nil {
			return 0, stopped
		}
		if Errno(err) != unix.EAGAIN || !d.Blocks() {
			return max(n, 0), err
		}
	}
}

// Read is read, which returns 0 at the end.
func (d *Descriptor) Read(t *machine.Thread, into []byte) (int, error) {
	return d.Transfer(t, unix.POLLIN, func() (int, error) { return unix.Read(d.FD, into) })
}

// pipeBuffer is PIPE_BUF: what a pipe that polls as writable takes without blocking.
const pipeBuffer = 4096

// Write is write: it takes all the data unless it fails or may not wait.
func (d *Descriptor) Write(t *machine.Thread, data []byte) (int, error) {
	if d.sink != nil {
		return d.host.standard.write(t, d.sink, data)
	}
	for done := 0; ; {
		part := data[done:]
		if d.kind == Stream && d.Blocks() {
			part = part[:min(len(part), pipeBuffer)]
		}
		n, err := d.Transfer(t, unix.POLLOUT, func() (int, error) { return unix.Write(d.FD, part) })
		if err != nil {
			if done > 0 && Errno(err) != 0 {
				return done, nil // the next call reports it
			}
			return 0, err
		}
		if done += n; done == len(data) || !d.Blocks() {
			return done, nil
		}
	}
}

// WriteAll writes until it has written everything or fails.
func (d *Descriptor) WriteAll(t *machine.Thread, data []byte) error {
	for len(data) > 0 {
		n, err := d.Write(t, data)
		if err != nil {
			return err
		}
		data = data[n:]
	}
	return nil
}

// Kind is the descriptor's kind.
func (d *Descriptor) Kind() Kind { return d.kind }
