//go:build !linux

package execmem

import "errors"

func mapTwice(int) (writable, executable []byte, err error) { return nil, nil, errors.ErrUnsupported }

func unmap([]byte) {}

func publish([]byte, int, int, uintptr) {}
