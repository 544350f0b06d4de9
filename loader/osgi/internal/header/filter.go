package header

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// maxFilterDepth bounds the recursion of parsing and matching. Real filters nest three or four deep.
const maxFilterDepth = 100

// A Filter is an LDAP-style predicate on attributes (§3.2.7).
type Filter struct {
	operator  string // & | ! = ~= >= <=
	operands  []*Filter
	attribute string
	pieces    []string // the value, split at its wildcards
}

// ParseFilter reads a filter such as "(&(osgi.ee=JavaSE)(version>=11))".
func ParseFilter(text string) (*Filter, error) {
	p := filterParser{rest: text}
	f, err := p.filter(1)
	if err == nil && strings.TrimSpace(p.rest) != "" {
		err = p.expected("the end")
	}
	if err != nil {
		return nil, fmt.Errorf("invalid filter %.200q: %w", text, err)
	}
	return f, nil
}

type filterParser struct{ rest string }

func (p *filterParser) expected(what string) error {
	if p.rest == "" {
		return fmt.Errorf("expected %s at the end", what)
	}
	return fmt.Errorf("expected %s at %.20q", what, p.rest)
}

// peek skips white space and returns the next byte, or 0 at the end.
func (p *filterParser) peek() byte {
	if p.rest = strings.TrimLeft(p.rest, " \t\r\n"); p.rest == "" {
		return 0
	}
	return p.rest[0]
}

func (p *filterParser) filter(depth int) (f *Filter, err error) {
	if depth > maxFilterDepth {
		return nil, fmt.Errorf("nested more than %d deep", maxFilterDepth)
	}
	if p.peek() != '(' {
		return nil, p.expected("(")
	}
	p.rest = p.rest[1:]
	switch p.peek() {
	case '&', '|', '!':
		f, err = p.combination(depth)
	default:
		f, err = p.comparison()
	}
	if err != nil {
		return nil, err
	}
	if p.peek() != ')' {
		return nil, p.expected(")")
	}
	p.rest = p.rest[1:]
	return f, nil
}

func (p *filterParser) combination(depth int) (*Filter, error) {
	f := &Filter{operator: p.rest[:1]}
	p.rest = p.rest[1:]
	for {
		operand, err := p.filter(depth + 1)
		if err != nil {
			return nil, err
		}
		f.operands = append(f.operands, operand)
		if f.operator == "!" || p.peek() != '(' {
			return f, nil
		}
	}
}

func (p *filterParser) comparison() (*Filter, error) {
	end := strings.IndexAny(p.rest, "=~<>()")
	if end <= 0 {
		return nil, p.expected("an attribute and an operator")
	}
	f := &Filter{attribute: strings.TrimSpace(p.rest[:end])}
	p.rest = p.rest[end:]
	for _, operator := range [...]string{"=", "~=", ">=", "<="} {
		if rest, ok := strings.CutPrefix(p.rest, operator); ok {
			f.operator, p.rest = operator, rest
			break
		}
	}
	if f.operator == "" {
		return nil, p.expected("=, ~=, >= or <=")
	}
	for end = 0; end < len(p.rest) && p.rest[end] != '(' && p.rest[end] != ')'; end++ {
		if p.rest[end] == '\\' && end+1 < len(p.rest) {
			end++
		}
	}
	f.pieces, p.rest = splitEscaped(p.rest[:end], '*'), p.rest[end:]
	if f.operator != "=" {
		f.pieces = []string{strings.Join(f.pieces, "*")}
	}
	return f, nil
}

// Match reports whether the attributes, whose values are those of [Attribute.Typed], satisfy the filter.
func (f *Filter) Match(attributes map[string]any) bool {
	switch f.operator {
	case "&":
		return !slices.ContainsFunc(f.operands, func(g *Filter) bool { return !g.Match(attributes) })
	case "|":
		return slices.ContainsFunc(f.operands, func(g *Filter) bool { return g.Match(attributes) })
	case "!":
		return !f.operands[0].Match(attributes)
	}
	value, present := attributes[f.attribute]
	return present && (slices.Equal(f.pieces, []string{"", ""}) || f.matchValue(value))
}

func (f *Filter) matchValue(value any) bool {
	if list, ok := value.([]any); ok {
		return slices.ContainsFunc(list, f.matchValue)
	}
	text, isText := value.(string)
	if len(f.pieces) > 1 {
		return isText && matchWildcards(f.pieces, text)
	}
	if isText && f.operator == "~=" {
		return strings.EqualFold(withoutSpace(text), withoutSpace(f.pieces[0]))
	}
	order, ok := compare(value, f.pieces[0])
	return ok && (order == 0 || order > 0 && f.operator == ">=" || order < 0 && f.operator == "<=")
}

// compare orders a value against text read as the same type; ok is false if the text is not of that type.
func compare(value any, text string) (order int, ok bool) {
	switch v := value.(type) {
	case string:
		return strings.Compare(v, text), true
	case Version:
		w, err := ParseVersion(text)
		return v.Compare(w), err == nil
	case int64:
		return compareNumber(v, "Long", text)
	case float64:
		return compareNumber(v, "Double", text)
	}
	return 0, false
}

func compareNumber[N int64 | float64](n N, kind, text string) (order int, ok bool) {
	parsed, _ := parseScalar(kind, text)
	m, ok := parsed.(N)
	return cmp.Compare(n, m), ok
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }

func matchWildcards(pieces []string, text string) bool {
	last := len(pieces) - 1
	text, ok := strings.CutPrefix(text, pieces[0])
	for i := 1; ok && i < last; i++ {
		_, text, ok = strings.Cut(text, pieces[i])
	}
	return ok && strings.HasSuffix(text, pieces[last])
}

// Demands returns the value that the filter requires an attribute to equal, if it plainly requires one.
func (f *Filter) Demands(attribute string) (value string, ok bool) {
	if f.operator == "&" {
		for _, operand := range f.operands {
			if value, ok = operand.Demands(attribute); ok {
				return value, true
			}
		}
	}
	if f.operator == "=" && f.attribute == attribute && len(f.pieces) == 1 {
		return f.pieces[0], true
	}
	return "", false
}
