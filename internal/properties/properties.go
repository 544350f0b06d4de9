// Package properties reads the small text formats of Java deployments: properties, placeholders and service lists.
package properties

import (
	"io"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const blanks = " \t\f"

// Parse reads data as Properties.load does, in ISO 8859-1. A malformed \u escape, which that refuses, is kept as text.
func Parse(data []byte) map[string]string {
	values := map[string]string{}
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), "\n")
	for i := 0; i < len(lines); i++ {
		line := strings.TrimLeft(lines[i], blanks)
		if line == "" || line[0] == '#' || line[0] == '!' {
			continue
		}
		var joined strings.Builder
		for (len(line)-len(strings.TrimRight(line, `\`)))%2 == 1 {
			joined.WriteString(line[:len(line)-1])
			if line, i = "", i+1; i < len(lines) {
				line = strings.TrimLeft(lines[i], blanks)
			}
		}
		key, value := split(joined.String() + line)
		values[unescape(key)] = unescape(value)
	}
	return values
}

// split parts a line at the first separator that no backslash protects.
func split(line string) (key, value string) {
	for i := 0; i < len(line); i++ {
		if line[i] == '\\' {
			i++
		} else if strings.IndexByte("=:"+blanks, line[i]) >= 0 {
			if value = strings.TrimLeft(line[i:], blanks); value != "" && (value[0] == '=' || value[0] == ':') {
				value = strings.TrimLeft(value[1:], blanks)
			}
			return line[:i], value
		}
	}
	return line, ""
}

func unescape(text string) string {
	if !strings.ContainsFunc(text, func(c rune) bool { return c == '\\' || c >= utf8.RuneSelf }) {
		return text
	}
	var units []uint16
	for i := 0; i < len(text); i++ {
		unit := uint16(text[i])
		if unit == '\\' && i+1 < len(text) {
			i++
			unit = uint16(text[i])
			if at := strings.IndexByte("tnrf", text[i]); at >= 0 {
				unit = uint16("\t\n\r\f"[at])
			} else if text[i] == 'u' && i+4 < len(text) {
				if code, err := strconv.ParseUint(text[i+1:i+5], 16, 16); err == nil {
					unit, i = uint16(code), i+4
				}
			}
		}
		units = append(units, unit)
	}
	return string(utf16.Decode(units))
}

// maxExpansions bounds the placeholders of one value, which may refer to each other.
const maxExpansions = 1000

// Expand replaces each ${name}, or ${name SEPARATOR default}, in text. One that has no value stays as it is.
// The separator is ":" for Spring Boot and ":-" for Tomcat; Maven, which has none, passes "".
func Expand(text, separator string, lookup func(name string) (string, bool)) string {
	const longest = 1 << 16
	// The last opening is an innermost one.
	for end, n := len(text), 0; n < maxExpansions && len(text) < longest; n++ {
		start := strings.LastIndex(text[:end], "${")
		if start < 0 {
			break
		}
		end = start
		name, rest, closed := strings.Cut(text[start+2:], "}")
		value, found := lookup(name)
		if key, fallback, has := strings.Cut(name, separator); !found && has && separator != "" {
			if value, found = lookup(key); !found {
				value, found = fallback, true
			}
		}
		if closed && found {
			text, end = text[:start]+value+rest, start+len(value)
		}
	}
	return text
}

// Providers returns the names in a file of META-INF/services, as ServiceLoader reads them.
func Providers(data []byte) (names []string) {
	for line := range strings.FieldsFuncSeq(string(data), func(r rune) bool { return r == '\n' || r == '\r' }) {
		line, _, _ = strings.Cut(line, "#")
		if line = strings.TrimFunc(line, func(r rune) bool { return r <= ' ' }); line != "" {
			names = append(names, line)
		}
	}
	return names
}

// Latin1Reader is a CharsetReader for encoding/xml. It takes any encoding other than UTF-8 for ISO 8859-1, which is right for all ASCII.
func Latin1Reader(_ string, input io.Reader) (io.Reader, error) {
	data, err := io.ReadAll(input)
	var text strings.Builder
	for _, b := range data {
		text.WriteRune(rune(b))
	}
	return strings.NewReader(text.String()), err
}
