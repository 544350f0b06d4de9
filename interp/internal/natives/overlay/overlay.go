// Package overlay shows Java code an fs.FS as a folder that can only be read. The
// class library needs that to find its own files when the JDK is not on disk.
package overlay

import (
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gojvm/gojvm/internal/packed"
)

// Root is where the files appear. Nothing can be made there, so they hide nothing
// of the host's, and the calls that are not served here fail by themselves.
const Root = packed.GuestRoot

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

// A Section is a part of a file of the host's.
type Section struct {
	File         *os.File
	Offset, Size int64
}

// Section finds the bytes of a file of the overlay that is an io.SectionReader over one of the host's.
func (f *Files) Section(file string) (s Section, ok bool) {
	name, ok := nameOf(file)
	if !ok || f.FS == nil {
		return s, false
	}
	opened, err := f.FS.Open(name)
	if err != nil {
		return s, false
	}
	defer opened.Close()
	reader, ok := opened.(interface {
		Outer() (io.ReaderAt, int64, int64)
	})
	if !ok {
		return s, false
	}
	var outer io.ReaderAt
	outer, s.Offset, s.Size = reader.Outer()
	s.File, ok = outer.(*os.File)
	return s, ok
}
