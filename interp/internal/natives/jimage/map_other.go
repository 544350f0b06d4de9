//go:build !unix

package jimage

import "github.com/gojvm/gojvm/interp/internal/machine"

func mapFile(*machine.VM, string) []byte { return nil }
