package machine

// callingC is the part of a thread that a layer for C code needs.
type callingC struct {
	// CState is that layer's own.
	CState any

	untie         func(last bool)
	ownsGoroutine bool
}

// IsVirtual reports whether the thread is a virtual one.
func (t *Thread) IsVirtual() bool { return t.kind == virtualThread }

// OwnsGoroutine reports whether the goroutine was started for the thread, and so ends with it.
func (t *Thread) OwnsGoroutine() bool { return t.ownsGoroutine }

// Tie has untie called, on this goroutine, when that stops running the thread: when the
// thread ends or is suspended, or the call from Go returns. last says that the goroutine ends too.
func (t *Thread) Tie(untie func(last bool)) { t.untie = untie }

// IsTied reports whether Tie has been called since the goroutine began to run the thread.
func (t *Thread) IsTied() bool { return t.untie != nil }

func (t *Thread) leaveGoroutine(last bool) {
	if untie := t.untie; untie != nil {
		t.untie = nil
		untie(last)
	}
}

// EnterC lets go of the thread while C code runs, which nothing can wake and nobody waits
// for. Unlike with WaitForHost, the time counts as running.
func (t *Thread) EnterC() {
	t.mu.Lock()
	t.serveInspections()
	t.blocked = true
	t.mu.Unlock()
	t.presence.Store(waiting)
	t.vm.noteDeparture()
}

// LeaveC undoes EnterC, on any goroutine. It returns ErrHalted if the VM has ended.
func (t *Thread) LeaveC() error {
	t.presence.Store(running)
	t.mu.Lock()
	t.blocked = false
	t.mu.Unlock()
	if t.vm.halted.Load() {
		return ErrHalted
	}
	return nil
}
