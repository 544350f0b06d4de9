//go:build linux

package management

import (
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// tick is the unit of the times in /proc, on every Linux that programs run on.
const tick = int64(10 * time.Millisecond)

func readProc(name string) string {
	text, _ := os.ReadFile("/proc/" + name) // what cannot be read has no numbers, and is reported as undefined
	return string(text)
}

// numbersAfter returns a number for each word on the rest of the line that has the label, undefined if it is none.
func numbersAfter(text, label string) (numbers []int64) {
	at := strings.LastIndex(text, label)
	if at < 0 {
		return nil
	}
	line, _, _ := strings.Cut(text[at+len(label):], "\n")
	for word := range strings.FieldsSeq(line) {
		n, err := strconv.ParseInt(word, 10, 64)
		if err != nil {
			n = undefined
		}
		numbers = append(numbers, n)
	}
	return numbers
}

func procValue(name, label string, unit int64) func() int64 {
	return func() int64 {
		if numbers := numbersAfter(readProc(name), label); len(numbers) > 0 && numbers[0] >= 0 {
			return numbers[0] * unit
		}
		return undefined
	}
}

// processTime is the CPU time in user and system mode, in nanoseconds.
func processTime() int64 {
	const user, system = 11, 12 // counted from the end of the command's name
	if fields := numbersAfter(readProc("self/stat"), ")"); len(fields) > system {
		return (fields[user] + fields[system]) * tick
	}
	return undefined
}

// cpuTimes are nanoseconds since boot. total is zero if they are not known.
type cpuTimes struct{ busy, total int64 }

// timesOf reads the line of one processor, or with "" that of all.
func timesOf(cpu string) (times cpuTimes) {
	const idle, waiting, guest = 3, 4, 8 // the time of guests is part of the user time
	for i, ticks := range numbersAfter(readProc("stat"), "cpu"+cpu+" ") {
		if i >= guest {
			break
		}
		if times.total += ticks * tick; i != idle && i != waiting {
			times.busy += ticks * tick
		}
	}
	return times
}

// loads gives the share of time that was busy since the same question was last asked.
type loads struct {
	mu   sync.Mutex
	last map[string]cpuTimes
}

func (l *loads) since(question string, now cpuTimes) (heap.Value, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if now.total == 0 {
		return heap.Double(undefined), nil
	}
	before := l.last[question]
	l.last[question] = now
	return heap.Double(min(max(float64(now.busy-before.busy)/float64(max(now.total-before.total, 1)), 0), 1)), nil
}

func bindOperatingSystem(b *machine.Bindings) {
	const kB = 1024
	b.Nothing("initialize0")
	gauge(b, "getCommittedVirtualMemorySize0", procValue("self/status", "VmSize:", kB))
	gauge(b, "getTotalMemorySize0", procValue("meminfo", "MemTotal:", kB))
	gauge(b, "getFreeMemorySize0", procValue("meminfo", "MemFree:", kB))
	gauge(b, "getTotalSwapSpaceSize0", procValue("meminfo", "SwapTotal:", kB))
	gauge(b, "getFreeSwapSpaceSize0", procValue("meminfo", "SwapFree:", kB))
	gauge(b, "getMaxFileDescriptorCount0", procValue("self/limits", "Max open files", 1))
	gauge(b, "getOpenFileDescriptorCount0", func() int {
		open, _ := os.ReadDir("/proc/self/fd")
		return len(open) - 1 // one is the listing's own
	})
	gauge(b, "getProcessCpuTime0", processTime)
	gauge(b, "getHostTotalCpuTicks0", func() int64 { return timesOf("").total })
	gauge(b, "getHostOnlineCpuCount0 getHostConfiguredCpuCount0", func() int { return strings.Count(readProc("stat"), "\ncpu") })

	l := &loads{last: map[string]cpuTimes{"process": {processTime(), timesOf("").total}}}
	b.Native("getProcessCpuLoad0", func(*machine.Thread, machine.Args) (heap.Value, error) {
		return l.since("process", cpuTimes{processTime(), timesOf("").total})
	})
	b.Native("getCpuLoad0", func(*machine.Thread, machine.Args) (heap.Value, error) { return l.since("", timesOf("")) })
	b.Native("getSingleCpuLoad0", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
		cpu := strconv.Itoa(a.Int(1))
		return l.since(cpu, timesOf(cpu))
	})
}
