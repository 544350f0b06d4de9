//go:build linux

package sockets

import (
	"golang.org/x/sys/unix"

	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/host"
)

// throwSocket picks the subclass of SocketException that tells what went wrong with a bind or connect.
func throwSocket(t *machine.Thread, err error) error {
	class := host.SocketException
	switch host.Errno(err) {
	case unix.EPROTO:
		class = "java/net/ProtocolException"
	case unix.ECONNREFUSED, unix.ETIMEDOUT, unix.ENOTCONN:
		class = "java/net/ConnectException"
	case unix.EHOSTUNREACH:
		class = "java/net/NoRouteToHostException"
	case unix.EADDRINUSE, unix.EADDRNOTAVAIL, unix.EACCES:
		class = "java/net/BindException"
	}
	return host.Throw(t, class, err)
}

func throwPlain(t *machine.Thread, err error) error { return host.Throw(t, host.SocketException, err) }

// throwingOn has an exception of its own for one error.
func throwingOn(errno unix.Errno, class, message string, otherwise host.Thrower) host.Thrower {
	return func(t *machine.Thread, err error) error {
		if host.Errno(err) == errno {
			return t.Throw(class, message)
		}
		return otherwise(t, err)
	}
}

// rawError is the error of a system call that x/sys does not wrap as we need it.
func rawError(errno unix.Errno) error {
	if errno != 0 {
		return errno
	}
	return nil
}
