package callgraph

import (
	"cmp"
	"maps"
	"slices"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/internal/graph"
)

// A Reach is what can be reached from some roots. A virtual call reaches only the classes that reachable code creates.
// It is safe for concurrent use.
type Reach struct {
	search *graph.Search
	links  map[*graph.Node][]link  // those from nil are the roots
	sure   map[[2]*graph.Node]bool // see SureDispatches
}

type link struct {
	to *graph.Node
	pc int32
}

// A Kind says how one step of a chain leads to the next.
type Kind string

// The kinds. The last four are guesses.
const (
	Root            Kind = "root"
	Calls           Kind = "call"
	Dispatches      Kind = "virtual call"
	Uses            Kind = "use"              // of a class, which loads or initializes it
	GuessedReceiver Kind = "guessed receiver" // a virtual call on an object that only a guess leads to the making of
	CallBack        Kind = "call-back"        // the JDK may call this method of an object that was made
	Listed          Kind = "listed"           // a service file, or one of Spring's, names the class
	Reflection      Kind = "reflection"       // a string, class literal, annotation or configuration file names the class
)

// IsGuess reports whether the step may well never be taken.
func (k Kind) IsGuess() bool {
	return k == GuessedReceiver || k == CallBack || k == Listed || k == Reflection
}

// A Step is one link of a chain.
type Step struct {
	Class  *loader.Class
	Method *loader.Method // nil for a step to the class as a whole
	Kind   Kind           // how the step before leads here
	Line   int            // at which this method leads on to the next step, or 0
}

// From searches from methods of the graph, each taken to be called on an instance of its class.
func (g *Graph) From(roots ...*loader.Method) *Reach {
	var nodes []*graph.Node
	for _, m := range roots {
		if n := g.g.NodeOf(m); n != nil {
			nodes = append(nodes, n)
		}
	}
	return g.reach(func(s *graph.Search) { s.FromMethods(nodes) })
}

// Application searches from all of the application's classes, as gojvm check does.
// If Options.Guess came into play, the text says, for people, what was taken for the application.
func (g *Graph) Application() (r *Reach, guess string) {
	r = g.reach((*graph.Search).FromApplication)
	// Any method of the application is a place to start from, even if another of them calls it.
	var methods []link
	for _, k := range g.g.Classes {
		for i := 0; k.Role != graph.Library && i < len(k.Methods); i++ {
			methods = append(methods, link{to: &k.Methods[i]})
		}
	}
	r.links[nil] = append(methods, r.links[nil]...)
	return r, g.g.Guess
}

func (g *Graph) reach(start func(*graph.Search)) *Reach {
	r := &Reach{search: g.g.NewSearch(), links: map[*graph.Node][]link{}}
	seen := map[[2]*graph.Node]bool{}
	r.search.Observe = func(to *graph.Node, by graph.Route) {
		if key := [2]*graph.Node{by.From, to}; !seen[key] && by.Doubt&graph.Unmet == 0 {
			seen[key], r.links[by.From] = true, append(r.links[by.From], link{to, by.PC})
		}
	}
	r.search.TrustOffered = true
	start(r.search)
	r.sure = r.search.SureDispatches()
	return r
}

// Reaches reports whether a method of the graph can be reached, if only by a guess.
func (r *Reach) Reaches(m *loader.Method) bool {
	n := r.search.NodeOf(m)
	return n != nil && r.search.State(n).Reached && r.search.State(n).Doubt&graph.Unmet == 0
}

// Chain returns a shortest chain from a root to a target, or nil if there is none. Of all chains, it takes one with
// the fewest guesses. The function is asked about each method that is reached, the JDK's included, and about
// each class of the graph with a nil method.
func (r *Reach) Chain(isTarget func(*loader.Class, *loader.Method) bool) []Step {
	// The search is breadth first, and puts off each guess until all else at its number of guesses is done.
	type cost struct{ guesses, length int }
	pending, seen := map[cost][]*visit{}, map[*graph.Node]bool{}
	for _, root := range r.links[nil] {
		v, at := &visit{link: root, kind: Root}, cost{}
		if k := root.to.Class; root.to == &k.Reflected && k.Role == graph.Library {
			v.kind, at.guesses = Reflection, 1
		}
		pending[at] = append(pending[at], v)
	}
	for len(pending) > 0 {
		at := slices.MinFunc(slices.Collect(maps.Keys(pending)), func(a, b cost) int { return cmp.Or(a.guesses-b.guesses, a.length-b.length) })
		visits := pending[at]
		delete(pending, at)
		for _, v := range visits {
			if seen[v.to] {
				continue
			}
			if seen[v.to] = true; v.class() != nil && isTarget(v.class(), v.to.Method) {
				return v.steps()
			}
			for _, l := range r.links[v.to] {
				m := l.to.Method
				leaf := l.to.Class == nil && m != nil && (m.Flags().Has(classfile.AccAbstract) || r.search.NodeOf(m) == nil)
				next, then := &visit{l, v, r.kind(v.to, l.to), leaf}, at
				if next.kind.IsGuess() {
					then.guesses++
				}
				if v.to.Class != nil && v.to.Method != nil {
					then.length++
				}
				pending[then] = append(pending[then], next)
			}
		}
	}
	return nil
}

// kind names the step between two nodes.
func (r *Reach) kind(from, to *graph.Node) Kind {
	switch {
	case from.Class == nil && from.Method == nil:
		return Listed
	case from.Class == nil && !r.sure[[2]*graph.Node{from, to}]:
		return GuessedReceiver
	case from.Class == nil:
		return Dispatches
	case to.Class != nil && to == &to.Class.Reflected:
		return Reflection
	case from == &from.Class.Created:
		return CallBack
	case to.Method == nil || from == &from.Class.Initialized:
		return Uses
	case to.Class == nil && !r.search.IsDirect(to):
		return Dispatches
	}
	return Calls
}

// A visit is the end of a path.
type visit struct {
	link
	from *visit
	kind Kind
	leaf bool // it is a call of a method with no code in the graph; any other is reached only if a call selects it
}

// class is nil for an index, for most calls, and for a class that does not load.
func (v *visit) class() *loader.Class {
	switch n := v.to; {
	case n.Class != nil:
		return n.Class.Loaded
	case v.leaf:
		return n.Method.Class()
	}
	return nil
}

// steps leaves out the nodes that only the search needs.
func (v *visit) steps() (steps []Step) {
	var next *visit
	for ; v != nil; next, v = v, v.from {
		n := v.to
		if next != nil && (n.Class == nil || n.Method == nil && n != &n.Class.Reflected && v.from != nil) || v.class() == nil {
			continue
		}
		step := Step{Class: v.class(), Method: n.Method, Kind: v.kind}
		if next != nil && n.Method != nil {
			step.Line = n.Line(int(next.pc))
		}
		steps = append(steps, step)
	}
	slices.Reverse(steps)
	return steps
}
