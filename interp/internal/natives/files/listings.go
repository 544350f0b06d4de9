//go:build linux

package files

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/host"
)

// A listing stands for C's DIR or FILE. The JDK uses each from one thread at a time.
type listing struct {
	fd      int // of a folder
	entries []string
	next    int
}

// listings holds those that are open, by the handle that stands for the C pointer.
type listings struct {
	last     atomic.Int64
	byHandle sync.Map
}

func (l *listings) add(opened *listing) heap.Value {
	handle := l.last.Add(1)
	l.byHandle.Store(handle, opened)
	return heap.Long(handle)
}

func (d dispatcher) listings() *listings { return machine.Shared[listings](d.VM) }

// onListing binds natives whose first argument is a handle.
func (d dispatcher) onListing(names string, f func(*listing, machine.Args) (heap.Value, error)) {
	all := d.listings()
	d.Func(names, func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
		found, ok := all.byHandle.Load(a.Long(0))
		if !ok {
			return machine.Void(unix.EBADF)
		}
		return f(found.(*listing), a)
	})
}

func (l *listing) take() (entry string, ok bool) {
	if l.next == len(l.entries) {
		return "", false
	}
	l.next++
	return l.entries[l.next-1], true
}

func (d dispatcher) bindFolders() {
	d.Func("opendir0", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		fd, _, err := open(t, d.Host, pathArgument(a, 0), unix.O_RDONLY|unix.O_DIRECTORY, 0)
		if err != nil {
			return machine.Void(err)
		}
		return d.listings().add(&listing{fd: fd}), nil
	})
	d.Func("fdopendir", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
		if stat, err := d.Host.Stat(a.Int(0)); err != nil || !isType(stat.Mode, unix.S_IFDIR) {
			return machine.Void(cmp.Or[error](err, unix.ENOTDIR))
		}
		return d.listings().add(&listing{fd: a.Int(0)}), nil
	})
	d.onListing("closedir", func(folder *listing, a machine.Args) (heap.Value, error) {
		d.listings().byHandle.Delete(a.Long(0))
		return machine.Void(d.Host.Close(folder.fd))
	})
	d.onListing("readdir readdir0", func(folder *listing, _ machine.Args) (heap.Value, error) {
		if err := d.Host.Do(folder.fd, folder.refill); err != nil {
			return machine.Void(err)
		}
		if name, ok := folder.take(); ok {
			return d.bytes(name, nil)
		}
		return heap.Ref(nil), nil
	})
}

// refill reads more of a folder if all that was read has been taken.
func (l *listing) refill(fd int) error {
	for l.next == len(l.entries) {
		var records [8192]byte
		n, err := unix.ReadDirent(fd, records[:])
		if host.Errno(err) == unix.ENOENT { // the folder has been removed
			return nil
		}
		if n <= 0 {
			return err
		}
		l.next = 0
		_, _, l.entries = unix.ParseDirent(records[:n], -1, l.entries[:0])
	}
	return nil
}

func (d dispatcher) bindLines() {
	d.onListing("getlinelen", func(file *listing, _ machine.Args) (heap.Value, error) {
		line, _ := file.take()
		return heap.Int(cmp.Or(len(line), -1)), nil
	})
	d.onListing("rewind", func(file *listing, _ machine.Args) (heap.Value, error) {
		file.next = 0
		return machine.Void(nil)
	})
}

// bindMounts reads tables in the format of fstab(5).
func (d dispatcher) bindMounts() {
	unescape := strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`, `\\`, `\`)
	d.Func("setmntent0", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		var table []byte
		file := pathArgument(a, 0)
		if err := d.Host.Permit(t, func() (err error) {
			table, err = os.ReadFile(file.name)
			return err
		}, file.usedAs(reads)); err != nil {
			return machine.Void(err)
		}
		return d.listings().add(&listing{entries: slices.Collect(strings.Lines(string(table)))}), nil
	})
	d.onListing("getmntent0", func(table *listing, a machine.Args) (heap.Value, error) {
		fields := host.FieldsOf(d.VM, "sun/nio/fs/UnixMountEntry", "name dir fstype opts")
		for line, ok := table.take(); ok; line, ok = table.take() {
			if columns := strings.Fields(line); len(columns) >= len(fields) && line[0] != '#' {
				for i, field := range fields {
					field.SetRef(a.Ref(1), d.VM.NewBytes([]byte(unescape.Replace(columns[i]))))
				}
				return heap.Int(0), nil
			}
		}
		return heap.Int(-1), nil
	})
	d.Func("endmntent", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
		d.listings().byHandle.Delete(a.Long(0))
		return machine.Void(nil)
	})
}
