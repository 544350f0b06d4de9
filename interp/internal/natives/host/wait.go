//go:build linux

package host

import (
	"encoding/binary"
	"sync"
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

// waits knows who is waiting in poll. Each waiter also watches an eventfd, its
// bell, which does the job of the signal that HotSpot would send.
type waits struct {
	sync.Mutex
	byThread map[int64]*waiter
	spare    []int // silent bells
	left     sync.Cond
}

type waiter struct {
	on   *Descriptor
	bell int
	rung bool
}

// threadID names a thread to signal. It is positive.
func threadID(t *machine.Thread) int64 { return int64(uintptr(unsafe.Pointer(t))) }

func (w *waits) enter(thread int64, on *Descriptor) (bell int, err error) {
	w.Lock()
	defer w.Unlock()
	if last := len(w.spare) - 1; last >= 0 {
		bell, w.spare = w.spare[last], w.spare[:last]
	} else if bell, err = unix.Eventfd(0, unix.EFD_CLOEXEC|unix.EFD_NONBLOCK); err != nil {
		return 0, err
	}
	if w.byThread == nil {
		w.byThread = map[int64]*waiter{}
	}
	w.byThread[thread] = &waiter{on: on, bell: bell}
	return bell, nil
}

func (w *waits) leave(thread int64) {
	w.Lock()
	defer w.Unlock()
	leaving := w.byThread[thread]
	delete(w.byThread, thread)
	w.left.Broadcast()
	if leaving.rung {
		_ = unix.Close(leaving.bell) // an eventfd has nothing to lose
	} else {
		w.spare = append(w.spare, leaving.bell)
	}
}

func (w *waiter) ring() {
	w.rung = true
	_, _ = Ring(w.bell) // fails only when the counter is full, and so has been rung
}

// Ring makes an eventfd readable.
func Ring(eventFD int) (int, error) {
	return unix.Write(eventFD, binary.NativeEndian.AppendUint64(nil, 1))
}

// evict wakes those who wait on a descriptor, and returns when they have left the kernel.
func (w *waits) evict(on *Descriptor) {
	w.Lock()
	defer w.Unlock()
	for {
		found := false
		for _, waiting := range w.byThread {
			if waiting.on == on {
				found = true
				waiting.ring()
			}
		}
		if !found {
			return
		}
		w.left.Wait()
	}
}

func (w *waits) free() {
	w.Lock()
	defer w.Unlock()
	for _, bell := range w.spare {
		_ = unix.Close(bell) // an eventfd has nothing to lose
	}
	w.spare = nil
}

// signal ends a thread's wait, if it is in one, with EINTR.
func (h *Host) signal(thread int64) {
	h.waits.Lock()
	defer h.waits.Unlock()
	if waiting := h.waits.byThread[thread]; waiting != nil {
		waiting.ring()
	}
}

// Poll waits for events and returns those that happened, which are none if the time ran out.
func (d *Descriptor) Poll(t *machine.Thread, events int16, timeout time.Duration) (int16, error) {
	fds := [2]unix.PollFd{{Fd: int32(d.FD), Events: events}}
	_, err := d.host.poll(t, d, fds[:1], timeout)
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
		if ready, err = pollFor(fds, 0); ready > 0 || err != nil || timeout == 0 {
			return ready, err
		}
	}
	thread := threadID(t)
	bell, err := h.waits.enter(thread, on)
	if err != nil {
		return 0, err
	}
	defer h.waits.leave(thread)
	if on != nil && on.preClosed.Load() {
		return 0, unix.EINTR
	}
	watched := append(fds, unix.PollFd{Fd: int32(bell), Events: unix.POLLIN}) // copied back below
	if stopped := t.Blocking(func() { h.signal(thread) }, func() { ready, err = pollFor(watched, timeout) }); stopped != nil {
		return 0, stopped
	}
	if watched[len(fds)].Revents != 0 {
		return 0, unix.EINTR
	}
	copy(fds, watched)
	return ready, err
}

func pollFor(fds []unix.PollFd, timeout time.Duration) (int, error) {
	var limit *unix.Timespec
	if timeout >= 0 {
		limit = new(unix.NsecToTimespec(int64(timeout))) // the kernel counts it down
	}
	return Retry(func() (int, error) { return unix.Ppoll(fds, limit, nil) })
}
