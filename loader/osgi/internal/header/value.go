package header

import (
	"fmt"
	"strconv"
	"strings"
)

// Typed returns the attribute's value as its declared type (§3.3.4): a string,
// Version, int64 or float64, or a []any of one of these.
func (a Attribute) Typed() (any, error) {
	element, isList := strings.CutPrefix(a.Type, "List")
	if !isList {
		return parseScalar(a.Type, a.Value)
	}
	element = strings.Trim(element, "<> ")
	var list []any
	for _, item := range splitEscaped(a.Value, ',') {
		value, err := parseScalar(element, strings.TrimSpace(item))
		if err != nil {
			return nil, err
		}
		list = append(list, value)
	}
	return list, nil
}

func parseScalar(kind, text string) (value any, err error) {
	switch kind {
	case "", "String":
		return text, nil
	case "Version":
		return ParseVersion(text)
	case "Long":
		value, err = strconv.ParseInt(strings.TrimSpace(text), 10, 64)
	case "Double":
		value, err = strconv.ParseFloat(strings.TrimSpace(text), 64)
	default:
		return nil, fmt.Errorf("unknown attribute type %q", kind)
	}
	if err != nil {
		return nil, fmt.Errorf("%q is not a %s", text, kind)
	}
	return value, nil
}

// splitEscaped splits text at each separator that no backslash protects, and drops the backslashes.
func splitEscaped(text string, separator byte) []string {
	var parts []string
	var part []byte
	for i := 0; i < len(text); i++ {
		if text[i] == separator {
			parts, part = append(parts, string(part)), part[:0]
			continue
		}
		if text[i] == '\\' && i+1 < len(text) {
			i++
		}
		part = append(part, text[i])
	}
	return append(parts, string(part))
}

// MatchPackage reports whether a pattern of boot delegation or DynamicImport-Package covers
// a package: "*" covers all, and "a.*" the subpackages of a, but not a itself (§3.9.2).
func MatchPackage(pattern, name string) bool {
	if prefix, wild := strings.CutSuffix(pattern, "*"); wild {
		return strings.HasPrefix(name, prefix)
	}
	return pattern == name
}

// MatchClass reports whether a pattern of the include and exclude directives covers a class's name within its package.
func MatchClass(pattern, name string) bool {
	if pieces := strings.Split(pattern, "*"); len(pieces) > 1 {
		return matchWildcards(pieces, name)
	}
	return pattern == name
}
