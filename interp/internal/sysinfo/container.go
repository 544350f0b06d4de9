// Package sysinfo asks the system how much memory the process may use.
package sysinfo

import (
	"io/fs"
	"os"
	"path"
	"strconv"
	"strings"
)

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
	groups, _ := fs.ReadFile(root, "proc/self/cgroup") // without it there are no groups
	for line := range strings.Lines(string(groups)) {
		_, line, _ = strings.Cut(strings.TrimSpace(line), ":")
		controller, group, _ := strings.Cut(line, ":")
		file := map[string]string{"": "memory.max", "memory": "memory.limit_in_bytes"}[controller] // versions 2 and 1
		// In a container, the folder at the top may be that of the group itself.
		for above := ""; file != "" && group != above; above, group = group, path.Dir(group) {
			text, _ := fs.ReadFile(root, path.Join("sys/fs/cgroup", controller, group, file))
			if limit, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64); err == nil && limit > 0 {
				memory = min(memory, limit)
			}
		}
	}
	return memory
}
