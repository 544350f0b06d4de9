//go:build !linux

package attach

import "github.com/gojvm/gojvm/interp/internal/machine"

// Register adds nothing: these natives are written for Linux.
func Register(*machine.Registry) {}
