// Package goruntime holds all that leans on the internals of Go's runtime.
//
// The files named *_known.go are built only for the release whose source they
// were written against. On any other, or with the build tag "portable", their
// *_portable.go counterparts use public APIs alone, and [Check] fails, so that
// the VM interprets. To admit a new release, read each assumption against its
// source, widen the build constraint, and run this package's tests.
package goruntime
