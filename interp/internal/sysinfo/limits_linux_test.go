package sysinfo

import (
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
)

func TestTasksLeft(t *testing.T) {
	root := fstest.MapFS{}
	assert.EqualValues(t, Unlimited, groupTasksLeft(root))
	for name, text := range map[string]string{
		"sys/fs/cgroup/a/b/pids.max": "max\n", "sys/fs/cgroup/a/pids.max": "100\n", "sys/fs/cgroup/a/pids.current": "30\n",
		"sys/fs/cgroup/pids/c/pids.max": "50\n", "sys/fs/cgroup/pids/c/pids.current": "8\n",
		"proc/1/status":  "Name:\tUid:\nUid:\t7\t0\t0\t0\nThreads:\t3\n",
		"proc/22/status": "Name:\tb\nUid:\t7\t7\t7\t7\nThreads:\t40\n",
		"proc/23/status": "Name:\tc\nUid:\t0\t7\t7\t7\nThreads:\t500\n",
	} {
		root[name] = &fstest.MapFile{Data: []byte(text)}
	}
	for groups, want := range map[string]int64{"0::/a/b\n": 70, "4:memory:/a\n3:pids:/c\n": 42} {
		root["proc/self/cgroup"] = &fstest.MapFile{Data: []byte(groups)}
		assert.Equal(t, want, groupTasksLeft(root), groups)
	}
	assert.EqualValues(t, 43, tasksOfUser(root, 7))
}
