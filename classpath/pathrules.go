package classpath

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// AppendList adds a class path as given to "java -cp": elements are separated
// by [os.PathListSeparator], an empty one is the working directory, and DIR/*
// is the .jar and .JAR files in DIR, here sorted by name. Each is added as by
// [Path.AppendFile].
func (p *Path) AppendList(list string) {
	for _, name := range p.files.expand(list) {
		_ = p.AppendFile(name) // recorded in Skipped
	}
}

// ExpandList returns the elements of a class path with its wildcards expanded,
// which is what java shows in the property java.class.path.
func ExpandList(list string) []string { return fileSystem{}.expand(list) }

func (f fileSystem) expand(list string) []string {
	var names []string
	for element := range strings.SplitSeq(list, string(os.PathListSeparator)) {
		if jars := f.wildcard(element); len(jars) > 0 {
			names = append(names, jars...)
		} else {
			names = append(names, element)
		}
	}
	return names
}

func (f fileSystem) wildcard(element string) (jars []string) {
	dir, ok := strings.CutSuffix(element, "*")
	if !ok || dir != "" && !os.IsPathSeparator(dir[len(dir)-1]) {
		return nil
	}
	if _, err := f.stat(element); err == nil {
		return nil // a file that is really named "*"
	}
	children, _ := f.readDir(dir) // java skips what it cannot list
	for _, child := range children {
		if ext := filepath.Ext(child.Name()); ext == ".jar" || ext == ".JAR" {
			jars = append(jars, dir+child.Name())
		}
	}
	return jars
}

// AppendFile adds a directory or jar, named as for [Open], and then, depth
// first, what the jar's Class-Path header names. What the path already has is
// not added again. If name cannot be opened, the error is returned and also
// kept for [Path.Skipped].
func (p *Path) AppendFile(name string) error {
	p.appending.Lock()
	defer p.appending.Unlock()
	if name == "" {
		name = "."
	}
	outer, inner := p.files.split(name)
	pending, err := p.addElement(element{location: outer, inner: inner})
	if err != nil {
		p.skip(err)
		return err
	}
	for len(pending) > 0 {
		last := len(pending) - 1
		more, err := p.addElement(pending[last])
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			p.skip(err)
		}
		pending = append(pending[:last], more...)
	}
	return nil
}

// AppendEntry adds a folder or jar that lies within parent, as [Source.Sub]
// opens it, and does not follow its Class-Path. If it cannot be opened, the
// error is returned and also kept for [Path.Skipped].
func (p *Path) AppendEntry(parent *Source, name string) error {
	s, err := parent.Sub(name)
	if err != nil {
		p.skip(err)
		return err
	}
	p.Append(s)
	return nil
}

func (p *Path) skip(err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.skipped = append(p.skipped, located("", err))
}

// An element is a file that is to join a path.
type element struct {
	location string
	inner    string // what follows "!/"
	// The rest is set for what a Class-Path header names. The JDK resolves the
	// links in a class path, but not in these.
	file      string
	directory bool
	listed    listing // if an INDEX.LIST names it
}

// addElement returns the elements that e refers to, last first.
func (p *Path) addElement(e element) ([]element, error) {
	referred := e.file != ""
	if !referred {
		e.file = e.location
	}
	resolved := p.files.resolve(e.file)
	key := resolved + "!/" + strings.TrimSuffix(e.inner, "/")
	if p.seen[key] || p.closed {
		return nil, nil
	}
	if !referred {
		e.file = resolved
	}
	s, err := p.openElement(e)
	if err != nil {
		return nil, err
	}
	var references []element
	switch {
	case referred && e.directory && s.kind != Directory:
		err = located(e.location, formatErrorf("a Class-Path header names this file as a directory"))
	case referred && !e.directory && s.kind == Directory:
		err = located(e.location, formatErrorf("a directory in a Class-Path header needs a final slash"))
	case s.kind == Jar && e.inner == "":
		references, err = p.references(s, e)
		s.listed = e.listed
	}
	if err != nil {
		_ = s.Close() // only ever read
		return nil, err
	}
	p.seen[key] = true
	p.add(s)
	return references, nil
}

func (p *Path) openElement(e element) (*Source, error) {
	if e.inner == "" {
		return p.files.open(e.location, e.file)
	}
	outer := p.archives[e.file]
	if outer == nil {
		var err error
		if outer, err = p.files.open(e.location, e.file); err != nil {
			return nil, err
		}
		if p.archives == nil {
			p.archives = map[string]*Source{}
		}
		p.archives[e.file] = outer
	}
	return outer.Sub(e.inner)
}

// referenceURLs returns what a jar's INDEX.LIST names or, failing that, its Class-Path.
// As in the JDK, a bad manifest fails the jar only if it mentions that header.
func (p *Path) referenceURLs(jar *Source, indexed bool) (urls []string, listings map[string]listing, err error) {
	if p.jarIndex {
		if index, found := jar.Find(jarIndexName); found {
			data, err := index.Read()
			urls, listings = readJarIndex(data)
			return urls, listings, err
		}
	}
	data, _, err := jar.manifestBytes()
	if err != nil || indexed || !mentions(data, "class-path: ") {
		return nil, nil, err
	}
	m, err := jar.Manifest()
	return strings.FieldsFunc(m.Get("Class-Path"), isBlank), nil, err
}

// references returns the elements that a jar refers to, last first.
func (p *Path) references(jar *Source, from element) ([]element, error) {
	urls, listings, err := p.referenceURLs(jar, from.listed != nil)
	if err != nil || urls == nil {
		return nil, err
	}
	// Names stay relative like the jar's own, unless a link leads elsewhere.
	dir, shownDir := filepath.Dir(from.file), filepath.Dir(jar.location)
	if p.files.resolve(shownDir) != dir {
		shownDir = dir
	}
	var elements []element
	for _, reference := range urls {
		name, ok := referencedFile(reference)
		if !ok {
			continue
		}
		e := element{directory: strings.HasSuffix(name, "/") || isDots(name), listed: listings[reference]}
		if name = filepath.FromSlash(name); filepath.IsAbs(name) {
			e.file, e.location = filepath.Clean(name), filepath.Clean(name)
		} else {
			e.file, e.location = filepath.Join(dir, name), filepath.Join(shownDir, name)
		}
		if p.files.fsys != nil {
			e.file = p.files.resolve(filepath.ToSlash(e.file))
		}
		elements = append(elements, e)
	}
	slices.Reverse(elements)
	return elements, nil
}

func isBlank(c rune) bool { return c == ' ' || c == '\t' || c == '\f' }

// isDots reports whether a URL ends in "." or "..", and so gains a final slash.
func isDots(name string) bool {
	last := name[strings.LastIndexByte(name, '/')+1:]
	return last == "." || last == ".."
}

// referencedFile decodes one URL of a Class-Path header. Only local files count.
func referencedFile(reference string) (string, bool) {
	reference, _, _ = strings.Cut(reference, "#")
	if scheme, rest, ok := strings.Cut(reference, ":"); ok && !strings.Contains(scheme, "/") {
		if !equalFold(scheme, "file") {
			return "", false
		}
		reference = rest
	}
	if rest, ok := strings.CutPrefix(reference, "//"); ok {
		host, name, _ := strings.Cut(rest, "/")
		if host != "" && !equalFold(host, "localhost") {
			return "", false
		}
		reference = "/" + name
	}
	name, err := url.PathUnescape(reference)
	if strings.HasPrefix(name, "/") && filepath.VolumeName(name[1:]) != "" {
		name = name[1:] // "/C:/x.jar"
	}
	return name, err == nil && name != ""
}
