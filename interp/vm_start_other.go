//go:build !linux || !(amd64 || arm64)

package interp

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
)

// Here the package is for building and vetting. No VM is ever made, and the natives are not even compiled.

var errUnsupported = fmt.Errorf("running Java needs Linux on amd64 or arm64, and this is %s/%s: %w", runtime.GOOS, runtime.GOARCH, errors.ErrUnsupported)

func start(Config) (*VM, error)             { return nil, errUnsupported }
func (*VM) signal(os.Signal) error          { return errUnsupported }
func (*VM) serveAttach(io.ReadWriter) error { return errUnsupported }
