//go:build linux

package host

import (
	"errors"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// A poller lets threads wait for descriptors without holding threads of the system. They share one
// epoll instance, which Go's own poller watches. Go could not watch theirs: it would
// have to own them, and make them non-blocking for all who share them.
type poller struct {
	mu       sync.Mutex
	file     *os.File // nil until the first wait
	epoll    int
	byFD     map[int32][]interest
	byThread map[int64]*waiter
}

// A waiter is a call of poll in progress.
type waiter struct {
	thread      int64
	on          *Descriptor // if it is for one of the guest's
	fds         []unix.PollFd
	wake        chan struct{} // holds at most one token
	interrupted atomic.Bool
}

type interest struct {
	*waiter
	events int16
}

func (w *waiter) signal() {
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

// interrupt ends the wait with EINTR, as the signal does that HotSpot would send.
func (w *waiter) interrupt() {
	w.interrupted.Store(true)
	w.signal()
}

func (p *poller) start() error {
	epoll, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return err
	}
	if err := unix.SetNonblock(epoll, true); err != nil { // or Go would not watch it
		return errors.Join(err, unix.Close(epoll))
	}
	p.file, p.epoll = os.NewFile(uintptr(epoll), "epoll"), epoll
	p.byFD, p.byThread = map[int32][]interest{}, map[int64]*waiter{}
	raw, err := p.file.SyscallConn()
	if err == nil {
		go raw.Read(p.dispatch) //nolint:errcheck // it ends with an error when the file is closed
	}
	return err
}

// dispatch wakes all who wait for a descriptor that has an event. Each looks for itself.
func (p *poller) dispatch(epoll uintptr) (done bool) {
	var events [64]unix.EpollEvent
	for n := len(events); n == len(events); {
		n, _ = Retry(func() (int, error) { return unix.EpollWait(int(epoll), events[:], 0) }) // its arguments are good
		p.mu.Lock()
		for _, event := range events[:max(n, 0)] {
			for _, waiting := range p.byFD[event.Fd] {
				waiting.signal()
			}
		}
		p.mu.Unlock()
	}
	return false
}

func (p *poller) enter(w *waiter) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.file == nil {
		if err := p.start(); err != nil {
			return err
		}
	}
	p.byThread[w.thread] = w
	for _, fd := range w.fds {
		p.byFD[fd.Fd] = append(p.byFD[fd.Fd], interest{w, fd.Events})
	}
	return nil
}

// leave need not tell the kernel: a descriptor gives one event at most, and goes when it is closed.
func (p *poller) leave(w *waiter) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.byThread, w.thread)
	for _, fd := range w.fds {
		if p.byFD[fd.Fd] = slices.DeleteFunc(p.byFD[fd.Fd], func(i interest) bool { return i.waiter == w }); len(p.byFD[fd.Fd]) == 0 {
			delete(p.byFD, fd.Fd)
		}
	}
}

// arm asks for the next event on each of the waiter's descriptors. epoll's bits are poll's.
func (p *poller) arm(w *waiter) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, fd := range w.fds {
		event := unix.EpollEvent{Events: unix.EPOLLONESHOT, Fd: fd.Fd}
		for _, waiting := range p.byFD[fd.Fd] {
			event.Events |= uint32(uint16(waiting.events))
		}
		err := unix.EpollCtl(p.epoll, unix.EPOLL_CTL_MOD, int(fd.Fd), &event)
		if Errno(err) == unix.ENOENT {
			err = unix.EpollCtl(p.epoll, unix.EPOLL_CTL_ADD, int(fd.Fd), &event)
		}
		// poll skips a negative number, and has found a file that epoll refuses as ready as it will ever be.
		if err != nil && fd.Fd >= 0 && Errno(err) != unix.EPERM {
			return err
		}
	}
	return nil
}

// await is poll, for a waiter that has entered.
func (p *poller) await(w *waiter, timeout time.Duration) (ready int, err error) {
	var expired <-chan time.Time
	if timeout != Forever {
		timer := time.NewTimer(timeout)
		defer timer.Stop()
		expired = timer.C
	}
	for last := false; ready == 0 && err == nil && !last; {
		if err = p.arm(w); err != nil {
			break
		}
		select {
		case <-w.wake:
		case <-expired:
			last = true
		}
		if ready, err = pollNow(w.fds); w.interrupted.Load() {
			for i := range w.fds {
				w.fds[i].Revents = 0 // they may be those of the dead socket that preClose puts there
			}
			return 0, unix.EINTR
		}
	}
	return ready, err
}

// interrupt ends a thread's wait, if it is in one.
func (p *poller) interrupt(thread int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if w := p.byThread[thread]; w != nil {
		w.interrupt()
	}
}

// interruptOn ends the waits on a descriptor.
func (p *poller) interruptOn(d *Descriptor) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, waiting := range p.byFD[int32(d.FD)] {
		if waiting.on != nil {
			waiting.interrupt()
		}
	}
}

func (p *poller) free() {
	p.mu.Lock()
	file := p.file
	p.mu.Unlock()
	if file != nil {
		_ = file.Close() // it holds no data, and waits for dispatch to return
	}
}
