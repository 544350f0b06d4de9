//go:build linux

package process

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/host"
)

// A command is what to start.
type command struct {
	argv, environment []string
	folder            string
}

func bindProcessImpl(b *machine.Bindings) {
	h := host.Of(b.VM)
	b.Nothing("init")
	// Its arguments: mode, helper, program, arguments, their count, environment, its count, folder, streams, redirectErrorStream.
	b.Native("forkAndExec", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		if err := h.PermitProcesses(t); err != nil {
			return machine.Void(err)
		}
		c := command{argv: append(cStrings(a.Ref(3), 1), cStrings(a.Ref(4), a.Int(5))...), environment: os.Environ()}
		if a.Ref(6) != nil {
			c.environment = cStrings(a.Ref(6), a.Int(7))
		}
		if a.Ref(8) != nil {
			c.folder = cStrings(a.Ref(8), 1)[0]
		}
		pid, err := childrenOf(b.VM).start(h, c, heap.Elements[int32](a.Ref(9)), a.Bool(10))
		if errno := host.Errno(err); errno != 0 {
			format := "error=%d, %s"
			if b.VM.Release.NamesFailedStepOfSpawn() {
				format = "Exec failed, error: %d (%s) "
			}
			err = t.Throw(host.IOException, fmt.Sprintf(format, int(errno), host.Strerror(errno)))
		}
		return host.Int(pid, err)
	})
}

// cStrings splits a block of n strings that each end in a zero.
func cStrings(block *heap.Object, n int) []string {
	return strings.Split(string(block.Bytes()), "\x00")[:n]
}

// closingInherited extends a child's descriptors with closed ones, up to the highest that
// this process was itself started with. Those are not close-on-exec, and would leak.
func closingInherited(streams []uintptr) []uintptr {
	const closed = ^uintptr(0)
	// Go copies descriptors to just above the list, so that must end well below the limit.
	highest, limit := uint64(1024), unix.Rlimit{}
	if unix.Getrlimit(unix.RLIMIT_NOFILE, &limit) == nil {
		highest = min(highest, limit.Cur/2)
	}
	open, _ := os.ReadDir("/proc/self/fd")
	for _, entry := range open {
		fd, _ := strconv.Atoi(entry.Name())
		switch flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); {
		case err != nil || flags&unix.FD_CLOEXEC != 0:
		case uint64(fd) > highest:
			unix.CloseOnExec(fd)
		default:
			for len(streams) <= fd {
				streams = append(streams, closed)
			}
		}
	}
	return streams
}

// start is execvp in a new process, with the parent's PATH.
func (c command) start(streams []uintptr) (pid int, err error) {
	attributes := &syscall.ProcAttr{Dir: c.folder, Env: c.environment, Files: closingInherited(streams)}
	try := func(program string) (int, error) {
		pid, err := syscall.ForkExec(program, c.argv, attributes)
		if host.Errno(err) == unix.ENOEXEC { // a script with no "#!"
			return syscall.ForkExec("/bin/sh", append([]string{"/bin/sh", program}, c.argv[1:]...), attributes)
		}
		return pid, err
	}
	if c.argv[0] == "" || strings.Contains(c.argv[0], "/") {
		return try(c.argv[0])
	}
	searchPath, isSet := os.LookupEnv("PATH")
	if !isSet {
		searchPath = ":/bin:/usr/bin"
	}
	failure := unix.ENOENT
	for folder := range strings.SplitSeq(searchPath, ":") {
		program := cmp.Or(folder, ".") + "/" + c.argv[0]
		if filepath.IsAbs(program) && errors.Is(unix.Access(program, unix.F_OK), unix.ENOENT) {
			continue // spares a fork
		}
		switch pid, err := try(program); host.Errno(err) {
		case unix.EACCES:
			failure = unix.EACCES
		case unix.ENOENT, unix.ENOTDIR, unix.ELOOP:
		default:
			return pid, err
		}
	}
	return 0, failure
}

// childStreams are a child's standard streams, and what the parent keeps of them.
type childStreams struct {
	host     *host.Host
	child    [3]uintptr
	toClose  []int      // once the child has them
	guest    [3]int32   // the guest's ends of new pipes, or -1
	relays   []*os.File // pipes to those of the VM's streams that are no files
	relaying sync.WaitGroup
}

// connect gives the child's stream i the guest's descriptor or, for -1, a new pipe.
func (p *childStreams) connect(i, number int) error {
	if number == -1 {
		ours, err := p.pipe(i)
		if err == nil {
			p.guest[i] = int32(p.host.Adopt(ours, host.Stream))
		}
		return err
	}
	_, err := host.Use(p.host, number, func(d *host.Descriptor) (_ struct{}, err error) {
		if sink := d.Sink(); sink != nil {
			return struct{}{}, p.relay(i, sink)
		}
		fd, err := unix.FcntlInt(uintptr(d.FD), unix.F_DUPFD_CLOEXEC, 0)
		if err == nil {
			p.give(i, fd)
		}
		return struct{}{}, err
	})
	return err
}

func (p *childStreams) give(i, fd int) { p.child[i], p.toClose = uintptr(fd), append(p.toClose, fd) }

func (p *childStreams) pipe(i int) (ours int, err error) {
	var ends [2]int
	if err := unix.Pipe2(ends[:], unix.O_CLOEXEC); err != nil {
		return 0, err
	}
	if i == unix.Stdin {
		ends[0], ends[1] = ends[1], ends[0]
	}
	p.give(i, ends[1])
	return ends[0], nil
}

func (p *childStreams) relay(i int, sink io.Writer) error {
	ours, err := p.pipe(i)
	if err != nil {
		return err
	}
	err = unix.SetNonblock(ours, true) // so that Close ends a Read
	source := os.NewFile(uintptr(ours), "output of a child process")
	p.relays = append(p.relays, source)
	p.relaying.Go(func() {
		_, _ = io.Copy(sink, source) // the child hears of a failure as a broken pipe
		_ = source.Close()
	})
	return err
}

// finish closes what the parent no longer needs.
func (p *childStreams) finish(started bool) {
	for _, fd := range p.toClose {
		_ = unix.Close(fd) // nothing was written through it
	}
	for _, number := range p.guest {
		if !started {
			_ = p.host.Close(int(number)) // likewise
		}
	}
}
