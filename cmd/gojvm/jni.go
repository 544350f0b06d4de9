//go:build jni && linux && (amd64 || arm64)

package main

import (
	"github.com/gojvm/gojvm/interp"
	"github.com/gojvm/gojvm/interp/jni"
)

func jniSupport() interp.JNI { return jni.Support() }

func exit(status int) { jni.Exit(status) }
