// Package classfile reads, checks and writes Java class files (JVMS chapter 4).
//
// [Parse] indexes a class without copying it and checks its structure only.
// A class that has parsed is safe to read: no accessor panics, whatever the
// bytes hold. [ParseChecked] and [Class.Check] add the format checks of
// JVMS §4.8, with HotSpot's rules and messages.
//
// Names, descriptors and string constants are views of the file's bytes, so
// they are in modified UTF-8 and in internal form ("java/lang/String"). That
// equals UTF-8 except for NUL and characters beyond U+FFFF; [DecodeString] and
// [DecodeUTF16] convert.
package classfile
