package rewrite

import (
	"maps"
	"strings"
	"sync"

	"github.com/gojvm/gojvm/classfile"
)

// Renames lists new names by old ones. Each is applied once, so two names may swap.
type Renames struct {
	// Packages, such as "com/google", move with their subpackages. The longest
	// match wins, so a subpackage that is given its own name stays.
	Packages map[string]string

	// Classes take their nested classes with them, and go before Packages.
	Classes map[string]string

	// Members are named by the class that declares them. References through
	// subclasses follow, as do overriding methods and lambdas; that takes a Hierarchy.
	Members map[Member]string

	// Modules have names with dots.
	Modules map[string]string

	// Strings also renames string constants, as [Remapper.Text] does.
	Strings bool

	// Hierarchy has the classes under their old names. Only Members needs it.
	Hierarchy *Hierarchy
}

// A Member is a field or method, with all names as they were.
type Member struct{ Class, Name, Descriptor string }

// A Remapper applies [Renames]. It is safe for concurrent use.
type Remapper struct {
	renames Renames
	longest int                 // of the old names of packages and classes
	byName  map[string][]Member // the keys of renames.Members
	files   sync.Map            // by name: the *classfile.Class in which members were looked up, or nil
}

// NewRemapper returns a remapper for a copy of renames.
func NewRemapper(renames Renames) *Remapper {
	renames.Packages, renames.Classes = maps.Clone(renames.Packages), maps.Clone(renames.Classes)
	renames.Members, renames.Modules = maps.Clone(renames.Members), maps.Clone(renames.Modules)
	r := &Remapper{renames: renames, byName: map[string][]Member{}}
	for _, names := range []map[string]string{renames.Packages, renames.Classes} {
		for name := range names {
			r.longest = max(r.longest, len(name))
		}
	}
	for m := range renames.Members {
		r.byName[m.Name] = append(r.byName[m.Name], m)
	}
	return r
}

// ClassName returns the new name for an internal name or an array's descriptor.
func (r *Remapper) ClassName(name string) string {
	if strings.HasPrefix(name, "[") {
		return r.descriptor(name)
	}
	slash := strings.LastIndexByte(name, '/')
	for end := min(len(name), r.longest); end > slash+1 && len(r.renames.Classes) > 0; end-- {
		if end == len(name) || name[end] == '$' {
			if to, ok := r.renames.Classes[name[:end]]; ok {
				return to + name[end:]
			}
		}
	}
	from := name[:max(slash, 0)]
	if to := r.packageName(from); to != from {
		return strings.TrimPrefix(to+"/"+name[slash+1:], "/")
	}
	return name
}

func (r *Remapper) packageName(name string) string {
	for end := min(len(name), r.longest); end > 0 || name == ""; end-- {
		if end == len(name) || name[end] == '/' {
			if to, ok := r.renames.Packages[name[:end]]; ok {
				return strings.TrimPrefix(to+name[end:], "/")
			} else if name == "" {
				break
			}
		}
	}
	return name
}

// nestedName returns what a nested class is called within its outer class, which may be unknown.
func (r *Remapper) nestedName(class, outer, simple string) string {
	renamed := r.ClassName(class)
	if rest, ok := strings.CutPrefix(renamed, r.ClassName(outer)+"$"); ok && outer != "" && class == outer+"$"+simple {
		return rest
	}
	tail := func(name string) string { return name[strings.LastIndexAny(name, "/$")+1:] }
	if last := strings.TrimLeft(tail(renamed), "0123456789"); tail(renamed) != tail(class) && last != "" {
		return last
	}
	return simple
}

// A splicer copies a text with parts replaced, and allocates only if one differs.
type splicer struct {
	text   string
	out    []byte
	copied int
}

func (s *splicer) replace(start, end int, with string) {
	if s.text[start:end] != with {
		s.out, s.copied = append(append(s.out, s.text[s.copied:start]...), with...), end
	}
}

func (s *splicer) String() string {
	if s.copied == 0 {
		return s.text
	}
	return string(append(s.out, s.text[s.copied:]...))
}

// descriptor renames the classes in a field or method descriptor (JVMS §4.3).
func (r *Remapper) descriptor(text string) string {
	s := splicer{text: text}
	for i := 0; i < len(text); i++ {
		if text[i] != 'L' {
			continue
		}
		length := strings.IndexByte(text[i:], ';')
		if length < 2 || text[i+1] == '[' {
			break
		}
		s.replace(i+1, i+length, r.ClassName(text[i+1:i+length]))
		i += length
	}
	return s.String()
}

// signature renames the classes in a generic signature (JVMS §4.7.9.1), as far as it is well formed.
func (r *Remapper) signature(text string) string {
	s := splicer{text: text}
	var open []string // the classes whose ';' is yet to come
	inParameters := strings.HasPrefix(text, "<")
	until := func(from int, ends string) int { return from + max(0, strings.IndexAny(text[from:], ends)) }
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case inParameters && len(open) == 0 && i > 0 && c != ':' && text[i-1] != ':' && text[i-1] != '[':
			if inParameters = c != '>'; inParameters {
				i = until(i, ":") // past the name of a type parameter
			}
			if text[i] != ':' && inParameters {
				return s.String()
			}
		case c == 'T' || c == 'L' || c == '.' && len(open) > 0:
			end := until(i+1, "<.;[")
			name := text[i+1 : end]
			switch {
			case name == "" || c == '.' && strings.Count(open[len(open)-1], "$") > classfile.MaxNesting:
				return s.String()
			case c == 'L':
				s.replace(i+1, end, r.ClassName(name))
				open = append(open, name)
			case c == '.':
				outer := &open[len(open)-1]
				s.replace(i+1, end, r.nestedName(*outer+"$"+name, *outer, name))
				*outer += "$" + name
			default:
				end++ // past a type variable's ';'
			}
			i = end - 1
		case c == ';' && len(open) > 0:
			open = open[:len(open)-1]
		}
	}
	return s.String()
}
