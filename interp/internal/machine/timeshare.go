package machine

import (
	"sync"
	"time"

	"github.com/gojvm/gojvm/interp/internal/sysinfo"
)

// timeShares estimates each thread's processor time, which Go does not keep for goroutines.
// Every few milliseconds, the process's time is divided among the threads by how long each was not
// blocked. None gets more than that, and between two divisions each goes on at the rate of the last.
type timeShares struct {
	mu      sync.Mutex
	next    time.Duration // the uptime before which another division would cost too much
	process time.Duration // at the last
	rate    float64
}

// A timeShare is a thread's side of timeShares, which guards it.
type timeShare struct {
	unblocked, used time.Duration // at the last division
	reported        time.Duration
}

func (vm *VM) shareProcessTime() {
	s := &vm.shares
	s.mu.Lock()
	defer s.mu.Unlock()
	now := vm.uptime()
	if now < s.next {
		return
	}
	threads, process := vm.Threads(), sysinfo.ProcessTime()
	stretches, all := make([]time.Duration, len(threads)), time.Duration(1)
	for i, t := range threads {
		stretch := max(t.accounts.running.read(now)-t.accounts.share.unblocked, 0)
		if t.accounts.share.unblocked += stretch; t.presence.Load() != idle {
			stretches[i], all = stretch, all+stretch
		}
	}
	s.rate = min(float64(process-s.process)/float64(all), 1)
	s.process, s.next = process, now+max(time.Millisecond, time.Duration(len(threads))*cpuSamplePerThread)
	for i, t := range threads {
		t.accounts.share.used += time.Duration(float64(stretches[i]) * s.rate)
	}
}

// CPUTime is the processor time that the thread has used. Any goroutine may ask.
func (t *Thread) CPUTime() time.Duration {
	t.vm.shareProcessTime()
	s, share := &t.vm.shares, &t.accounts.share
	s.mu.Lock()
	defer s.mu.Unlock()
	since := max(t.accounts.running.read(t.vm.uptime())-share.unblocked, 0)
	share.reported = max(share.reported, share.used+time.Duration(float64(since)*s.rate))
	return share.reported
}
