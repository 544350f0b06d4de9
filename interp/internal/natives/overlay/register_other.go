//go:build !linux

package overlay

import "github.com/gojvm/gojvm/interp/internal/machine"

// Register adds nothing: these natives are written for Linux.
func Register(*machine.Registry) {}
