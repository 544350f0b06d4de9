//go:build linux && (amd64 || arm64)

package main

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/gojvm/gojvm/interp"
)

// A signalRelay gives the process's signals to a VM.
type signalRelay struct {
	received chan os.Signal
	fatal    fatalSignals
}

func newSignalRelay() signalRelay {
	r := signalRelay{received: make(chan os.Signal, 16), fatal: makeSignalsFatal()}
	signal.Notify(r.received, syscall.SIGQUIT) // at once, since a tool may attach before the VM has booted
	return r
}

func (r signalRelay) change(s os.Signal, action interp.SignalAction) {
	switch {
	case action == interp.SignalDefault:
		signal.Reset(s)
		r.fatal.set(s, true)
	case action == interp.SignalIgnore:
		signal.Ignore(s)
	case !signal.Ignored(s) || r.fatal[s] != sigaction{}: // unless under nohup
		signal.Notify(r.received, s)
		r.fatal.set(s, false)
	}
}

func (r signalRelay) deliverTo(vm *interp.VM, tools *attachListener) {
	signal.Notify(r.received, syscall.SIGPIPE) // a write to a closed pipe is an IOException, not the end
	for s := range r.received {
		if s == syscall.SIGQUIT && tools.isAskedFor() {
			tools.open(vm)
		} else if s != syscall.SIGPIPE {
			_ = vm.Signal(s) // it fails only if the VM is ending anyway
		}
	}
}
