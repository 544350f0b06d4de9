//go:build linux

package host

import (
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/gojvm/gojvm/interp/internal/machine"
)

// Forever is the timeout of a wait that has none.
const Forever time.Duration = -1

// Millis is a timeout as poll takes it: in milliseconds, and none if negative.
func Millis(timeout int64) time.Duration {
	const longest = 1<<31 - 1
	return max(Forever, time.Duration(max(-1, min(timeout, longest)))*time.Millisecond)
}

// threadID names a thread to signal. It is positive.
func threadID(t *machine.Thread) int64 { return int64(uintptr(unsafe.Pointer(t))) }

// Poll waits for events and returns those that happened, which are none if the time ran out.
func (d *Descriptor) Poll(t *machine.Thread, events int16, timeout time.Duration) (int16, error) {
	fds := []unix.PollFd{{Fd: int32(d.FD), Events: events}}
	_, err := d.host.poll(t, d, fds, timeout)
	return fds[0].Revents, err
}

// Poll is poll, on the kernel's numbers.
func (h *Host) Poll(t *machine.Thread, fds []unix.PollFd, timeout time.Duration) (int, error) {
	return h.poll(t, nil, fds, timeout)
}

// Pause waits a little before another try at something that cannot be polled for.
func (h *Host) Pause(t *machine.Thread) error {
	_, err := h.poll(t, nil, nil, 5*time.Millisecond)
	return err
}

func (h *Host) poll(t *machine.Thread, on *Descriptor, fds []unix.PollFd, timeout time.Duration) (ready int, err error) {
	// A Socket is polled because it has just been found not ready. Others mostly are ready.
	if timeout == 0 || on == nil || on.kind != Socket {
		if ready, err = pollNow(fds); ready > 0 || err != nil || timeout == 0 {
			return ready, err
		}
	}
	w := &waiter{thread: threadID(t), on: on, fds: fds, wake: make(chan struct{}, 1)}
	if err := h.poller.enter(w); err != nil {
		return 0, err
	}
	defer h.poller.leave(w)
	if on != nil && on.preClosed.Load() {
		return 0, unix.EINTR
	}
	if stopped := t.Blocking(w.interrupt, func() { ready, err = h.poller.await(w, timeout) }); stopped != nil {
		return 0, stopped
	}
	return ready, err
}

// pollNow is poll with no time to wait.
func pollNow(fds []unix.PollFd) (int, error) {
	return Retry(func() (int, error) { return unix.Poll(fds, 0) })
}
