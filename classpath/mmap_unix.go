//go:build unix

package classpath

import (
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// mapFile maps the first size bytes of r, or returns nil if it cannot.
func mapFile(r io.ReaderAt, size int) (data []byte, unmap func() error) {
	f, ok := r.(*os.File)
	if !ok {
		return nil, nil
	}
	data, err := unix.Mmap(int(f.Fd()), 0, size, unix.PROT_READ, unix.MAP_SHARED)
	if err != nil {
		return nil, nil
	}
	return data, func() error { return unix.Munmap(data) }
}
