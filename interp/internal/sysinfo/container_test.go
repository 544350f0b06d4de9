package sysinfo

import (
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
)

func TestContainerMemory(t *testing.T) {
	const physical, groups, top = 1000, "proc/self/cgroup", "sys/fs/cgroup/"
	for name, c := range map[string]struct {
		files map[string]string
		want  int64
	}{
		"no groups":  {nil, physical},
		"no limit":   {map[string]string{groups: "0::/\n", top + "memory.max": "max\n"}, physical},
		"container":  {map[string]string{groups: "0::/\n", top + "memory.max": "512\n"}, 512},
		"inherited":  {map[string]string{groups: "0::/a/b\n", top + "a/memory.max": "300\n", top + "a/b/memory.max": "400\n"}, 300},
		"version 1":  {map[string]string{groups: "5:cpu:/x\n4:memory:/docker/x\n", top + "memory/memory.limit_in_bytes": "200\n"}, 200},
		"huge limit": {map[string]string{groups: "4:memory:/\n", top + "memory/memory.limit_in_bytes": "9223372036854771712\n"}, physical},
	} {
		root := fstest.MapFS{}
		for file, text := range c.files {
			root[file] = &fstest.MapFile{Data: []byte(text)}
		}
		assert.Equal(t, c.want, containerMemory(root, physical), name)
	}
}

func TestDefaultMaxHeapTakesTheLastValidShare(t *testing.T) {
	whole := DefaultMaxHeap([]string{"-XX:MaxRAMPercentage=10", "-XX:MaxRAMPercentage=100.0", "-XX:MaxRAMPercentage=NaN", "50"})
	assert.Equal(t, whole/2, DefaultMaxHeap([]string{"-XX:MaxRAMPercentage=50"}))
	assert.LessOrEqual(t, DefaultMaxHeap(nil), whole/2)
}
