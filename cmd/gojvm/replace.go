package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// replaceFile writes a whole file or leaves the old one. It keeps a link, and writes to a device as it is.
// A new file gets the mode, less the umask; an old one keeps its own, and becomes executable if the mode is.
func replaceFile(name string, content io.Reader, mode os.FileMode) error {
	mode &^= umask()
	if info, err := os.Stat(name); err == nil {
		if info.IsDir() {
			return fmt.Errorf("%s: the output must be a regular file", name)
		}
		if !info.Mode().IsRegular() {
			return writeDevice(name, content)
		}
		mode = info.Mode().Perm() | mode&0o111
	}
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target
	}
	if err := atomic.WriteFile(name, content); err != nil {
		return fmt.Errorf("%s: cannot be written: %w", name, err)
	}
	return os.Chmod(name, mode)
}

// replaceWithOutput is replaceFile for content that is too large to hold.
func replaceWithOutput(name string, write func(io.Writer) error, mode os.FileMode) error {
	content, producer := io.Pipe()
	written := make(chan error)
	go func() {
		err := write(producer)
		producer.CloseWithError(err)
		written <- err
	}()
	err := errors.Join(replaceFile(name, content, mode), content.Close())
	if cause := <-written; cause != nil && !errors.Is(cause, io.ErrClosedPipe) {
		return cause
	}
	return err
}

// makeFolderOf is for generated files, whose folder a fresh clone may lack.
func makeFolderOf(name string) error { return os.MkdirAll(filepath.Dir(name), 0o755) }

func writeDevice(name string, content io.Reader) error {
	device, err := os.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = io.Copy(device, content)
	return errors.Join(err, device.Close())
}
