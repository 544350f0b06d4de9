//go:build !linux || !(amd64 || arm64)

package jni

import (
	"os"

	"github.com/gojvm/gojvm/interp/internal/machine"
)

func register(*machine.Registry) {}

func exit(status int) { os.Exit(status) }
