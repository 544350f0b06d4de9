// Package overlay shows Java code an fs.FS as a folder that can only be read. The
// class library needs that to find its own files when the JDK is not on disk.
package overlay

import (
	"io/fs"
	"path"
	"strings"
	"sync"
	"sync/atomic"
)

// Root is where the files appear. Nothing can be made there, so they hide nothing
// of the host's, and the calls that are not served here fail by themselves.
const Root = "/proc/gojvm"

// Files is a VM's overlay. Set FS through machine.Shared before the VM boots.
type Files struct {
	FS fs.FS

	folders    sync.Map     // names, by the inode that stands for one that has been opened
	listings   sync.Map     // *listing, by handle
	lastHandle atomic.Int64 // negative, unlike those of the host's folders
}

// nameOf returns the name in FS of an absolute path, if it is beneath Root.
func nameOf(file string) (string, bool) {
	rest, ok := strings.CutPrefix(path.Clean(file), Root)
	return path.Clean("." + rest), ok && (rest == "" || rest[0] == '/')
}
