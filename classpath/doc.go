// Package classpath finds and reads the bytes of classes and resources.
//
// A [Source] is one place that holds entries: a directory, a jar, a folder or
// a jar inside a jar, an [io/fs.FS], or a module of the JDK's [Image]. A
// [Path] is an ordered, indexed list of sources that follows the rules of
// java's class path. [FindJDK] locates a JDK.
//
// Entry names use slashes, as in "java/lang/Object.class". Everything here is
// safe for concurrent use, and no returned value points into a file: bytes and
// names stay valid after Close.
package classpath
