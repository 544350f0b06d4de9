package machine

import (
	"context"
	"sync"
)

// A Loan is a thread in the hands of Go code. It is also a context, and calls
// with it run on that thread, above the frames that it has.
type Loan struct {
	context.Context
	cancel context.CancelFunc
	thread *Thread
	depth  int
	over   bool // guarded by the thread's turns
}

type loanKey struct{ vm *VM }

// turns lets the goroutines that share a thread's loans use it one at a time.
type turns struct {
	sync.Mutex
	changed sync.Cond
	free    bool
	loans   int // they end in the reverse of the order in which they began
}

// Value finds the loan under its key.
func (l *Loan) Value(key any) any {
	if key == (loanKey{l.thread.vm}) {
		return l
	}
	return l.Context.Value(key)
}

// Lend hands the thread to Go code until Reclaim. The loan is done when the call
// from Go that led here is, when the VM ends, and when it is reclaimed.
func (t *Thread) Lend() *Loan {
	if t.caller == nil {
		return t.lend(context.Background())
	}
	return t.lend(t.caller)
}

func (t *Thread) lend(parent context.Context) *Loan {
	l := &Loan{thread: t}
	l.Context, l.cancel = context.WithCancel(parent)
	t.turns.Lock()
	if t.turns.changed.L == nil {
		t.turns.changed.L = &t.turns
	}
	t.turns.loans++
	l.depth = t.turns.loans
	t.turns.Unlock()
	l.offer()
	return l
}

func (l *Loan) offer() {
	t := l.thread
	t.setBlocked(true, l.cancel)
	if t.vm.halted.Load() {
		l.cancel()
	}
	t.leave()
	t.turns.Lock()
	defer t.turns.Unlock()
	t.turns.free = true
	t.turns.changed.Broadcast()
}

// take waits for a turn at the thread. It returns nil if the loan is over.
func (l *Loan) take(ctx context.Context) (*Thread, error) {
	turns := &l.thread.turns
	turns.Lock()
	defer turns.Unlock()
	if !turns.free {
		defer context.AfterFunc(ctx, func() {
			turns.Lock()
			defer turns.Unlock()
			turns.changed.Broadcast()
		})()
	}
	for !turns.free && !l.over && ctx.Err() == nil {
		turns.changed.Wait()
	}
	if l.over || !turns.free {
		return nil, ctx.Err()
	}
	l.thread.comeBack()
	return l.thread, nil
}

// comeBack is called with turns locked.
func (t *Thread) comeBack() {
	t.turns.free = false
	t.presence.Store(present)
	t.setBlocked(false, nil)
}

// Reclaim ends the loan, once the calls that are using it have. It returns
// ErrHalted if the VM has ended meanwhile.
func (l *Loan) Reclaim() error {
	l.cancel()
	t := l.thread
	t.turns.Lock()
	defer t.turns.Unlock()
	l.over = true
	t.turns.changed.Broadcast()
	for !t.turns.free || t.turns.loans != l.depth {
		t.turns.changed.Wait()
	}
	t.turns.loans--
	t.comeBack()
	if t.vm.halted.Load() {
		return ErrHalted
	}
	return nil
}

// Hold makes a thread that is on loan until the context that it returns is done.
func (vm *VM) Hold(ctx context.Context) (context.Context, context.CancelFunc, error) {
	if vm.halted.Load() {
		return nil, nil, ErrHalted
	}
	t, err := vm.attachGuest()
	if err != nil {
		return nil, nil, err
	}
	l := t.lend(ctx)
	context.AfterFunc(l.Context, func() {
		_ = l.Reclaim() // End minds a VM that has ended
		t.End(nil)
	})
	return l, l.cancel, nil
}
