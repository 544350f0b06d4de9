//go:build linux

package management

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gojvm/gojvm/internal/printable"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/hprof"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/host"
)

// WriteHistogram counts the reachable objects by class, in the form of jmap -histo.
func WriteHistogram(t *machine.Thread, out *strings.Builder) error {
	type tally struct{ instances, bytes int64 }
	roots, byClass := t.Roots(), map[*heap.Class]tally{}
	err := t.Blocking(nil, func() {
		for o := range roots.Reachable() {
			n := byClass[o.Class()]
			byClass[o.Class()] = tally{n.instances + 1, n.bytes + (int64(o.Size())+7)&^7}
		}
	})
	out.WriteString(" num     #instances         #bytes  class name (module)\n" + strings.Repeat("-", 55) + "\n")
	var total tally
	for i, c := range slices.SortedFunc(maps.Keys(byClass), func(a, b *heap.Class) int {
		return cmp.Or(cmp.Compare(byClass[b].bytes, byClass[a].bytes), cmp.Compare(a.Def.Name(), b.Def.Name()))
	}) {
		n := byClass[c]
		total = tally{total.instances + n.instances, total.bytes + n.bytes}
		fmt.Fprintf(out, "%4d: %13d %14d  %s\n", i+1, n.instances, n.bytes, printable.String(c.String()+moduleSuffix(c)))
	}
	fmt.Fprintf(out, "Total %13d %14d\n", total.instances, total.bytes)
	return err
}

func moduleSuffix(c *heap.Class) string {
	m := c.Def.Module()
	if m == nil || m.Name() == "" {
		return ""
	}
	return " (" + strings.TrimSuffix(m.Name()+"@"+m.Version(), "@") + ")"
}

// dumpHeap writes a new file, which only its owner may read, and returns its size. The VM's policy on files applies.
func dumpHeap(t *machine.Thread, name string) (size int64, err error) {
	var file *os.File
	if err := host.Of(t.VM()).Permit(t, func() (err error) {
		file, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		return err
	}, host.Path{Name: name, Access: host.Write, NoFollow: true}); err != nil {
		return 0, err
	}
	roots := t.Roots()
	stopped := t.Blocking(nil, func() { err = hprof.Write(file, t.VM(), roots) })
	size, _ = file.Seek(0, io.SeekCurrent) // it is only for the report
	return size, cmp.Or(stopped, err, file.Close())
}

// DumpHeap writes a heap dump, and says how that went in HotSpot's words.
func DumpHeap(t *machine.Thread, out io.Writer, name string) {
	began := time.Now()
	fmt.Fprintf(out, "Dumping heap to %s ...\n", name)
	size, err := dumpHeap(t, name)
	switch errno := host.Errno(err); {
	case err == nil:
		fmt.Fprintf(out, "Heap dump file created [%d bytes in %.3f secs]\n", size, time.Since(began).Seconds())
	case errno != 0:
		fmt.Fprintf(out, "Unable to create %s: %s\n", name, host.Strerror(errno))
	default:
		fmt.Fprintf(out, "Unable to create %s: %v\n", name, err)
	}
}
