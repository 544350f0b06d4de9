//go:build !linux

package remote

import (
	"context"
	"errors"
	"net"
)

var errNeedsLinux = errors.New("watching a process needs Linux")

// Listen fails: it needs Linux.
func Listen() (net.Listener, error) { return nil, errNeedsLinux }

func dial(context.Context, int) (net.Conn, error) { return nil, errNeedsLinux }
