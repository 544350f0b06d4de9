// Package kernel has the loops behind the intrinsics, as functions of slices that
// know nothing of the VM and allocate nothing.
//
// Go's library serves where it can be started from the state that the JDK keeps.
// The rest is Go, with assembly for the bulk of the work where the processor has
// the instructions. Every function checks its bounds before any assembly runs.
//
// UTF-16 text is passed as bytes, low one first. Java programs race on purpose,
// so the functions that write are hidden from the race detector.
package kernel
