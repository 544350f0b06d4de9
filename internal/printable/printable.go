// Package printable makes untrusted names safe to show on a terminal.
package printable

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// String returns s, which is UTF-8 or a class file's modified UTF-8, as one line
// of UTF-8. Control and invisible characters and lone surrogates become Java
// escapes (\n, \u001b), and malformed bytes \xNN. Backslashes stay as they are,
// so that Windows paths remain readable.
func String(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' }) {
		return s
	}
	return escape(s, "")
}

// Quote is like [String], but returns a Java string literal.
func Quote(s string) string { return `"` + escape(s, `"\`) + `"` }

// escape also puts a backslash before each character in special.
func escape(s, special string) string {
	var b strings.Builder
	for s != "" {
		r, size := nextRune(s)
		switch short := strings.IndexRune("\b\t\n\f\r", r); {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&b, `\x%02x`, s[0])
		case short >= 0:
			b.WriteString(`\` + "btnfr"[short:short+1])
		case strings.ContainsRune(special, r):
			b.WriteString(`\` + string(r))
		case unicode.IsPrint(r):
			b.WriteRune(r)
		case r > 0xFFFF:
			high, low := utf16.EncodeRune(r)
			fmt.Fprintf(&b, `\u%04x\u%04x`, high, low)
		default:
			fmt.Fprintf(&b, `\u%04x`, r)
		}
		s = s[size:]
	}
	return b.String()
}

// nextRune is utf8.DecodeRuneInString plus modified UTF-8's NUL and surrogates.
func nextRune(s string) (r rune, size int) {
	if strings.HasPrefix(s, "\xC0\x80") {
		return 0, 2
	}
	first := surrogate(s)
	if first == 0 {
		return utf8.DecodeRuneInString(s)
	}
	if pair := utf16.DecodeRune(first, surrogate(s[3:])); pair != utf8.RuneError {
		return pair, 6
	}
	return first, 3
}

// surrogate returns the surrogate that s starts with, or 0.
func surrogate(s string) rune {
	if len(s) < 3 || s[0] != 0xED || s[1]&0xE0 != 0xA0 || s[2]&0xC0 != 0x80 {
		return 0
	}
	return 0xD000 | rune(s[1]&0x3F)<<6 | rune(s[2]&0x3F)
}
