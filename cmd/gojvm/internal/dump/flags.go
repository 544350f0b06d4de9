package dump

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classfile"
)

// flagNames names the bits of a flags word in one place, lowest first. A dash is a bit with no meaning.
type flagNames string

const (
	classFlags     flagNames = "public - - - final super - - - interface abstract - synthetic annotation enum module"
	innerFlags     flagNames = "public private protected static final - - - - interface abstract - synthetic annotation enum"
	fieldFlags     flagNames = "public private protected static final - volatile transient - - - - synthetic - enum"
	methodFlags    flagNames = "public private protected static final synchronized bridge varargs native - abstract strict synthetic"
	parameterFlags flagNames = "- - - - final - - - - - - - synthetic - - mandated"
	moduleFlags    flagNames = "- - - - - open - - - - - - synthetic - - mandated"
	requiresFlags  flagNames = "- - - - - transitive static - - - - - synthetic - - mandated"
	exportsFlags   flagNames = "- - - - - - - - - - - - synthetic - - mandated"
)

// of returns the names of the flags that are set.
func (names flagNames) of(flags classfile.Flags) []string {
	set := []string{}
	for name := range strings.FieldsSeq(string(names)) {
		if flags&1 != 0 && name != "-" {
			set = append(set, name)
		}
		flags >>= 1
	}
	return set
}

// constants returns flags as in "(0x0021) ACC_PUBLIC, ACC_SUPER".
func (names flagNames) constants(flags classfile.Flags) string {
	list := join(names.of(flags), ", ", func(name string) string { return "ACC_" + strings.ToUpper(name) })
	return strings.TrimSpace(fmt.Sprintf("(0x%04x) %s", uint16(flags), list))
}

// modifiers returns the flags that Java source has a word for.
func (names flagNames) modifiers(flags classfile.Flags) []string {
	words := slices.DeleteFunc(names.of(flags), func(name string) bool {
		return slices.Contains([]string{"super", "interface", "synthetic", "annotation", "enum", "module", "bridge", "varargs", "mandated"}, name)
	})
	if i := slices.Index(words, "strict"); i >= 0 {
		words[i] = "strictfp"
	}
	return words
}

// join formats each item and puts separator between them.
func join[T any](items []T, separator string, format func(T) string) string {
	var b strings.Builder
	for i, item := range items {
		if i > 0 {
			b.WriteString(separator)
		}
		b.WriteString(format(item))
	}
	return b.String()
}

// words joins modifiers and what follows them with spaces, skipping empty parts.
func words(modifiers []string, rest ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Concat(modifiers, rest), func(s string) bool { return s == "" }), " ")
}

// clause returns "keyword list", or "" for an empty list.
func clause(keyword, list string) string {
	if list == "" {
		return ""
	}
	return keyword + " " + list
}
