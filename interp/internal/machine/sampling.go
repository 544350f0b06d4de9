package machine

import "time"

// A Sampler is told that a thread has used so much processor time where it now stands.
type Sampler func(*Thread, time.Duration)

// SetSampler must precede Boot.
func (vm *VM) SetSampler(s Sampler) { vm.sampler = s }

// RequestSample makes the thread call the VM's Sampler at its next poll. Any goroutine may call it.
func (t *Thread) RequestSample(used time.Duration) {
	t.unsampled.Add(int64(used))
	t.Stack.RequestPoll()
}

// sample answers RequestSample.
func (t *Thread) sample() {
	if t.unsampled.Load() != 0 {
		t.vm.sampler(t, time.Duration(t.unsampled.Swap(0)))
	}
}
