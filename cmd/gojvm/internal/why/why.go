// Package why answers the questions of gojvm why, and prints the answers.
package why

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/callgraph"
)

// An Answer is what is known about one target, and its JSON form.
type Answer struct {
	Target  string `json:"target"`
	Kind    string `json:"kind,omitempty"` // method, class, package or jar; empty if nothing has that name
	Reached bool   `json:"reached"`
	Guess   bool   `json:"guess"` // every chain has a guess in it
	Chain   []Step `json:"chain,omitempty"`
	// Err says that the class is there, and has no such method.
	Err error `json:"-"`
}

// A Step is a callgraph.Step in words.
type Step struct {
	Class       string         `json:"class"`
	Method      string         `json:"method,omitempty"`
	Descriptor  string         `json:"descriptor,omitempty"`
	File        string         `json:"file,omitempty"`
	Line        int            `json:"line,omitempty"`
	By          callgraph.Kind `json:"by"`
	Guess       bool           `json:"guess,omitempty"`
	Source      string         `json:"source,omitempty"`
	Coordinates string         `json:"coordinates,omitempty"`
}

// IsBetterThan compares the answers of two applications: a sure chain beats a guess, and that no chain.
func (a *Answer) IsBetterThan(b *Answer) bool {
	worth := func(a *Answer) int {
		return slices.Index([]bool{a.Reached && !a.Guess, a.Reached, a.Kind != "", a.Err != nil, a.Target != "", true}, true)
	}
	return worth(a) < worth(b)
}

// Ask looks for a chain to a target. The loader is the one that knows the JDK's classes.
func Ask(ctx context.Context, l *loader.Loader, g *callgraph.Graph, reach *callgraph.Reach, target string) Answer {
	a := Answer{Target: target}
	var match matcher
	if a.Kind, match, a.Err = interpret(ctx, l, g, target); match == nil {
		return a
	}
	for _, step := range reach.Chain(match) {
		s := Step{Class: classfile.DecodeString(step.Class.String()), Line: step.Line, By: step.Kind, Guess: step.Kind.IsGuess()}
		if m := step.Method; m != nil {
			s.Method, s.Descriptor = classfile.DecodeString(m.Name()), classfile.DecodeString(m.Descriptor())
		}
		if source := step.Class.Source().Source; source != nil {
			s.File, s.Source, s.Coordinates = classfile.DecodeString(step.Class.File().SourceFile()), source.Location(), source.Coordinates().String()
		}
		a.Reached, a.Guess, a.Chain = true, a.Guess || s.Guess, append(a.Chain, s)
	}
	return a
}

type matcher = func(*loader.Class, *loader.Method) bool

// interpret tries a name as a class, a method, a jar and a package, in that order.
func interpret(ctx context.Context, l *loader.Loader, g *callgraph.Graph, target string) (kind string, match matcher, err error) {
	classes := slices.Collect(g.Classes())
	name, descriptor, _ := strings.Cut(classfile.EncodeString(strings.NewReplacer("::", ".", "#", ".").Replace(target)), "(")
	name = classfile.InternalName(name)
	if named := classesNamed(ctx, l, classes, name); named != nil {
		return "class", func(c *loader.Class, _ *loader.Method) bool { return slices.Contains(named, c) }, nil
	}
	if owners := classesNamed(ctx, l, classes, path.Dir(name)); owners != nil {
		methods := methodsNamed(owners, path.Base(name), descriptor)
		if methods == nil {
			return "", nil, fmt.Errorf("class %s has no method %s", owners[0], strings.TrimSuffix(path.Base(name)+"("+descriptor, "("))
		}
		return "method", func(_ *loader.Class, m *loader.Method) bool { return slices.Contains(methods, m) }, nil
	}
	jars := map[*classpath.Source]bool{}
	inJar := func(c *loader.Class, _ *loader.Method) bool { return jars[c.Source().Source] }
	for _, c := range classes {
		if _, known := jars[c.Source().Source]; !known && c.Source().Source != nil {
			jars[c.Source().Source] = namesJar(target, c.Source().Source)
		}
	}
	pkg := strings.TrimRight(name, "/*") + "/"
	inPackage := func(c *loader.Class, _ *loader.Method) bool { return strings.HasPrefix(c.Name(), pkg) }
	switch some := func(match matcher) bool {
		return slices.ContainsFunc(classes, func(c *loader.Class) bool { return match(c, nil) })
	}; {
	case some(inPackage):
		return "package", inPackage, nil
	case some(inJar):
		return "jar", inJar, nil
	}
	for c := range l.System().Classes() { // the JDK's classes that anything refers to
		if inPackage(c, nil) {
			return "package", inPackage, nil
		}
	}
	return "", nil, nil
}

// classesNamed returns each loader's class of a name, in which a nested class may follow a dot.
func classesNamed(ctx context.Context, l *loader.Loader, classes []*loader.Class, name string) (named []*loader.Class) {
	for {
		for _, c := range classes {
			if c.Name() == name {
				named = append(named, c)
			}
		}
		if c, err := l.Load(ctx, name); err == nil && !slices.Contains(named, c) {
			named = append(named, c)
		}
		last := strings.LastIndexByte(name, '/')
		if named != nil || last < 0 {
			return named
		}
		name = name[:last] + "$" + name[last+1:]
	}
}

// methodsNamed returns the overloads that the classes declare or else inherit. The descriptor, if any, lacks its first character.
func methodsNamed(owners []*loader.Class, name, descriptor string) (methods []*loader.Method) {
	for _, owner := range owners {
		var lineage []*loader.Class
		for c := owner; c != nil; c = c.Super() {
			lineage = append(lineage, c)
		}
		lineage = append(lineage, owner.AllInterfaces()...)
		for i, before := 0, len(methods); i < len(lineage) && len(methods) == before; i++ {
			for _, m := range lineage[i].Methods() {
				if m.Name() == name && strings.HasPrefix(m.Descriptor(), "("+descriptor) {
					methods = append(methods, m)
				}
			}
		}
	}
	return methods
}

func namesJar(target string, source *classpath.Source) bool {
	c, location := source.Coordinates(), filepath.ToSlash(source.Location())
	base := path.Base(location)
	if rest, ok := strings.CutPrefix(base, target+"-"); ok && rest != "" && rest[0] >= '0' && rest[0] <= '9' {
		return true // the name without its version
	}
	matched, _ := path.Match(target, base) // a malformed pattern matches nothing
	return matched || path.Clean(filepath.ToSlash(target)) == path.Clean(location) ||
		c.Artifact != "" && slices.Contains([]string{c.String(), c.Group + ":" + c.Artifact, c.Artifact}, target)
}
