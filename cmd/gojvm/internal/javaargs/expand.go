package javaargs

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
)

// maxArgFile is the size of the largest argument file that is read.
const maxArgFile = 64 << 20

// ReadArgFile returns the arguments in an @argfile.
func ReadArgFile(name string) ([]string, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, fmt.Errorf("could not open `%s'\nHint: %w", name, err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxArgFile+1))
	if err != nil {
		return nil, fmt.Errorf("could not read the argument file: %w", err)
	}
	if len(text) > maxArgFile {
		return nil, fmt.Errorf("the argument file %s is larger than %d MB", name, maxArgFile>>20)
	}
	if bytes.IndexByte(text, 0) >= 0 {
		return nil, fmt.Errorf("the argument file %s is UTF-16, or no text: save it as UTF-8", name)
	}
	return splitArgFile(strings.TrimPrefix(string(text), byteOrderMark)), nil
}

const (
	whitespace    = " \t\f\r\n"
	byteOrderMark = "\ufeff"
)

// splitArgFile follows the java manual: white space separates, quotes protect up
// to the end of the line, # starts a comment, and a backslash escapes only in quotes.
func splitArgFile(text string) (args []string) {
	var arg []byte
	var quote byte
	started := false
	flush := func() {
		if started {
			args = append(args, string(arg))
		}
		arg, quote, started = arg[:0], 0, false
	}
	for len(text) > 0 {
		c := text[0]
		switch text = text[1:]; {
		case c == '\n' || c == '\r' || quote == 0 && strings.IndexByte(whitespace, c) >= 0:
			flush()
		case quote == 0 && c == '#':
			arg, started = arg[:0], false // as in java, a comment takes the word that it touches with it
			text = strings.TrimLeftFunc(text, func(r rune) bool { return r != '\n' && r != '\r' })
		case quote == 0 && (c == '"' || c == '\''):
			quote, started = c, true
		case c == quote:
			quote = 0
		case quote != 0 && c == '\\' && text != "":
			if text[0] == '\n' || text[0] == '\r' {
				text = strings.TrimLeft(text, whitespace)
			} else {
				arg, text = append(arg, unescape(text[0])), text[1:]
			}
		default:
			arg, started = append(arg, c), true
		}
	}
	flush()
	return args
}

func unescape(c byte) byte {
	if i := strings.IndexByte("nrtf", c); i >= 0 {
		return "\n\r\t\f"[i]
	}
	return c
}

// splitVariable splits the value of an environment variable, in which quotes protect white space.
func splitVariable(name, value string) (args []string, err error) {
	for value = strings.TrimLeft(value, whitespace); value != ""; value = strings.TrimLeft(value, whitespace) {
		var arg strings.Builder
		for value != "" && strings.IndexByte(whitespace, value[0]) < 0 {
			if c := value[:1]; c == `"` || c == "'" {
				quoted, rest, closed := strings.Cut(value[1:], c)
				if !closed {
					return nil, refusal("Error: Unmatched quote in environment variable " + name)
				}
				arg.WriteString(quoted)
				value = rest
			} else {
				arg.WriteString(c)
				value = value[1:]
			}
		}
		args = append(args, arg.String())
	}
	return args, nil
}
