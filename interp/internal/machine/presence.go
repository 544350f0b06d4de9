package machine

// The values of Thread.presence.
const (
	running = iota // a goroutine is running the thread
	idle           // it is free for whoever claims it first
	waiting        // it is suspended, or waits for Go code of the host's
	gone           // it has ended
)

// Claim takes the thread onto the calling goroutine if it is idle.
func (t *Thread) Claim() bool {
	return t.presence.Load() == idle && t.presence.CompareAndSwap(idle, running)
}

// Release makes a thread that has no frames idle. Nobody polls for an idle thread, so
// whoever wants something of it says so first and then tries to claim it.
func (t *Thread) Release() {
	for {
		t.presence.Store(idle)
		if !t.Stack.PollRequested() && !t.retired.Load() && !t.vm.halted.Load() || !t.presence.CompareAndSwap(idle, running) {
			return
		}
		if t.answerPoll() != nil || t.retired.Load() {
			t.End(nil)
			return
		}
	}
}

// answerIfIdle answers a poll on behalf of a thread that no goroutine runs.
func (t *Thread) answerIfIdle() {
	if t.Claim() {
		t.Release()
	}
}

// Retire makes the thread end as soon as it is idle. Any goroutine may call it.
func (t *Thread) Retire() {
	t.retired.Store(true)
	t.answerIfIdle()
}

// IsRetired reports whether the thread will not be idle again.
func (t *Thread) IsRetired() bool { return t.retired.Load() }

// WaitForHost lets go of the thread while Go code of the host's runs, which Close does not
// wait for. cancel is called, from any goroutine, if the thread is stopped meanwhile.
func (t *Thread) WaitForHost(cancel func()) {
	t.setBlocked(true, cancel)
	if t.vm.halted.Load() {
		cancel()
	}
	t.leaveCarrier()
	t.presence.Store(waiting)
	t.vm.noteDeparture()
}

// ReturnFromHost undoes WaitForHost, on any goroutine.
func (t *Thread) ReturnFromHost() {
	t.regainCarrier()
	t.presence.Store(running)
	t.setBlocked(false, nil)
}

func (vm *VM) noteDeparture() {
	if vm.halted.Load() {
		vm.departures.L.Lock()
		defer vm.departures.L.Unlock()
		vm.departures.Broadcast()
	}
}

// awaitDepartures returns when no thread of a halted VM is running. It does not
// wait for Go code of the host's, which may be what is closing the VM.
func (vm *VM) awaitDepartures() {
	vm.departures.L.Lock()
	defer vm.departures.L.Unlock()
	for waited := true; waited; {
		waited = false
		for _, t := range vm.Threads() {
			for ; t.presence.Load() == running; waited = true {
				vm.departures.Wait()
			}
		}
	}
}
