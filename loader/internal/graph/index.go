package graph

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	cf "github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/modules"
	"github.com/gojvm/gojvm/internal/properties"
)

const (
	servicesFolder = "META-INF/services/"
	springIndex    = "META-INF/spring" // spring.factories, spring.handlers and spring/*.imports
)

// An Index is the files that list classes to be made by reflection: the providers of one service, or all of Spring's.
type Index struct {
	Node     Node
	Service  string // empty for Spring's
	Listings []Listing
}

// A Listing is one name in such a file.
type Listing struct {
	Name string
	Home *Artifact
	File classpath.Entry
}

// Services returns the index of each service, sorted by name.
func (g *Graph) Services() (all []*Index) {
	for _, x := range g.indexes {
		if x.Service != "" {
			all = append(all, x)
		}
	}
	slices.SortFunc(all, func(a, b *Index) int { return strings.Compare(a.Service, b.Service) })
	return all
}

func (g *Graph) readIndexes() {
	g.indexes, g.services = map[string]*Index{}, map[string][]string{}
	for _, a := range g.Artifacts {
		if g.readProvides(a) {
			continue
		}
		for _, file := range a.Files {
			name := file.Name()
			if service, ok := strings.CutPrefix(name, servicesFolder); ok && !strings.Contains(service, "/") {
				g.list(cf.InternalName(cf.EncodeString(service)), a, file, properties.Providers(g.read(file)))
			} else if strings.HasPrefix(name, springIndex) && path.Ext(name) != ".json" && path.Ext(name) != ".properties" {
				g.list(springIndex, a, file, namesIn(g.read(file)))
			}
		}
	}
}

// readProvides lists the providers of a declared module in the boot layer, whose service files do not count.
func (g *Graph) readProvides(a *Artifact) bool {
	if len(a.Classes) == 0 || !a.Loader.ModuleOf(PackageOf(a.Classes[0].Name)).IsNamed() {
		return false
	}
	d, err := modules.Declared(a.Source)
	if err != nil {
		return false
	}
	file, _ := a.Source.Find(modules.InfoFile)
	for _, provide := range d.Provides {
		g.list(provide.Service, a, file, provide.With)
	}
	return true
}

func (g *Graph) read(file classpath.Entry) []byte {
	data, err := file.Read()
	if err != nil {
		g.Unreadable = append(g.Unreadable, err)
	}
	return data
}

func (g *Graph) list(key string, a *Artifact, file classpath.Entry, names []string) {
	x := g.indexes[key]
	if x == nil {
		x = &Index{}
		g.number(&x.Node, nil, nil)
		if g.indexes[key] = x; key != springIndex {
			x.Service = key
			g.noteJDKService(key)
		}
	}
	for _, name := range names {
		l := Listing{cf.InternalName(cf.EncodeString(name)), a, file}
		x.Listings = append(x.Listings, l)
		if k := g.named(a, l.Name); k != nil {
			k.IsProvider = k.IsProvider || key != springIndex
			x.Node.Edges = append(x.Node.Edges, Edge{To: &k.Reflected, extra: reflective})
		}
	}
}

// noteJDKService records who looks up a service that the JDK declares: the classes of its package, or of the one above an "spi" package.
func (g *Graph) noteJDKService(service string) {
	if pkg := strings.TrimSuffix(PackageOf(service), "/spi"); len(g.Copies[service]) == 0 && pkg != "java/util" {
		g.services[pkg] = append(g.services[pkg], service)
	}
}

// named finds a class whose name may have a nested class after a dot, as Spring allows.
func (g *Graph) named(from *Artifact, name string) *Class {
	k := g.visible(from.Loader, name)
	if last := strings.LastIndexByte(name, '/'); k == nil && last > 0 {
		return g.visible(from.Loader, name[:last]+"$"+name[last+1:])
	}
	return k
}

// Compiling these takes a millisecond, which every Java program would pay at its start.
var (
	comment   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^\s*#.*|(?s:<!--.*?-->)`) })
	className = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\pL_$][\pL\pN_$]*(\.[\pL_$][\pL\pN_$]*)+`) })
)

// namesIn picks out whatever looks like a class name.
func namesIn(data []byte) []string {
	return className().FindAllString(string(comment().ReplaceAll(data, nil)), -1)
}

// configured returns the classes that the application's configuration files name, such as logback.xml.
func (g *Graph) configured() (classes []*Class) {
	const largest = 1 << 20 // beyond which a file is data
	for _, a := range g.Artifacts {
		if a.Role != Own || a.Family != "" {
			continue
		}
		for _, file := range a.Files {
			if name := file.Name(); file.Size() > largest || strings.HasPrefix(name, "META-INF/maven/") || strings.Count(name, "/") > 1 ||
				!slices.Contains([]string{".xml", ".properties", ".yml", ".yaml", ".conf"}, path.Ext(name)) {
				continue
			}
			data, _ := file.Read() // it only widens a guess
			for _, name := range namesIn(data) {
				if k := g.named(a, cf.InternalName(cf.EncodeString(name))); k != nil {
					classes = append(classes, k)
				}
			}
		}
	}
	return classes
}
