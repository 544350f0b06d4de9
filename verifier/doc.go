// Package verifier checks bytecode as HotSpot does (JVMS §4.10): by type
// checking from class-file version 50 on, and by type inference before that.
//
// It needs no running VM. [Verify] asks a [Hierarchy] about other classes only
// where HotSpot would load them, so a class that is absent matters exactly when
// it would in a run. The loader package implements Hierarchy, and verifies
// each class as it links it; a [Namespace] serves tools that have only files.
package verifier
