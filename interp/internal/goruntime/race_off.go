//go:build !race

package goruntime

import "unsafe"

// DetectsRaces says that the program is built with the race detector.
const DetectsRaces = false

// NoteRelease is for the race detector.
func NoteRelease(unsafe.Pointer) {}

// NoteAcquire is for the race detector.
func NoteAcquire(unsafe.Pointer) {}

// NotePublishing is for the race detector.
func NotePublishing() {}

// NotePublished is for the race detector.
func NotePublished() {}
