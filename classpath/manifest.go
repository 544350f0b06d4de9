package classpath

import (
	"slices"
	"strings"
)

// A Manifest is a parsed META-INF/MANIFEST.MF. It must not be modified.
type Manifest struct {
	Main Attributes
	// Sections holds the later sections by their Name header.
	Sections map[string]Attributes
}

// An Attribute is one header of a manifest.
type Attribute struct{ Name, Value string }

// Attributes are the headers of a section, in order, repeats included.
type Attributes []Attribute

// Lookup returns the last value of a header. Names ignore case.
func (a Attributes) Lookup(name string) (string, bool) {
	for _, header := range slices.Backward(a) {
		if equalFold(name, header.Name) {
			return header.Value, true
		}
	}
	return "", false
}

// Get is like Lookup, and returns "" for a header that is absent.
func (a Attributes) Get(name string) string {
	value, _ := a.Lookup(name)
	return value
}

// Lookup returns a header of the main section.
func (m *Manifest) Lookup(name string) (string, bool) {
	if m == nil {
		return "", false
	}
	return m.Main.Lookup(name)
}

// Get returns a header of the main section, or "".
func (m *Manifest) Get(name string) string {
	value, _ := m.Lookup(name)
	return value
}

// PackageAttribute returns a header that describes a package such as "a/b":
// from the package's own section, else from the main one.
func (m *Manifest) PackageAttribute(pkg, name string) (string, bool) {
	if m == nil {
		return "", false
	}
	if value, ok := m.Sections[pkg+"/"].Lookup(name); ok {
		return value, true
	}
	return m.Main.Lookup(name)
}

// Sealed reports whether the manifest seals a package such as "a/b".
func (m *Manifest) Sealed(pkg string) bool {
	value, _ := m.PackageAttribute(pkg, "Sealed")
	return strings.EqualFold(value, "true")
}

// ParseManifest reads a manifest as java.util.jar.Manifest does, and refuses
// what that refuses. Notably, a last header with no line end is dropped.
func ParseManifest(data []byte) (*Manifest, error) {
	r := manifestReader{rest: string(data)}
	main, err := r.attributes()
	if err != nil {
		return nil, err
	}
	m := &Manifest{Main: main}
	for {
		line, ok, err := r.header()
		switch {
		case err != nil:
			return nil, err
		case !ok:
			return m, nil
		case line == "":
			continue
		case !hasPrefixFold(line, "Name: "):
			return nil, r.errorf("a section must start with \"Name: \"; is there a blank line too many above?")
		}
		section, err := r.attributes()
		if err != nil {
			return nil, err
		}
		if m.Sections == nil {
			m.Sections = map[string]Attributes{}
		}
		name := line[len("Name: "):]
		m.Sections[name] = append(m.Sections[name], section...)
	}
}

const (
	maxManifestLine = 512 // bytes, with the line end
	maxHeaderName   = 70
)

type manifestReader struct {
	rest   string
	number int // of the last line read
}

func (r *manifestReader) errorf(format string, args ...any) error {
	return formatErrorf("invalid manifest, line %d: "+format, append([]any{r.number}, args...)...)
}

// line returns the next line that has a line end.
func (r *manifestReader) line() (line string, ok bool, err error) {
	r.number++
	end := strings.IndexAny(r.rest[:min(len(r.rest), maxManifestLine)], "\r\n")
	if end < 0 {
		if len(r.rest) >= maxManifestLine {
			return "", false, r.errorf("the line is longer than %d bytes", maxManifestLine-1)
		}
		r.rest = ""
		return "", false, nil
	}
	line, r.rest = r.rest[:end], r.rest[end:]
	// The JDK's buffer can fill between CR and LF; the LF is then a blank line.
	if strings.HasPrefix(r.rest, "\r\n") && end+1 < maxManifestLine {
		r.rest = r.rest[1:]
	}
	r.rest = r.rest[1:]
	return line, true, nil
}

// header returns the next line joined with its continuations. If the file ends
// within them, ok is false and the part read so far is returned.
func (r *manifestReader) header() (line string, ok bool, err error) {
	line, ok, err = r.line()
	if line == "" || !strings.HasPrefix(r.rest, " ") {
		return line, ok, err
	}
	joined := []byte(line)
	for ok && strings.HasPrefix(r.rest, " ") {
		if line, ok, err = r.line(); ok {
			joined = append(joined, line[1:]...)
		}
	}
	return string(joined), ok, err
}

// attributes reads the headers up to a blank line.
func (r *manifestReader) attributes() (Attributes, error) {
	var headers Attributes
	for {
		line, ok, err := r.header()
		if err != nil || line == "" {
			return headers, err
		}
		name, value, found := strings.Cut(line, ":")
		switch {
		case line[0] == ' ':
			return nil, r.errorf("a line that starts with a space has no header to continue")
		case !found || !strings.HasPrefix(value, " "):
			return nil, r.errorf("a header needs a colon and a space after its name")
		case !ok:
			return headers, nil
		case strings.HasPrefix(name, "\ufeff"):
			return nil, r.errorf("it starts with a byte order mark; save it as UTF-8 without one")
		case name == "" || len(name) > maxHeaderName || strings.ContainsFunc(name, notInHeaderName):
			return nil, r.errorf("%q is not a header name", name)
		}
		headers = append(headers, Attribute{name, value[1:]})
	}
}

func notInHeaderName(c rune) bool {
	return (c < 'a' || c > 'z') && (c < 'A' || c > 'Z') && (c < '0' || c > '9') && c != '-' && c != '_'
}
