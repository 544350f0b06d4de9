package machine

import (
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gojvm/gojvm/interp/internal/sysinfo"
)

const (
	cpuSampleInterval  = 10 * time.Millisecond
	cpuSamplePerThread = 10 * time.Microsecond // so that a sample's cost stays a small part of the interval
	samplesPerWindow   = 100
)

// A cpuMeter estimates the VM's processor time, which Go does not keep for goroutines.
// It samples which share of the process's busy goroutines are the VM's threads, and
// credits that share of the process's time. It sleeps while the VM is idle.
type cpuMeter struct {
	vm    *VM
	awake atomic.Bool

	mu    sync.Mutex
	total time.Duration
	// The window: the process's time at its start, and what has been counted since.
	start              time.Duration
	samples, mine, all uint64
}

func (m *cpuMeter) wake() {
	if !m.awake.Load() {
		m.startSampling()
	}
}

func (m *cpuMeter) startSampling() {
	if m.awake.CompareAndSwap(false, true) {
		go m.run()
	}
}

func (m *cpuMeter) run() {
	m.mu.Lock()
	m.start = sysinfo.ProcessTime()
	m.mu.Unlock()
	goroutines := []metrics.Sample{{Name: "/sched/goroutines/running:goroutines"}, {Name: "/sched/goroutines/runnable:goroutines"}}
	for interval := cpuSampleInterval; ; {
		select {
		case <-time.After(interval):
		case <-m.vm.done:
			return
		}
		m.vm.shareProcessTime()
		busy, threads := m.busyThreads()
		metrics.Read(goroutines)
		others := max(goroutines[0].Value.Uint64()+goroutines[1].Value.Uint64(), 1) - 1 // than this one
		if wasIdle := m.record(busy, max(busy, others)); wasIdle {
			m.awake.Store(false)
			if busy, _ = m.busyThreads(); busy > 0 { // it may have found the meter awake
				m.startSampling()
			}
			return
		}
		interval = max(cpuSampleInterval, time.Duration(threads)*cpuSamplePerThread)
	}
}

func (m *cpuMeter) busyThreads() (busy uint64, all int) {
	threads := m.vm.Threads()
	for _, t := range threads {
		if t.presence.Load() == running && !t.IsBlocked() {
			busy++
		}
	}
	return busy, len(threads)
}

// record adds a sample, and reports whether it ends a window in which the VM did nothing.
func (m *cpuMeter) record(mine, all uint64) (wasIdle bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.mine, m.all, m.samples = m.mine+mine, m.all+all, m.samples+1
	if m.samples < samplesPerWindow {
		return false
	}
	wasIdle = m.mine == 0
	m.closeWindow()
	return wasIdle
}

func (m *cpuMeter) closeWindow() {
	now := sysinfo.ProcessTime()
	if m.mine > 0 {
		m.total += time.Duration(float64(now-m.start) * float64(m.mine) / float64(m.all))
	}
	m.start, m.samples, m.mine, m.all = now, 0, 0, 0
}

// CPUTime estimates the processor time that the VM's threads have used.
func (vm *VM) CPUTime() time.Duration {
	m := &vm.cpu
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.all > 0 {
		m.closeWindow()
	}
	return m.total
}
