// Package callgraph answers "who calls this?" and "can that be reached?" about a deployment, without running it.
//
// Every reference is resolved as the JVM would, by the loader of the class that makes it, so a hidden copy of a
// class is not in the graph. The JDK's methods are leaves: calls into them are known, and their code is not followed.
package callgraph

import (
	"context"
	"iter"
	"slices"
	"sync"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/internal/graph"
)

// Options say which classes are the application's, for [Graph.Application]. They are as in package linkage.
type Options struct {
	Own      []*classpath.Source
	Packages []string
	Guess    bool
	// Progress, if set, is called from many goroutines as the work goes on.
	Progress func(done, total int)
}

// A Graph is the classes of a system and the calls between them. It is safe for concurrent use.
type Graph struct {
	g        *graph.Graph
	subtypes func() map[*loader.Class][]*loader.Class
	callers  func() map[signature][]*loader.Method
}

type signature struct{ name, descriptor string }

// Build loads and links the classes of all the system's loaders, other than the JDK's own. So the system should not
// be one that a VM is using. The error is the context's, or says that Options.Packages matches nothing.
func Build(ctx context.Context, system *loader.System, opts Options) (*Graph, error) {
	built, err := graph.Build(ctx, system, graph.Options{Own: opts.Own, Packages: opts.Packages, Guess: opts.Guess, Progress: opts.Progress, JDKCalls: true})
	if err != nil {
		return nil, err
	}
	g := &Graph{g: built}
	g.subtypes, g.callers = sync.OnceValue(g.listSubtypes), sync.OnceValue(g.listCallers)
	return g, nil
}

// Unreadable returns the jars, folders and entries that could not be read, and so are not in the graph.
func (g *Graph) Unreadable() []error { return slices.Clone(g.g.Unreadable) }

// Classes yields the classes that load, in the order of their loaders and paths.
func (g *Graph) Classes() iter.Seq[*loader.Class] {
	return func(yield func(*loader.Class) bool) {
		for _, k := range g.g.Classes {
			if k.Loaded != nil && !yield(k.Loaded) {
				return
			}
		}
	}
}

// Subtypes returns the classes and interfaces of the graph that extend or implement c, directly or not.
// For supertypes, see [loader.Class].
func (g *Graph) Subtypes(c *loader.Class) []*loader.Class { return slices.Clone(g.subtypes()[c]) }

func (g *Graph) listSubtypes() map[*loader.Class][]*loader.Class {
	all := map[*loader.Class][]*loader.Class{}
	for c := range g.Classes() {
		for super := c.Super(); super != nil; super = super.Super() {
			all[super] = append(all[super], c)
		}
		for _, face := range c.AllInterfaces() {
			all[face] = append(all[face], c)
		}
	}
	return all
}

// A Call is an instruction of Caller that may run Callee.
type Call struct {
	Caller, Callee *loader.Method
	Line           int  // in the caller's source, or 0
	Virtual        bool // the callee depends on the object, and this is one of the possible ones
}

// Callees returns the calls that a method makes, method references and lambdas included. A virtual
// call is there for the method that it names, and once more for each that a subtype would run in its place.
func (g *Graph) Callees(m *loader.Method) (calls []Call) {
	n := g.g.NodeOf(m)
	if n == nil {
		return nil
	}
	for _, e := range n.Edges {
		if e.To.Method != nil {
			calls = append(calls, Call{m, e.To.Method, n.Line(int(e.PC)), false})
		}
	}
	for _, site := range n.Sites {
		line, seen := n.Line(int(site.PC)), map[*loader.Method]bool{site.Method: true}
		if calls = append(calls, Call{m, site.Method, line, !site.Direct}); site.Direct {
			continue
		}
		for _, sub := range g.subtypes()[site.Owner] {
			if sub.Flags().Has(classfile.AccInterface) {
				continue
			}
			if selected, err := g.g.Select(site.Callee, sub); err == nil && !seen[selected] {
				seen[selected], calls = true, append(calls, Call{m, selected, line, true})
			}
		}
	}
	slices.SortStableFunc(calls, func(a, b Call) int { return a.Line - b.Line })
	return calls
}

// Callers returns the calls that may run a method, from anywhere in the graph.
func (g *Graph) Callers(m *loader.Method) (calls []Call) {
	for _, caller := range g.callers()[signature{m.Name(), m.Descriptor()}] {
		calls = append(calls, slices.DeleteFunc(g.Callees(caller), func(c Call) bool { return c.Callee != m })...)
	}
	return calls
}

// listCallers returns the methods that call anything of each name and descriptor.
func (g *Graph) listCallers() map[signature][]*loader.Method {
	all := map[signature][]*loader.Method{}
	add := func(caller, callee *loader.Method) {
		key := signature{callee.Name(), callee.Descriptor()}
		if known := all[key]; len(known) == 0 || known[len(known)-1] != caller {
			all[key] = append(known, caller)
		}
	}
	for _, k := range g.g.Classes {
		for i := range k.Methods {
			n := &k.Methods[i]
			for _, e := range n.Edges {
				if e.To.Method != nil {
					add(n.Method, e.To.Method)
				}
			}
			for _, site := range n.Sites {
				add(n.Method, site.Method)
			}
		}
	}
	return all
}
