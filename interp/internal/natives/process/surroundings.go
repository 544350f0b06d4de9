//go:build linux

package process

import (
	"bytes"
	"os"
	"os/user"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/host"
)

func bindProcessEnvironment(b *machine.Bindings) {
	b.Native("environ", func(*machine.Thread, machine.Args) (heap.Value, error) {
		var parts []*heap.Object // names and values in turn
		for _, variable := range os.Environ() {
			if name, value, ok := strings.Cut(variable, "="); ok {
				parts = append(parts, b.VM.NewBytes([]byte(name)), b.VM.NewBytes([]byte(value)))
			}
		}
		return heap.Ref(host.NewArray(b.VM.ArrayOf(heap.KindByte), parts)), nil
	})
}

func bindUnixSystem(b *machine.Bindings) {
	b.Native("getUnixInfo", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		ids, err := unix.Getgroups()
		if err != nil {
			return machine.Void(host.Throw(t, machine.InternalError, err))
		}
		groups := b.VM.ArrayOf(heap.KindLong).AllocateArray(len(ids))
		for i, id := range ids {
			heap.Elements[int64](groups)[i] = int64(id)
		}
		name, gid := heap.Ref(nil), os.Getgid()
		if account, err := user.LookupId(strconv.Itoa(os.Getuid())); err == nil {
			name = heap.Ref(host.NewString(b.VM, account.Username))
			gid, _ = strconv.Atoi(account.Gid) // os/user has checked it
		}
		host.FieldsOf(b.VM, b.Class.Def.Name(), "username uid gid groups").
			Set(a.Ref(0), name, heap.Long(os.Getuid()), heap.Long(gid), heap.Ref(groups))
		return machine.Void(nil)
	})
}

func bindCgroupMetrics(b *machine.Bindings) {
	// The library reads the limits from /proc and /sys, which a confined guest may not.
	b.Constant("isUseContainerSupport", heap.Bool(!host.Of(b.VM).LimitsFiles()))
	b.Native("isContainerized0", func(*machine.Thread, machine.Args) (heap.Value, error) { return heap.Bool(inContainer()), nil })
	total := func(name string, units func(*unix.Sysinfo_t) uint64) {
		b.Native(name, func(t *machine.Thread, _ machine.Args) (heap.Value, error) {
			var info unix.Sysinfo_t
			err := unix.Sysinfo(&info)
			return heap.Long(units(&info) * uint64(info.Unit)), host.Throw(t, machine.InternalError, err)
		})
	}
	total("getTotalMemorySize0", func(info *unix.Sysinfo_t) uint64 { return info.Totalram })
	total("getTotalSwapSize0", func(info *unix.Sysinfo_t) uint64 { return info.Totalswap })
}

// inContainer goes by HotSpot's signs: control groups that are read-only, or that set a limit.
func inContainer() bool {
	const root = "/sys/fs/cgroup"
	var stat unix.Statfs_t
	if unix.Statfs(root, &stat) != nil {
		return false
	}
	if stat.Type == unix.CGROUP2_SUPER_MAGIC && stat.Flags&unix.ST_RDONLY != 0 ||
		unix.Statfs(root+"/memory", &stat) == nil && stat.Flags&unix.ST_RDONLY != 0 {
		return true
	}
	return slices.ContainsFunc([]string{"/memory.max", "/cpu.max"}, func(file string) bool {
		limit, err := os.ReadFile(root + file)
		return err == nil && !bytes.HasPrefix(limit, []byte("max"))
	})
}
