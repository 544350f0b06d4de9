// Package rewrite writes changed classes with their stack map frames computed,
// and renames what is in a class.
//
// Edit a class with [classfile.Class.Edit] or start one with
// [classfile.NewBuilder], and hand the builder to [Write]. What that must know
// of other classes it reads from a [Hierarchy]; nothing is loaded or run.
// A [Remapper] renames packages, classes and members.
//
// Names are as class files have them: in internal form ("java/lang/String") and
// modified UTF-8.
package rewrite
