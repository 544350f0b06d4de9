package remote

import (
	"context"
	"debug/buildinfo"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// OpenSignal asks gojvm to open its socket. It is a real-time signal, which Java code has no
// name for. SIGQUIT belongs to thread dumps and to HotSpot's attach protocol.
const OpenSignal = syscall.Signal(60)

const module = "github.com/gojvm/gojvm"

// Listen opens this process's socket, for its own user alone.
func Listen() (net.Listener, error) {
	path := SocketPath(os.Getpid())
	if live, err := net.Dial("unix", path); err == nil {
		live.Close()
		return nil, fmt.Errorf("%s is in use", path)
	}
	_ = os.Remove(path) // a killed process of the same ID has left it; if it stays, Listen says so
	config := net.ListenConfig{Control: func(_, _ string, c syscall.RawConn) (err error) {
		// The file takes its mode from the socket, so it is never open to others.
		return errors.Join(c.Control(func(fd uintptr) { err = unix.Fchmod(int(fd), 0o600) }), err)
	}}
	listener, err := config.Listen(context.Background(), "unix", path)
	if err != nil {
		return nil, err
	}
	return ownUserListener{listener}, nil
}

// An ownUserListener also turns away root, whom a file's mode does not stop.
type ownUserListener struct{ net.Listener }

func (l ownUserListener) Accept() (net.Conn, error) {
	for {
		c, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		if peer, err := peerOf(c); err == nil && int(peer.Uid) == os.Geteuid() {
			return c, nil
		}
		c.Close()
	}
}

func peerOf(c net.Conn) (peer *unix.Ucred, err error) {
	raw, err := c.(*net.UnixConn).SyscallConn()
	if err != nil {
		return nil, err
	}
	closed := raw.Control(func(fd uintptr) { peer, err = unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED) })
	return peer, errors.Join(closed, err)
}

// dial connects to a process, which it asks to listen if need be.
func dial(ctx context.Context, pid int) (net.Conn, error) {
	process, _ := os.FindProcess(pid) // it cannot fail here, and holds on to the process though the ID be reused
	defer process.Release()           //nolint:errcheck // nor can this
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		status, err := statusOf(pid)
		if err != nil {
			return nil, err
		}
		if c := connect(ctx, pid, status); c != nil {
			return c, nil
		}
		if err := askToListen(process, status); err != nil {
			return nil, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(20 * time.Millisecond):
		}
	}
	return nil, fmt.Errorf("it has not opened %s; it may be stopped, or its standard error may say why", SocketPath(pid))
}

// A status holds the last word of each line of /proc/PID/status; see proc_pid_status(5).
type status map[string]string

func statusOf(pid int) (status, error) {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	s := status{}
	for line := range strings.Lines(string(text)) {
		if words := strings.Fields(line); len(words) > 1 {
			s[words[0]] = words[len(words)-1]
		}
	}
	switch {
	case errors.Is(err, fs.ErrNotExist) || s["State:"] == "(zombie)":
		return nil, errors.New("there is no such process")
	case err != nil:
		return nil, err
	case s["Tgid:"] != strconv.Itoa(pid):
		return nil, fmt.Errorf("that is a thread of process %s", s["Tgid:"])
	case s["Uid:"] != strconv.Itoa(os.Geteuid()):
		return nil, fmt.Errorf("it belongs to user %s; run this command as that user", s["Uid:"])
	}
	return s, nil
}

// connect allows for a process with its own /tmp or its own IDs, as in a container.
// It returns nil unless the process itself answers, since anyone may make a file in /tmp.
func connect(ctx context.Context, pid int, s status) net.Conn {
	inner, err := strconv.Atoi(s["NSpid:"])
	if err != nil {
		inner = pid
	}
	for _, root := range []string{fmt.Sprintf("/proc/%d/root", pid), ""} {
		c, err := new(net.Dialer).DialContext(ctx, "unix", root+SocketPath(inner))
		if err != nil {
			continue
		}
		if peer, err := peerOf(c); err == nil && int(peer.Pid) == pid {
			return c
		}
		c.Close()
	}
	return nil
}

// askToListen takes care, since the signal would end most programs. Go programs
// ignore it from the moment their runtime has started.
func askToListen(process *os.Process, s status) error {
	build, err := buildinfo.ReadFile(fmt.Sprintf("/proc/%d/exe", process.Pid))
	if errors.Is(err, fs.ErrPermission) {
		return err
	} else if err != nil || build.Main.Path != module {
		return errors.New("it is not gojvm, nor a Go program that has called control.Listen")
	}
	if caught, _ := strconv.ParseUint(s["SigCgt:"], 16, 64); caught>>(OpenSignal-1)&1 == 0 {
		return nil
	}
	return process.Signal(OpenSignal)
}
