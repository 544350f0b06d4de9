package bind

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/modules"
)

const objectClass = "java/lang/Object"

// A class is a class file's header. One that is missing has no file, and is taken to extend Object.
type class struct {
	name     string // in internal form, and UTF-8
	file     *classfile.Class
	generics classfile.ClassSignature
}

func (c *class) String() string { return classfile.BinaryName(c.name) }

func (c *class) is(flags classfile.Flags) bool { return c.file != nil && c.file.Flags.Has(flags) }

func (c *class) isEnum() bool { return c.file != nil && c.file.SuperName() == "java/lang/Enum" }

// nested lists the entries of the InnerClasses attribute. Without them a class is only less convenient to bind.
func (c *class) nested() []classfile.InnerClass {
	inner, _ := c.file.InnerClasses()
	return inner
}

// A library reads the classes of a class path and a JDK.
type library struct {
	path    *classpath.Path
	image   *classpath.Image // nil for a JDK 8, whose jars are in path
	classes map[string]*class
	err     error // the first file that could not be read
}

func (l *library) read(name string) ([]byte, error) {
	if l.image != nil {
		if module, ok := l.image.ModuleOf(path.Dir(name)); ok {
			if entry, ok := l.image.Find(module, name+".class"); ok {
				return entry.Read()
			}
		}
	}
	return l.path.ReadFile(name + ".class")
}

// class takes a name as a class file spells it.
func (l *library) class(symbol string) *class {
	if c := l.classes[symbol]; c != nil {
		return c
	}
	c := &class{name: classfile.DecodeString(symbol)}
	l.classes[symbol] = c
	data, err := l.read(c.name)
	if err == nil {
		c.file, err = classfile.Parse(data)
	}
	if err == nil && c.file.Name() != symbol {
		err = fs.ErrNotExist
	}
	if err != nil {
		if c.file = nil; l.err == nil && !errors.Is(err, fs.ErrNotExist) {
			l.err = fmt.Errorf("%s: %w", l.whereabouts(c), err)
		}
		return c
	}
	if c.generics, err = classfile.ParseClassSignature(c.file.Signature()); err != nil || c.file.SuperName() == "" {
		c.generics = classfile.ClassSignature{Super: classType(c.file.SuperName())}
		for _, name := range c.file.Interfaces() {
			c.generics.Interfaces = append(c.generics.Interfaces, classType(name))
		}
	}
	return c
}

func (l *library) whereabouts(c *class) string {
	if entry, ok := l.path.Find(c.name + ".class"); ok {
		return entry.Location()
	}
	return c.String()
}

// isPublic reports whether source code in another package can name c.
func (l *library) isPublic(c *class) bool {
	for range maxNesting {
		if c.file == nil {
			return false
		}
		entries := c.nested()
		i := slices.IndexFunc(entries, func(e classfile.InnerClass) bool { return e.Inner == c.file.Name() })
		if i < 0 {
			return c.is(classfile.AccPublic) && !c.is(classfile.AccSynthetic)
		}
		if entries[i].Outer == "" || !entries[i].Flags.Has(classfile.AccPublic) {
			return false
		}
		c = l.class(entries[i].Outer)
	}
	return false
}

// selected returns the classes that a word of the command line stands for, with their public member classes.
func (l *library) selected(word string) (classes []*class, err error) {
	if strings.HasSuffix(word, "*") {
		names, err := l.matching(word)
		for _, name := range names {
			if c := l.class(classfile.EncodeString(name)); l.isPublic(c) {
				classes = append(classes, c)
			}
		}
		if err == nil && len(classes) == 0 {
			err = fmt.Errorf("no public class matches %s", word)
		}
		return classes, err
	}
	name := classfile.InternalName(word)
	for l.class(classfile.EncodeString(name)).file == nil { // Map.Entry is Map$Entry
		slash := strings.LastIndexByte(name, '/')
		if slash < 0 {
			return nil, fmt.Errorf("there is no class %s in the class path or the JDK", word)
		}
		name = name[:slash] + "$" + name[slash+1:]
	}
	classes = append(classes, l.class(classfile.EncodeString(name)))
	for i := 0; i < len(classes); i++ {
		for _, e := range classes[i].nested() {
			if e.Outer == classes[i].file.Name() && l.isPublic(l.class(e.Inner)) && !slices.Contains(classes, l.class(e.Inner)) {
				classes = append(classes, l.class(e.Inner))
			}
		}
	}
	return classes, nil
}

// matching lists the classes of "a.b.*", "a.b.**" or "module/*". Of the JDK's it has the exported ones.
func (l *library) matching(pattern string) ([]string, error) {
	onlyModule, isModule := strings.CutSuffix(pattern, "/*")
	prefix, isDeep := classfile.InternalName(strings.TrimRight(pattern, "*")), strings.HasSuffix(pattern, "**")
	found := map[string]bool{}
	search := func(source *classpath.Source, isExported func(pkg string) bool) error {
		entries, err := source.Entries()
		for _, entry := range entries {
			name, isClass := strings.CutSuffix(entry.Name(), ".class")
			rest, matches := strings.CutPrefix(name, prefix)
			if isClass && (isModule || matches && (isDeep || !strings.Contains(rest, "/"))) && isExported(path.Dir(name)) {
				found[name] = true
			}
		}
		return err
	}
	var failures []error
	for _, source := range l.path.Sources() {
		if !isModule {
			failures = append(failures, search(source, func(string) bool { return true }))
		}
	}
	if l.image != nil {
		for _, module := range l.image.Modules() {
			if source, ok := l.image.Module(module); ok && (!isModule || module == onlyModule) {
				exports, err := exportsOf(source)
				failures = append(failures, err, search(source, func(pkg string) bool { return exports[pkg] }))
			}
		}
	}
	return slices.Sorted(maps.Keys(found)), errors.Join(failures...)
}

func exportsOf(source *classpath.Source) (map[string]bool, error) {
	module, err := modules.Declared(source)
	if err != nil {
		return nil, err
	}
	exports := map[string]bool{}
	for _, export := range module.Exports {
		exports[export.Package] = len(export.To) == 0
	}
	return exports, nil
}
