// Package cabi calls C and is called by it, under the System V ABI of amd64 and
// the AAPCS64 of arm64. It knows nothing of Java.
//
// purego supplies the dynamic loader and what Go's runtime needs in place of cgo.
// The calls themselves are made here, since JNI and the foreign linker need
// variadic callbacks, any number of arguments and callbacks, and errno.
package cabi
