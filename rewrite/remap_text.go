package rewrite

import (
	"strings"

	"github.com/gojvm/gojvm/classfile"
)

// Text renames a string that names something: one that starts with a renamed
// package or class, written with dots or with slashes, or is a descriptor, or the name of
// a service file. With com/a renamed, it changes "com.a.B", "/com/a/b.txt",
// "com.a.debug=" and "[Lcom.a.B;", but not "com.apple" or "see com.a.B".
// A name of one word counts only if a dot or slash follows it.
func (r *Remapper) Text(text string) string {
	const services = "META-INF/services/"
	rest := strings.TrimPrefix(strings.TrimPrefix(text, "/"), services)
	switch {
	case strings.IndexByte(text, ';') > 0 && isDescriptor(text):
		return r.descriptor(text)
	case strings.HasSuffix(text, ";") && !strings.Contains(text, "/") && isDescriptor(classfile.InternalName(text)):
		return classfile.BinaryName(r.descriptor(classfile.InternalName(text)))
	}
	if renamed := r.leadingName(rest); renamed != rest {
		return text[:len(text)-len(rest)] + renamed
	}
	return text
}

func isDescriptor(text string) bool {
	var err error
	switch text[0] {
	case '(':
		_, err = classfile.ParseMethodDescriptor(text)
	case 'L', '[':
		_, err = classfile.ParseType(text)
	default:
		return false
	}
	return err == nil
}

// leadingName renames the longest package or class that text starts with.
func (r *Remapper) leadingName(text string) string {
	head := text[:min(len(text), r.longest+1)]
	first := strings.IndexAny(head, "./")
	if first <= 0 {
		return text
	}
	dotted := head[first] == '.'
	if dotted {
		head, _, _ = strings.Cut(head, "/")
		head = classfile.InternalName(head)
	}
	for end := min(len(head), r.longest); end >= first; end-- {
		if end < len(text) && isNameByte(text[end]) {
			continue
		}
		to, ok := r.renames.Classes[head[:end]]
		if !ok && (end == len(text) || text[end] != '$') {
			to, ok = r.renames.Packages[head[:end]]
		}
		switch {
		case !ok:
			continue
		case to == "":
			return text[min(end+1, len(text)):]
		case dotted:
			to = classfile.BinaryName(to)
		}
		return to + text[end:]
	}
	return text
}

// isNameByte is true of what continues a word. A '$' starts a nested class instead.
func isNameByte(b byte) bool {
	return 'a' <= b|0x20 && b|0x20 <= 'z' || '0' <= b && b <= '9' || b == '_' || b == '-' || b >= 0x80
}
