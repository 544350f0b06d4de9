package sysinfo

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

func limitOn(resource int) int64 {
	limit := unix.Rlimit{Cur: Unlimited}
	_ = unix.Getrlimit(resource, &limit) // it fails only for a bad argument
	return int64(min(limit.Cur, Unlimited))
}

// Mappable is how many more bytes Go's heap can take under "ulimit -v" and "ulimit -d". To go beyond is fatal.
func Mappable() int64 {
	// Go reserves addresses by the arena, and makes them writable by the chunk.
	const arena, chunk = 64 << 20, 4 << 20
	addresses, data := limitOn(unix.RLIMIT_AS), limitOn(unix.RLIMIT_DATA)
	if min(addresses, data) == Unlimited {
		return Unlimited
	}
	var mapped, writable, skipped int64
	pages, _ := os.ReadFile("/proc/self/statm") // without it, the limits are all that is known
	_, _ = fmt.Sscan(string(pages), &mapped, &skipped, &skipped, &skipped, &skipped, &writable)
	page := int64(os.Getpagesize())
	return max(0, min(addresses-mapped*page-2*arena, data-writable*page-2*chunk))
}

// ThreadRoom is how many threads the process may have in all, under "ulimit -u" and its
// control groups' pids.max. For Go to need another is fatal. An answer above enough may be too low.
func ThreadRoom(enough int64) int64 {
	root := os.DirFS("/")
	_, own := tasksOf(root, "self")
	room := groupTasksLeft(root)
	if limit, user := limitOn(unix.RLIMIT_NPROC), os.Getuid(); user != 0 {
		var system unix.Sysinfo_t
		_ = unix.Sysinfo(&system) // it fails only for a bad address
		left := limit - int64(system.Procs)
		if left+own <= enough {
			left = limit - tasksOfUser(root, user)
		}
		room = min(room, left)
	}
	return min(room, Unlimited-own) + own
}

func groupTasksLeft(root fs.FS) int64 {
	left := int64(Unlimited)
	for folder := range groupFolders(root, "pids") {
		if limit, ok := readNumber(root, folder, "pids.max"); ok {
			used, _ := readNumber(root, folder, "pids.current")
			left = min(left, limit-used)
		}
	}
	return left
}

func tasksOfUser(root fs.FS, user int) (total int64) {
	processes, _ := fs.Glob(root, "proc/[0-9]*") // the pattern is valid
	for _, process := range processes {
		if owner, tasks := tasksOf(root, process[len("proc/"):]); owner == user {
			total += tasks
		}
	}
	return total
}

// tasksOf gives no tasks for a process that has gone.
func tasksOf(root fs.FS, process string) (user int, tasks int64) {
	status, _ := fs.ReadFile(root, "proc/"+process+"/status")
	_, _ = fmt.Sscan(fieldOf(status, "Uid")+" "+fieldOf(status, "Threads"), &user, &tasks)
	return user, tasks
}

func fieldOf(status []byte, name string) string {
	_, rest, _ := bytes.Cut(status, []byte("\n"+name+":\t"))
	return string(rest[:max(bytes.IndexAny(rest, "\t\n"), 0)])
}
