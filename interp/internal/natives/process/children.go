//go:build linux

package process

import (
	"errors"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/host"
)

// children are the processes that a VM has started and not yet reaped. It waits
// for no others: they may be the embedding program's.
type children struct {
	onClose sync.Once
	byPID   sync.Map // *childStreams
}

func childrenOf(vm *machine.VM) *children {
	c := machine.Shared[children](vm)
	c.onClose.Do(func() {
		vm.OnClose(func() {
			// A program that ends leaves its children running, as on HotSpot. One that is cut short does not.
			c.free(errors.Is(vm.Err(), machine.ErrHalted))
		})
	})
	return c
}

func (c *children) free(kill bool) {
	c.byPID.Range(func(key, value any) bool {
		reap := func() { _, _ = host.Retry(func() (int, error) { return unix.Wait4(key.(int), nil, 0, nil) }) }
		if kill && unix.Kill(key.(int), unix.SIGKILL) == nil {
			reap()
		} else {
			go reap()
		}
		for _, relay := range value.(*childStreams).relays {
			_ = relay.Close() // it may have closed itself
		}
		return true
	})
	c.byPID.Clear()
}

// start replaces each -1 in streams by the guest's end of a new pipe, and the others by -1.
func (c *children) start(h *host.Host, program command, streams []int32, mergeErrors bool) (pid int, err error) {
	p := &childStreams{host: h, guest: [3]int32{-1, -1, -1}}
	defer func() { p.finish(err == nil) }()
	for i, number := range streams {
		if err := p.connect(i, int(number)); err != nil {
			return 0, err
		}
	}
	if mergeErrors {
		p.child[unix.Stderr] = p.child[unix.Stdout]
	}
	if pid, err = program.start(p.child[:]); err != nil {
		return 0, err
	}
	copy(streams, p.guest[:])
	c.byPID.Store(pid, p)
	return pid, nil
}

// wait reaps a child and returns its exit status, as a shell gives it.
func (c *children) wait(t *machine.Thread, h *host.Host, pid int) (int, error) {
	const notAChild, signalled = -2, 128
	streams, ok := c.byPID.Load(pid)
	if !ok {
		return notAChild, nil
	}
	await := func() error { return h.Pause(t) } // before Linux 5.3
	if fd, err := unix.PidfdOpen(pid, 0); err == nil {
		defer unix.Close(fd) //nolint:errcheck // it holds no data
		await = func() error {
			_, err := h.Poll(t, []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, host.Forever)
			return err
		}
	}
	var status unix.WaitStatus
	for {
		reaped, err := unix.Wait4(pid, &status, unix.WNOHANG, nil)
		if err != nil {
			c.byPID.Delete(pid)
			return notAChild, nil // someone else has reaped it
		}
		if reaped == pid {
			break
		}
		if err := await(); err != nil && host.Errno(err) == 0 {
			return 0, err
		}
	}
	c.byPID.Delete(pid)
	err := t.Blocking(nil, streams.(*childStreams).awaitRelays)
	if status.Signaled() {
		return signalled + int(status.Signal()), err
	}
	return status.ExitStatus(), err
}

// awaitRelays lets a child's last output through before its end is announced.
// The limit is for a pipe that the child has handed on.
func (p *childStreams) awaitRelays() {
	const limit = 200 * time.Millisecond
	done := make(chan struct{})
	go func() {
		p.relaying.Wait()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(limit):
	}
}
