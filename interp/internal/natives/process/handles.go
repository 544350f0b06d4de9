//go:build linux

package process

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/user"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/host"
)

// A status is what /proc/PID/stat says; see proc(5).
type status struct {
	parent  int64
	started int64 // in milliseconds since 1970
	cpu     time.Duration
}

// A processTable reads /proc.
type processTable struct {
	booted func() int64 // in milliseconds since 1970
}

func newProcessTable() processTable {
	return processTable{sync.OnceValue(func() (seconds int64) {
		text, _ := os.ReadFile("/proc/stat") // without /proc no process is found either
		_, rest, _ := strings.Cut(string(text), "\nbtime ")
		_, _ = fmt.Sscan(rest, &seconds)
		return seconds * 1000
	})}
}

func procFile(pid int64, name string) string { return fmt.Sprintf("/proc/%d/%s", pid, name) }

func (p processTable) status(pid int64) (s status, ok bool) {
	const (
		tick                                       = 10 * time.Millisecond // USER_HZ is 100
		state, parent, userTime, systemTime, start = 3, 4, 14, 15, 22      // the numbers of columns
	)
	text, err := os.ReadFile(procFile(pid, "stat"))
	columns := strings.Fields(string(text[bytes.LastIndexByte(text, ')')+1:])) // the name before may hold anything
	if err != nil || len(columns) <= start-state {
		return s, false
	}
	number := func(column int) int64 {
		n, _ := strconv.ParseInt(columns[column-state], 10, 64) // the kernel wrote it
		return n
	}
	return status{number(parent), p.booted() + number(start)*tick.Milliseconds(), time.Duration(number(userTime)+number(systemTime)) * tick}, true
}

// same finds a process, unless its number has passed to one that started at another time.
func (p processTable) same(pid, started int64) (status, bool) {
	s, ok := p.status(pid)
	return s, ok && (started == 0 || started == s.started)
}

func bindProcessHandleImpl(b *machine.Bindings) {
	h, table := host.Of(b.VM), newProcessTable()
	// guarded binds a native that tells of other processes, or touches them.
	guarded := func(name string, f func(machine.Args) heap.Value) {
		b.Native(name, func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			if aboutItself := name == "isAlive0" && a.Long(0) == int64(os.Getpid()); !aboutItself {
				if err := h.PermitProcesses(t); err != nil {
					return machine.Void(err)
				}
			}
			return f(a), nil
		})
	}
	b.Nothing("initNative")
	b.Constant("getCurrentPid0", heap.Long(os.Getpid()))
	b.Native("waitForProcessExit0", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		return host.Int(childrenOf(b.VM).wait(t, h, int(a.Long(0))))
	})
	guarded("isAlive0", func(a machine.Args) heap.Value {
		if s, ok := table.status(a.Long(0)); ok {
			return heap.Long(s.started)
		}
		return heap.Long(-1)
	})
	guarded("parent0", func(a machine.Args) heap.Value {
		if s, ok := table.same(a.Long(0), a.Long(1)); ok {
			return heap.Long(s.parent)
		}
		return heap.Long(-1)
	})
	guarded("destroy0", func(a machine.Args) heap.Value {
		signal := unix.SIGTERM
		if forcibly := a.Bool(2); forcibly {
			signal = unix.SIGKILL
		}
		_, ok := table.same(a.Long(0), a.Long(1))
		return heap.Bool(ok && unix.Kill(int(a.Long(0)), signal) == nil)
	})
	guarded("getProcessPids0", table.list)
}

// list takes a parent, or 0 for all, and arrays for numbers, parents and start
// times. It returns how many there are, which may be more than fit.
func (p processTable) list(a machine.Args) heap.Value {
	entries, _ := os.ReadDir("/proc") // then there are none to be seen
	count := 0
	for _, entry := range entries {
		pid, err := strconv.ParseInt(entry.Name(), 10, 64)
		if err != nil {
			continue
		}
		s, ok := p.status(pid)
		if !ok || a.Long(0) != 0 && a.Long(0) != s.parent {
			continue
		}
		for i, value := range []int64{pid, s.parent, s.started} {
			if array := a.Ref(1 + i); array != nil && count < array.Len() {
				heap.Elements[int64](array)[count] = value
			}
		}
		count++
	}
	return heap.Int(count)
}

func bindProcessInfo(b *machine.Bindings) {
	h, table := host.Of(b.VM), newProcessTable()
	b.Nothing("initIDs")
	b.Native("info0", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		if err := h.PermitProcesses(t); err != nil {
			return machine.Void(err)
		}
		info, pid := a.Ref(0), a.Long(1)
		setText := func(field, text string) {
			if text != "" {
				b.Field(field).SetRef(info, host.NewString(b.VM, text))
			}
		}
		if s, ok := table.status(pid); ok {
			host.FieldsOf(b.VM, b.Class.Def.Name(), "totalTime startTime").SetNumbers(info, int64(s.cpu), s.started)
		}
		setText("user", ownerOf(pid))
		// What cannot be read is left out.
		program, _ := os.Readlink(procFile(pid, "exe"))
		line, _ := os.ReadFile(procFile(pid, "cmdline"))
		argv := strings.Split(host.Text(strings.TrimSuffix(string(line), "\x00")), "\x00")
		argv[0] = cmp.Or(program, argv[0])
		setText("command", argv[0])
		setText("commandLine", strings.Join(argv, " "))
		if len(argv) > 1 {
			b.Field("arguments").SetRef(info, b.VM.NewStrings(argv[1:]))
		}
		return machine.Void(nil)
	})
}

func ownerOf(pid int64) string {
	var stat unix.Stat_t
	if unix.Stat(procFile(pid, ""), &stat) != nil {
		return ""
	}
	owner, err := user.LookupId(strconv.Itoa(int(stat.Uid)))
	if err != nil {
		return ""
	}
	return owner.Username
}
