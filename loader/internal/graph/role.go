package graph

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/loader/osgi"
)

// A Role says whose code a class is.
type Role uint8

// The roles.
const (
	Library Role = iota // matters only where the application reaches it
	Offered             // a library in the application's place: any of it may be used, but it may have optional dependencies
	Own                 // the application's
)

func (g *Graph) assignRoles() error {
	for _, a := range g.Artifacts {
		if len(g.opts.Packages) == 0 && slices.Contains(g.opts.Own, a.Source) {
			a.adopt()
		}
	}
	switch {
	case g.spreadRoles():
	case len(g.opts.Packages) > 0:
		return fmt.Errorf("no class is in package %s", strings.Join(g.opts.Packages, " or "))
	case g.opts.Guess && g.guessApplication():
		g.spreadRoles()
	default:
		for _, k := range g.Classes {
			k.Role = Offered
		}
	}
	return nil
}

// isPublished reports whether a jar has the OSGi headers that libraries are given for others' sake.
func (a *Artifact) isPublished() bool {
	return a.Source.Kind() == classpath.Jar && a.Manifest.Get("Bundle-SymbolicName") != "" && osgi.BundleOf(a.Loader) == nil
}

// adopt takes an artifact for the application's.
func (a *Artifact) adopt() {
	if a.Role = Own; a.isPublished() {
		a.Role = Offered
	} else if main := a.mainClass(); main != "" && a.isMerged() {
		a.Family = FamilyOf(main)
	}
}

func (a *Artifact) isMerged() bool {
	poms := 0
	for _, file := range a.Files {
		if name := file.Name(); strings.HasPrefix(name, "META-INF/") && strings.HasSuffix(name, "/pom.properties") {
			poms++
		}
	}
	return poms > 1
}

// spreadRoles gives each class its role, and reports whether any is more than a library's.
func (g *Graph) spreadRoles() (found bool) {
	for _, k := range g.Classes {
		if k.Role = k.Home.Role; k.Home.Family != "" && FamilyOf(k.Name) != k.Home.Family {
			k.Role = Library
		}
		for _, pkg := range g.opts.Packages {
			if strings.HasPrefix(k.Name, classfile.InternalName(strings.TrimRight(pkg, ".*"))+"/") {
				k.Role = Own
			}
		}
		found = found || k.Role != Library
	}
	return found
}

// A candidate is a jar that no other uses, as an application's is.
type candidate struct {
	*Artifact
	runnable bool // it has a main method, and is not a published library
	covers   int  // classes in it and in the jars that it uses, directly or not
}

// guessApplication takes the jar with a main method that leads to the most classes or, failing
// that, any jar that does. It gives up if that leaves nearly everything unused.
func (g *Graph) guessApplication() bool {
	const leastShare = 10 // percent
	var best candidate
	candidates := g.candidates()
	for _, c := range candidates {
		if c.runnable && !best.runnable || c.runnable == best.runnable && c.covers > best.covers {
			best = c
		}
	}
	if best.covers == 0 || best.covers*100 < len(g.Classes)*leastShare {
		g.Guess = "no jar looks like the application, so all are checked as libraries of which any part may be used"
		return false
	}
	var names []string
	family := FamilyOf(best.Classes[0].Name)
	for _, a := range g.Artifacts {
		if a == best.Artifact || !best.isPublished() && !a.isPublished() && len(a.Classes) > 0 &&
			!slices.ContainsFunc(a.Classes, func(k *Class) bool { return FamilyOf(k.Name) != family }) {
			a.adopt()
			names = append(names, a.String())
		}
	}
	for _, c := range candidates {
		if c.runnable && c.Role == Library {
			c.Role, names = Offered, append(names, c.String())
		}
	}
	g.Guess = "the application is guessed to be " + strings.Join(names, ", ")
	return true
}

func (g *Graph) candidates() (all []candidate) {
	uses, used := map[*Artifact][]*Artifact{}, map[*Artifact]bool{}
	for _, k := range g.Classes {
		for _, other := range k.uses {
			if !slices.Contains(uses[k.Home], other) {
				uses[k.Home], used[other] = append(uses[k.Home], other), true
			}
		}
	}
	for _, a := range g.Artifacts {
		if used[a] {
			continue
		}
		c := candidate{Artifact: a, runnable: !a.isPublished() && slices.ContainsFunc(a.Classes, func(k *Class) bool { return k.mainMethod() != nil })}
		for seen, queue := map[*Artifact]bool{}, []*Artifact{a}; len(queue) > 0; queue = queue[1:] {
			if next := queue[0]; !seen[next] {
				seen[next], queue, c.covers = true, append(queue, uses[next]...), c.covers+len(next.Classes)
			}
		}
		all = append(all, c)
	}
	return all
}
