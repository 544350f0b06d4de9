//go:build race

package goruntime

import (
	"runtime"
	"unsafe"
)

// DetectsRaces says that the program is built with the race detector. That does not
// see generated code, and must be told of each order that such code gives to two threads.
const DetectsRaces = true

// NoteRelease tells the race detector of a releasing store to an address.
func NoteRelease(address unsafe.Pointer) { runtime.RaceReleaseMerge(address) }

// NoteAcquire tells it of an acquiring load.
func NoteAcquire(address unsafe.Pointer) { runtime.RaceAcquire(address) }

var published int64

// NotePublishing precedes a store through which generated code finds something new of the VM's.
func NotePublishing() { NoteRelease(unsafe.Pointer(&published)) }

// NotePublished precedes Go's first look at what generated code has found.
func NotePublished() { NoteAcquire(unsafe.Pointer(&published)) }
