//go:build !unix

package classpath

import "io"

// mapFile returns nil: here the caller reads the file instead.
func mapFile(io.ReaderAt, int) (data []byte, unmap func() error) { return nil, nil }
