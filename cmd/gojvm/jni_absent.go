//go:build !jni && linux && (amd64 || arm64)

package main

import (
	"os"

	"github.com/gojvm/gojvm/interp"
)

func jniSupport() interp.JNI { return nil }

func exit(status int) { os.Exit(status) }
