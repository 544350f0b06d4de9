// Package header parses the small languages of an OSGi manifest: clauses,
// versions, version ranges and filters. Sections cited are those of OSGi Core Release 8.
package header

import (
	"errors"
	"fmt"
	"strings"
)

// A Clause is one comma-separated element of a header (§3.2.4).
type Clause struct {
	Paths      []string
	Attributes []Attribute
	Directives map[string]string
}

// An Attribute is a "name=value" or "name:Type=value" parameter.
type Attribute struct {
	Name, Type, Value string
}

// Parse splits a header's value into clauses. Blank clauses, as after a trailing comma, are skipped.
func Parse(value string) ([]Clause, error) { return parse(value, false) }

// ParseRepeating is Parse for Bundle-NativeCode, in which a clause may repeat an attribute (§3.10).
func ParseRepeating(value string) ([]Clause, error) { return parse(value, true) }

func parse(value string, repeating bool) ([]Clause, error) {
	texts, closed := splitOutsideQuotes(value, ',')
	if !closed {
		return nil, errors.New("a quotation mark is never closed")
	}
	var clauses []Clause
	for _, text := range texts {
		clause, err := parseClause(text, repeating)
		if err != nil {
			return nil, err
		}
		clauses = append(clauses, clause)
	}
	return clauses, nil
}

func parseClause(text string, repeating bool) (Clause, error) {
	var c Clause
	seen := map[string]bool{}
	parts, _ := splitOutsideQuotes(text, ';')
	for _, part := range parts {
		key, value, isParameter := strings.Cut(part, "=")
		if !isParameter || strings.HasPrefix(part, `"`) {
			if len(seen) > 0 {
				return c, fmt.Errorf("%q follows a parameter but has no value; is a comma missing?", part)
			}
			c.Paths = append(c.Paths, unquote(part))
			continue
		}
		name, kind, hasColon := strings.Cut(key, ":")
		name, kind, value = strings.TrimSpace(name), strings.TrimSpace(kind), unquote(value)
		if name == "" {
			return c, fmt.Errorf("parameter %q has no name", part)
		}
		key = name + "="
		if hasColon && kind == "" {
			key = name + ":="
			if c.Directives == nil {
				c.Directives = map[string]string{}
			}
			c.Directives[name] = value
		} else {
			c.Attributes = append(c.Attributes, Attribute{name, kind, value})
		}
		if seen[key] && !repeating {
			return c, fmt.Errorf("%q appears twice in one clause", key)
		}
		seen[key] = true
	}
	if len(c.Paths) == 0 {
		return c, fmt.Errorf("clause %q names nothing", text)
	}
	return c, nil
}

// splitOutsideQuotes returns the trimmed, non-blank parts of text, and whether every quotation was closed.
func splitOutsideQuotes(text string, separator byte) (parts []string, closed bool) {
	add := func(part string) {
		if part = strings.TrimSpace(part); part != "" {
			parts = append(parts, part)
		}
	}
	start, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && quoted:
			i++
		case c == '"':
			quoted = !quoted
		case c == separator && !quoted:
			add(text[start:i])
			start = i + 1
		}
	}
	add(text[start:])
	return parts, !quoted
}

// unquote undoes only \" and \\, so that the escapes of filters and lists survive.
func unquote(text string) string {
	text = strings.TrimSpace(text)
	if len(text) < 2 || text[0] != '"' || text[len(text)-1] != '"' {
		return text
	}
	text = text[1 : len(text)-1]
	if !strings.Contains(text, `\`) {
		return text
	}
	return strings.NewReplacer(`\"`, `"`, `\\`, `\`).Replace(text)
}

// List splits a comma-separated value, such as that of a uses directive.
func List(value string) []string {
	items, _ := splitOutsideQuotes(value, ',')
	return items
}
