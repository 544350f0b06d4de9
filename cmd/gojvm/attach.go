//go:build linux && (amd64 || arm64)

package main

import (
	"errors"
	"net"
	"os"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gojvm/gojvm/interp"
)

// An attachListener is the socket by which the JDK's tools reach the process. As on
// HotSpot, it is opened when a tool asks: by leaving a file, and sending SIGQUIT.
type attachListener struct {
	socket, trigger string
	disabled, eager bool

	mu       sync.Mutex
	listener *net.UnixListener
}

// attachFolder is where tools look, whatever TMPDIR and java.io.tmpdir say.
const attachFolder = "/tmp/"

func newAttachListener(options []string) *attachListener {
	pid := strconv.Itoa(os.Getpid())
	l := &attachListener{
		socket: attachFolder + ".java_pid" + pid, trigger: ".attach_pid" + pid,
		disabled: isSwitchedOn(options, "DisableAttachMechanism"), eager: isSwitchedOn(options, "StartAttachListener"),
	}
	_ = unix.Unlink(l.socket) // one that a killed process of this id has left would keep tools from asking
	return l
}

func isSwitchedOn(options []string, flag string) bool {
	for _, option := range slices.Backward(options) {
		if option == "-XX:+"+flag || option == "-XX:-"+flag {
			return option == "-XX:+"+flag
		}
	}
	return false
}

// isAskedFor reports whether a SIGQUIT comes from a tool that wants to attach.
func (l *attachListener) isAskedFor() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return !l.disabled && slices.ContainsFunc([]string{l.trigger, attachFolder + l.trigger}, func(name string) bool {
		info, err := os.Stat(name)
		return err == nil && isTrustedUser(info.Sys().(*syscall.Stat_t).Uid)
	})
}

func isTrustedUser(id uint32) bool { return id == 0 || int(id) == os.Geteuid() }

// open starts to listen, or starts again if the socket has been deleted, as cleaners of /tmp do.
func (l *attachListener) open(vm *interp.VM) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if _, err := os.Lstat(l.socket); l.disabled || l.listener != nil && err == nil {
		return
	}
	if l.listener != nil {
		_ = l.listener.Close() // nobody can reach it
	}
	var err error
	if l.listener, err = listenPrivately(l.socket); err != nil {
		notify("tools cannot attach: " + err.Error())
		return
	}
	go acceptTools(l.listener, vm)
}

// listenPrivately makes a socket that has its name only once it is its owner's alone.
func listenPrivately(name string) (*net.UnixListener, error) {
	draft := name + ".tmp"
	_ = unix.Unlink(draft) // if it stays, listening fails
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: draft})
	if err != nil {
		return nil, err
	}
	if err = errors.Join(os.Chmod(draft, 0o600), os.Lchown(draft, -1, os.Getegid())); err == nil {
		err = os.Rename(draft, name)
	}
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	listener.SetUnlinkOnClose(false)
	return listener, nil
}

// patience is how long a tool may take to send its request.
const patience = time.Minute

func acceptTools(listener *net.UnixListener, vm *interp.VM) {
	for {
		tool, err := listener.AcceptUnix()
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil {
			time.Sleep(time.Second) // until there are descriptors again
			continue
		}
		go func() {
			defer tool.Close()
			if isTrustedPeer(tool) && tool.SetReadDeadline(time.Now().Add(patience)) == nil {
				_ = vm.ServeAttach(tool) // tools connect and leave, to see whether they may
			}
		}()
	}
}

func isTrustedPeer(conn *net.UnixConn) (trusted bool) {
	raw, err := conn.SyscallConn()
	return err == nil && raw.Control(func(fd uintptr) {
		peer, err := unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED)
		trusted = err == nil && isTrustedUser(peer.Uid)
	}) == nil && trusted
}

// close removes the socket for good.
func (l *attachListener) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.listener != nil {
		_ = errors.Join(os.Remove(l.socket), l.listener.Close()) // the process is ending
	}
	l.listener, l.disabled = nil, true
}
