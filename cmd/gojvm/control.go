//go:build linux && (amd64 || arm64)

package main

import (
	"io"
	"os"
	"os/signal"

	"github.com/gojvm/gojvm/internal/remote"
	"github.com/gojvm/gojvm/interp"
	"github.com/gojvm/gojvm/interp/control"
)

// controlOnDemand opens the socket for gojvm watch once that asks, so other runs leave no file.
func controlOnDemand(vm *interp.VM) (stop func()) {
	asked, stopping := make(chan os.Signal, 1), make(chan io.Closer)
	go func() {
		signal.Notify(asked, remote.OpenSignal)
		var server io.Closer
		for reported := false; ; {
			select {
			case stopping <- server:
				return
			case <-asked:
			}
			// There may be a server already, whose file a cleaner of /tmp has removed.
			if _, err := os.Stat(remote.SocketPath(os.Getpid())); err != nil && server != nil {
				_ = server.Close()
				server = nil
			}
			var err error
			if server == nil {
				server, err = control.Listen(vm)
			}
			if err != nil && !reported {
				reported = true
				notify("cannot be watched: " + err.Error())
			}
		}
	}()
	return func() {
		if server := <-stopping; server != nil {
			_ = server.Close() // the process is ending
		}
	}
}
