// Package pattern selects methods by patterns such as "shop.*Service.find*".
// docs/watching.md has the rules.
package pattern

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/loader"
)

// maxLength bounds the cost of a match, which grows with the pattern's length times the name's.
const maxLength = 1000

// A Pattern selects the methods that any of its readings does.
type Pattern struct {
	readings   []reading
	descriptor string // how it must start
}

// A reading is one way to split a pattern into globs.
type reading struct {
	class, method string
	subtypes      bool
}

// Parse reads CLASS[+][.METHOD][(DESCRIPTOR], where # or :: may stand for the last dot.
func Parse(text string) (Pattern, error) {
	if len(text) > maxLength {
		return Pattern{}, fmt.Errorf("the pattern is longer than %d bytes", maxLength)
	}
	var p Pattern
	names := strings.TrimSpace(text)
	if at := strings.IndexByte(names, '('); at >= 0 {
		names, p.descriptor = names[:at], classfile.EncodeString(strings.ReplaceAll(names[at:], ".", "/"))
	}
	names = strings.NewReplacer("/", ".", "::", "#").Replace(names)
	dot := strings.LastIndexByte(names, '.')
	first, _ := utf8.DecodeRuneInString(names[dot+1:])
	if class, method, exact := strings.Cut(names, "#"); exact {
		p.add(class, method)
	} else {
		if dot >= 0 {
			p.add(names[:dot], names[dot+1:])
		}
		if dot < 0 || !unicode.IsLower(first) {
			p.add(names, "*")
		}
	}
	if slices.ContainsFunc(p.readings, reading.isMalformed) || !utf8.ValidString(text) || !startsDescriptor(p.descriptor) {
		return Pattern{}, fmt.Errorf("%q is not a pattern: write CLASS.METHOD, with * and ? as wildcards, "+
			"and perhaps a descriptor such as (ILjava/lang/String;)", text)
	}
	return p, nil
}

func (p *Pattern) add(class, method string) {
	class, subtypes := strings.CutSuffix(class, "+")
	p.readings = append(p.readings, reading{class, method, subtypes})
}

func (r reading) isMalformed() bool {
	return slices.Contains(strings.Split(r.class, "."), "") || r.method == "" ||
		strings.ContainsAny(r.class+r.method, `[]\;#)`) || strings.Contains(r.method, ".")
}

func startsDescriptor(s string) bool {
	if strings.HasSuffix(s, ")") {
		s += "V"
	}
	_, err := classfile.ParseMethodDescriptor(s)
	return s == "" || err == nil
}

// Methods returns the methods of c that the pattern selects.
func (p Pattern) Methods(c *loader.Class) (methods []*loader.Method) {
	for _, r := range p.readings {
		if !r.selectsClass(c) {
			continue
		}
		for _, m := range c.Methods() {
			if r.selectsMethod(m) && strings.HasPrefix(m.Descriptor(), p.descriptor) && !slices.Contains(methods, m) {
				methods = append(methods, m)
			}
		}
	}
	return methods
}

func (r reading) selectsClass(c *loader.Class) bool {
	system := c.Loader().System()
	isJDK := c.Loader() == system.Bootstrap() || c.Loader() == system.Platform() || c.IsTrusted()
	if c.IsHidden() || isJDK && strings.IndexAny(r.class, "*?") == 0 {
		return false
	}
	if !r.subtypes {
		return r.names(c)
	}
	for super := c; super != nil; super = super.Super() {
		if r.names(super) {
			return true
		}
	}
	return slices.ContainsFunc(c.AllInterfaces(), r.names)
}

func (r reading) names(c *loader.Class) bool { return matches(r.class, c.String()) }

// selectsMethod leaves out bridges, each of which would report a call twice.
func (r reading) selectsMethod(m *loader.Method) bool {
	switch {
	case m.Flags().Has(classfile.AccAbstract|classfile.AccBridge) || m.IsSignaturePolymorphic():
		return false
	case m.Name()[0] == '<':
		return m.Name() == r.method
	}
	return matches(r.method, m.Name())
}

// matches can use path.Match since neither side has a slash.
func matches(glob, symbol string) bool {
	matched, _ := path.Match(glob, classfile.DecodeString(symbol)) // Parse has refused what could be malformed
	return matched
}
