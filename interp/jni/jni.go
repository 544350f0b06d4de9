// Package jni lets a VM of package interp run C code: JNI libraries, the JDK's own
// libraries for Java 2D, fonts and JPEG, and the foreign linker.
//
//	vm, err := interp.New(interp.Config{ClassPath: "sqlite-jdbc.jar", JNI: jni.Support()})
//
// It needs no cgo and no C compiler. A program that imports it is no longer static,
// though: it needs glibc 2.28 or later.
//
// C code can crash the process, and neither Limits nor Permissions confine it.
// It may also hold on to a VM for ever, so one that has run any is never collected.
package jni

import (
	"github.com/gojvm/gojvm/interp"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// Support returns the value of [interp.Config].JNI that turns JNI on.
func Support() interp.JNI { return support{} }

type support struct{}

func (support) Register(r *machine.Registry) { register(r) }

// Exit ends the process as os.Exit does, but first flushes C's streams and runs its
// exit handlers, as java does, for five seconds at most.
// It is for a program that ends when its VM has.
func Exit(status int) { exit(status) }
