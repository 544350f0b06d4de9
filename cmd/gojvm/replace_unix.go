//go:build unix

package main

import (
	"os"
	"syscall"
)

// umask can be read only by setting it.
func umask() os.FileMode {
	mask := syscall.Umask(0o077)
	syscall.Umask(mask)
	return os.FileMode(mask)
}
