package layout

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/printable"
	"github.com/gojvm/gojvm/loader"
)

const (
	maxNamesakes   = 3 // hints about files with the same simple name
	maxMemberDepth = 4 // dots of a name that are tried as dollars
)

// A catalog is what the layout's archives hold. It is made at the first miss.
// Directories are left out: one may be a whole home directory.
type catalog struct {
	sources  []*classpath.Source
	byBase   map[string][]classpath.Entry // by simple name, in lower case
	packages map[string]*classpath.Source // the first with a class in each
	ignored  []*classpath.Source          // archives of a web application that Tomcat does not read
}

func (l *Layout) catalogued() *catalog {
	if l.catalog != nil {
		return l.catalog
	}
	c := &catalog{byBase: map[string][]classpath.Entry{}, packages: map[string]*classpath.Source{}}
	for holder := range l.System.Loaders() {
		c.sources = append(c.sources, holder.Sources()...)
	}
	for _, s := range c.sources {
		if s.Kind() == classpath.Directory || s.Kind() == classpath.Module {
			continue
		}
		entries, _ := s.ForRelease(0).Entries()
		for _, e := range entries {
			dir, base := path.Split(e.Name())
			c.byBase[strings.ToLower(base)] = append(c.byBase[strings.ToLower(base)], e)
			if strings.HasSuffix(base, ".class") && c.packages[dir] == nil {
				c.packages[dir] = s
			}
		}
	}
	if l.Webapp != nil {
		for _, name := range l.Webapp.Ignored() {
			if s, err := l.Webapp.Root().Sub(name); err == nil {
				c.ignored, l.closers = append(c.ignored, s), append(l.closers, s)
			}
		}
	}
	l.catalog = c
	return c
}

// hints suggests why a file is not found, given its copies that the search did not reach.
func (l *Layout) hints(file string, unreached []loader.Resource) []string {
	if l.diagnose != nil {
		if causes := l.diagnose(file); len(causes) > 0 {
			return causes
		}
	}
	c := l.catalogued()
	hints := slices.Concat(l.unreachedHints(file, unreached), l.jdkHints(file), c.misplacedHints(file, l))
	if len(hints) == 0 {
		hints = c.spellingHints(file)
		if holder := c.packages[path.Dir(file)+"/"]; holder != nil && hints == nil && strings.HasSuffix(file, ".class") {
			hints = append(hints, fmt.Sprintf("%s has the package but not this class; it may be another version", holder))
		}
		for _, skipped := range l.Skipped {
			hints = append(hints, fmt.Sprintf("it may be in %s, which was left out: %v", skipped.Location, skipped.Err))
		}
	}
	for i, hint := range hints {
		hints[i] = printable.String(hint)
	}
	return hints
}

// jdkModuleOf returns the module of the JDK's image with the file's package, or "".
func (l *Layout) jdkModuleOf(file string) (module string, inLayer bool) {
	if l.System.Image() == nil {
		return "", false
	}
	module, _ = l.System.Image().ModuleOf(path.Dir(file))
	for _, holder := range []*loader.Loader{l.System.Bootstrap(), l.System.Platform(), l.System.App()} {
		inLayer = inLayer || slices.ContainsFunc(holder.Modules(), func(m *loader.Module) bool { return m.Name() == module })
	}
	return module, inLayer
}

func (l *Layout) unreachedHints(file string, unreached []loader.Resource) (hints []string) {
	module, inLayer := l.jdkModuleOf(file)
	for _, r := range unreached {
		switch {
		case r.Source.Kind() == classpath.Module && !strings.HasSuffix(file, ".class"):
			hints = append(hints, fmt.Sprintf("%s exists, but its module keeps it to itself", r.Location))
		case inLayer && r.Loader == l.System.App():
			hints = append(hints, fmt.Sprintf("%s is ignored: its package belongs to the JDK's module %s", r.Location, module))
		default:
			hints = append(hints, fmt.Sprintf("%s belongs to loader %s, which is not asked", r.Location, r.Loader.Name()))
		}
	}
	return hints
}

func (l *Layout) jdkHints(file string) []string {
	within := func(folders ...string) bool {
		return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(file, folder) })
	}
	module, inLayer := l.jdkModuleOf(file)
	switch {
	case l.System.JDK() == nil && within("java/", "javax/", "jdk/", "sun/", "com/sun/", "org/w3c/dom/", "org/xml/sax/"):
		return []string{"it may be the JDK's, and none was found; set JAVA_HOME or pass --java-home"}
	case module != "" && !inLayer:
		return []string{fmt.Sprintf("its package is in the JDK's module %s, which needs --add-modules %[1]s", module)}
	case module == "" && l.System.Release() >= 11 && within("javax/xml/bind/", "javax/xml/ws/", "javax/xml/soap/", "javax/jws/", "javax/activation/", "org/omg/"):
		return []string{"this package left the JDK in release 11; add a library that has it"}
	}
	return nil
}

// misplacedHints looks where a file is often put, but not looked for.
func (c *catalog) misplacedHints(file string, l *Layout) (hints []string) {
	note := func(s *classpath.Source, name, advice string) {
		if e, found := s.Find(name); found {
			hints = append(hints, e.Location()+" is not searched: "+advice)
		}
	}
	if l.Boot == nil {
		for _, s := range c.sources {
			note(s, "BOOT-INF/classes/"+file, "give a Spring Boot archive with -jar")
			note(s, "WEB-INF/classes/"+file, "give a web application with --webapp")
		}
	}
	if l.Webapp != nil {
		note(l.Webapp.Root(), file, "it belongs in WEB-INF/classes")
	}
	for _, s := range c.ignored {
		note(s, file, "Tomcat reads only the files directly in WEB-INF/lib whose names end in .jar")
	}
	for _, e := range c.byBase[strings.ToLower(path.Base(file))] {
		rest, versioned := strings.CutPrefix(e.Name(), "META-INF/versions/")
		switch version, name, _ := strings.Cut(rest, "/"); {
		case !versioned || name != file:
		case e.Source().MultiRelease():
			note(e.Source(), e.Name(), fmt.Sprintf("it is for Java %s and later, and this is %d", version, l.System.Release()))
		default:
			note(e.Source(), e.Name(), `the manifest lacks "Multi-Release: true"`)
		}
	}
	return hints
}

// spellingHints offers a member class, and files of the same name in another case or package.
func (c *catalog) spellingHints(file string) (hints []string) {
	offer := func(e classpath.Entry) {
		name := e.Name()
		if class, ok := strings.CutSuffix(name, ".class"); ok {
			name = strings.ReplaceAll(class, "/", ".")
		}
		hints = append(hints, fmt.Sprintf("did you mean %s, in %s?", name, e.Source()))
	}
	member := file
	for range min(strings.Count(file, "/"), maxMemberDepth) {
		last := strings.LastIndexByte(member, '/')
		member = member[:last] + "$" + member[last+1:]
		for _, s := range c.sources {
			if e, found := s.Find(member); found {
				offer(e)
			}
		}
	}
	namesakes := c.byBase[strings.ToLower(path.Base(file))]
	if i := slices.IndexFunc(namesakes, func(e classpath.Entry) bool { return strings.EqualFold(e.Name(), file) }); i >= 0 {
		namesakes = namesakes[i : i+1]
	}
	for _, e := range namesakes[:min(len(namesakes), maxNamesakes)] {
		offer(e)
	}
	return hints
}
