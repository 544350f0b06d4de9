// Package loader loads, links and resolves Java classes as HotSpot does (JVMS chapter 5),
// without running any of them. The interpreter and the static commands share it.
//
// A [System] holds the JDK's bootstrap, platform and app loaders, and any made with
// [System.NewLoader]. A [Loader] is a namespace plus a [Policy] that says where to look.
// A [Class] is identified by its defining loader and its name, and its [Pool] resolves
// what it refers to. Failures are values of type [*Error], named after the Java error.
//
// Class names are in internal form and modified UTF-8, as in a class file:
// "java/lang/String", "[I". Everything is safe for concurrent use. No lock is held while a
// policy or hook runs, and no load waits for another goroutine's. A call that may load
// passes its context, or one derived from it, to policies and hooks, which must use that
// one when they call back: it is how circular hierarchies are noticed.
//
// Members marked "For a VM only" serve package interp. A policy or a tool needs none of
// them, and must not change through them the state of a system that a VM runs.
package loader
