// Package sysinfo asks the system how much memory and how many threads the process may use.
package sysinfo

import (
	"io/fs"
	"iter"
	"math"
	"os"
	"path"
	"strconv"
	"strings"
)

// Unlimited is the room under a limit that is not set.
const Unlimited = math.MaxInt64

// DefaultMaxHeap is HotSpot's: a quarter of the memory that the process may use, unless
// the VM's arguments give another share, or up to half where there is little.
func DefaultMaxHeap(arguments []string) int64 {
	const small = 128 << 20
	percent := 25.0
	for _, argument := range arguments {
		text, isShare := strings.CutPrefix(argument, "-XX:MaxRAMPercentage=")
		if share, err := strconv.ParseFloat(text, 64); isShare && err == nil && share >= 0 && share <= 100 {
			percent = share
		}
	}
	memory := containerMemory(os.DirFS("/"), PhysicalMemory())
	return max(int64(float64(memory)*percent/100), min(memory/2, small))
}

// containerMemory lowers an amount to the limit of the process's control group, or of one above it.
func containerMemory(root fs.FS, memory int64) int64 {
	for folder := range groupFolders(root, "memory") {
		for _, file := range []string{"memory.max", "memory.limit_in_bytes"} { // versions 2 and 1
			if limit, ok := readNumber(root, folder, file); ok && limit > 0 {
				memory = min(memory, limit)
			}
		}
	}
	return memory
}

// groupFolders yields the folder of the process's control group for a controller, and those above it.
func groupFolders(root fs.FS, controller string) iter.Seq[string] {
	return func(yield func(string) bool) {
		groups, _ := fs.ReadFile(root, "proc/self/cgroup") // without it there are no groups
		for line := range strings.Lines(string(groups)) {
			_, line, _ = strings.Cut(strings.TrimSpace(line), ":")
			name, group, _ := strings.Cut(line, ":")
			// In a container, the folder at the top may be that of the group itself.
			for above := ""; (name == "" || name == controller) && group != above; above, group = group, path.Dir(group) {
				if !yield(path.Join("sys/fs/cgroup", name, group)) {
					return
				}
			}
		}
	}
}

func readNumber(root fs.FS, folder, file string) (n int64, ok bool) {
	text, _ := fs.ReadFile(root, path.Join(folder, file))
	n, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64)
	return n, err == nil
}
