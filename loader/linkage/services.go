package linkage

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	cf "github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/loader"
)

const (
	servicesFolder = "META-INF/services/"
	springIndex    = "META-INF/spring" // spring.factories, spring.handlers and spring/*.imports
)

// An index is the files that list classes to be made by reflection: the providers of one service, or all of Spring's.
type index struct {
	reach
	listings []listing
}

// A listing is one name in such a file.
type listing struct {
	name string
	home *artifact
	file classpath.Entry
}

var (
	comment = regexp.MustCompile(`#[^\r\n]*`)
	// Compiling this takes a millisecond, which every Java program would pay at its start.
	className = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\pL_$][\pL\pN_$]*(\.[\pL_$][\pL\pN_$]*)+`) })
)

// serviceOf returns the service that a file lists the providers of, or "".
func serviceOf(file classpath.Entry) string {
	name, ok := strings.CutPrefix(file.Name(), servicesFolder)
	if !ok || strings.Contains(name, "/") {
		return ""
	}
	return cf.InternalName(cf.EncodeString(name))
}

func (c *checker) readIndexes() {
	c.indexes = map[string]*index{}
	for _, a := range c.artifacts {
		for _, file := range a.files {
			key := serviceOf(file)
			if name := file.Name(); strings.HasPrefix(name, springIndex) && !strings.HasSuffix(name, ".json") && !strings.HasSuffix(name, ".properties") {
				key = springIndex
			}
			if key == "" {
				continue
			}
			if c.indexes[key] == nil {
				c.indexes[key] = &index{}
			}
			for _, name := range c.namesIn(file, key == springIndex) {
				c.indexes[key].listings = append(c.indexes[key].listings, listing{cf.InternalName(cf.EncodeString(name)), a, file})
			}
		}
	}
}

// namesIn reads a services file as ServiceLoader does or, if loosely, picks out whatever looks like a class name.
func (c *checker) namesIn(file classpath.Entry, loosely bool) (names []string) {
	data, err := file.Read()
	if err != nil {
		c.report.Unreadable = append(c.report.Unreadable, err)
	}
	text := comment.ReplaceAllString(string(data), "")
	if loosely {
		return className().FindAllString(text, -1)
	}
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if line = strings.TrimFunc(line, func(r rune) bool { return r <= ' ' }); line != "" {
			names = append(names, line)
		}
	}
	return names
}

// openIndex reaches the classes that an index lists, now that code has mentioned it.
func (c *checker) openIndex(key string, p route) {
	if x := c.indexes[key]; x != nil && x.improve(p) {
		p.doubt |= reflective
		for _, l := range x.listings {
			if k := c.locate(l.home.loader, l.name); k != nil && k.visible {
				c.arrive(&k.reflected, p)
			}
		}
	}
}

// reportServices finds the entries of META-INF/services that ServiceLoader would refuse.
func (c *checker) reportServices() {
	for _, a := range c.artifacts {
		for _, file := range a.files {
			if service := serviceOf(file); service != "" {
				x := c.indexes[service]
				for _, l := range x.listings {
					if l.file == file {
						c.reportProvider(service, x, l)
					}
				}
			}
		}
	}
}

func (c *checker) reportProvider(service string, x *index, l listing) {
	face, err := l.home.loader.Load(c.ctx, service)
	if err != nil {
		return // nothing can ask for it, or the file is some other tool's
	}
	f := Finding{Error: ServiceConfigurationError, Class: binary(service), Target: binary(l.name), From: l.home.Artifact}
	provider, err := l.home.loader.Load(c.ctx, l.name)
	switch {
	case strings.ContainsAny(l.name, " \t"):
		f.Message = l.file.Location() + ": Illegal configuration-file syntax"
	case strings.HasPrefix(l.name, "\uFEFF"):
		f.Message, f.Hint = l.file.Location()+":1: Illegal provider-class name: "+f.Target, "save the file without a byte order mark"
	case err != nil && asLoaderError(err).Kind != loader.ClassNotFoundException:
		return // a fault of that class
	case err != nil:
		f.Message = "Provider " + f.Target + " not found"
	case !provider.IsSubtypeOf(face) && len(provider.Assumptions()) == 0:
		f.Message = f.Target + " not a subtype"
	case !hasPublicConstructor(provider):
		f.Message = f.Target + " Unable to get public no-arg constructor"
	default:
		return
	}
	f.Message = f.Class + ": " + f.Message
	f.Cause = fmt.Sprintf("%s in %s lists a provider that cannot be used", l.file.Name(), l.home)
	switch {
	case l.home.role == own && l.home.family == "":
	case !x.reached:
		f.Excuse = "the application does not reach code that asks for this service"
	case provider != nil && x.doubt&(switched|guessed) != 0:
		f.Excuse = "the file may be read by other code than ServiceLoader"
	default:
		f.Chain = chain(x.via)
	}
	c.add(f)
}

func hasPublicConstructor(provider *loader.Class) bool {
	m := provider.DeclaredMethod("<init>", "()V")
	return m != nil && m.Flags().Has(cf.AccPublic)
}
