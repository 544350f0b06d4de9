package graph

import (
	cf "github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/osgi"
)

// A Search finds what its roots can reach, by rapid type analysis: a virtual call reaches the
// methods of those classes that reachable code creates. For each node it also keeps the
// doubts that hold on every path there. They only ever shrink, so the search ends.
type Search struct {
	*Graph
	// Undispatched are the calls that find no method, or none that will do, in a receiver.
	Undispatched []DispatchFault
	// Observe, if set, is told of each step, some more than once. A root has no From.
	Observe func(to *Node, by Route)
	// TrustOffered makes the classes in the role Offered as sure a start as the application's own.
	TrustOffered bool

	states []State // by node
	queue  []*Node
	calls  map[Callee]*Call
	callOf map[*Node]*Call
	types  map[*loader.Class]*typeUse
	known  map[Receiver]*Receiver
}

// A State is what is known about getting to a node.
type State struct {
	Reached bool
	queued  bool
	Doubt   Doubt
	Via     Route // the least doubtful way here that is known
}

// A Route is the last step of a way to a node.
type Route struct {
	From  *Node // nil at a root
	PC    int32
	Doubt Doubt
}

// NewSearch returns a search that has no roots yet.
func (g *Graph) NewSearch() *Search {
	return &Search{
		Graph: g, states: make([]State, g.nodes, g.nodes+g.nodes/4), calls: map[Callee]*Call{}, callOf: map[*Node]*Call{},
		types: map[*loader.Class]*typeUse{}, known: map[Receiver]*Receiver{},
	}
}

// State returns what the search knows of a node.
func (s *Search) State(n *Node) State { return s.states[n.id] }

// improve records a way to a node, and reports whether that removed a doubt.
func (st *State) improve(p Route) bool {
	if !st.Reached {
		st.Reached, st.Doubt, st.Via = true, p.Doubt, p
		return true
	}
	if st.Doubt&^p.Doubt == 0 {
		return false
	}
	if p.Doubt&^st.Via.Doubt == 0 {
		st.Via = p
	}
	st.Doubt &= p.Doubt
	return true
}

func (s *Search) arrive(n *Node, p Route) {
	if n.Class != nil {
		p.Doubt |= n.Class.doubt
	}
	if s.Observe != nil {
		s.Observe(n, p)
	}
	if st := &s.states[n.id]; st.improve(p) && !st.queued {
		st.queued = true
		s.queue = append(s.queue, n)
	}
}

// run follows what has been reached to the end.
func (s *Search) run() {
	for ; len(s.queue) > 0; s.queue = s.queue[1:] {
		n := s.queue[0]
		s.states[n.id].queued = false
		switch onward := (Route{n, 0, s.states[n.id].Doubt}); {
		case n.Class == nil && n.Method != nil:
			s.visitCall(s.callOf[n])
		case n.Class == nil:
			for _, e := range n.Edges {
				s.arrive(e.To, Route{n, 0, onward.Doubt | e.extra})
			}
		case n.Method != nil:
			s.visitMethod(n, onward.Doubt)
		default:
			s.visitClass(n, onward)
		}
	}
}

// FromMethods starts at methods that are called from outside, on instances that are made there.
func (s *Search) FromMethods(roots []*Node) {
	for _, n := range roots {
		k := n.Class
		s.arrive(n, Route{})
		s.arrive(&k.Initialized, Route{From: n})
		if !n.Method.IsStatic() && k.Loaded.CheckInstantiable() == nil {
			s.arrive(&k.Created, Route{From: n})
		}
		if k.IsAnnotated() {
			s.arrive(&k.Reflected, Route{Doubt: annotated})
		}
	}
	s.run()
}

// FromApplication starts at all of the application's classes, and at those that its files name.
func (s *Search) FromApplication() {
	// What the application itself calls is only as reachable as those calls make it, which
	// may be inside a handler. So the other methods go first, and the rest only if left over.
	called := s.calledByApplication()
	s.eachRoot(func(k *Class, d Doubt) {
		for i := range k.Methods {
			if n := &k.Methods[i]; !called[n] && n.Method.Name() != "<clinit>" {
				s.arrive(n, Route{Doubt: d})
			}
		}
		if k.Loaded != nil && k.Loaded.CheckInstantiable() == nil {
			s.arrive(&k.Created, Route{Doubt: d})
		}
		if m := k.entryPoint(); m != nil {
			s.arrive(&k.Initialized, Route{})
			s.arrive(&k.Methods[m.Index()], Route{})
		}
	})
	s.eachRoot(func(k *Class, d Doubt) {
		for i := range k.Methods {
			if n := &k.Methods[i]; !s.State(n).Reached {
				s.arrive(n, Route{Doubt: d})
			}
		}
		if !s.State(&k.Resolved).Reached {
			s.arrive(&k.Initialized, Route{Doubt: d})
		}
		if k.IsAnnotated() { // some framework is likely to look at it
			s.arrive(&k.Reflected, Route{Doubt: (s.State(&k.Initialized).Doubt|s.State(&k.Resolved).Doubt)&^Inferred | annotated | d})
		}
	})
	for _, k := range s.configured() {
		s.arrive(&k.Reflected, Route{Doubt: reflective})
	}
	s.run()
}

// eachRoot lets start reach nodes of each of the application's classes, and follows them all to the end.
func (s *Search) eachRoot(start func(*Class, Doubt)) {
	for _, k := range s.Classes {
		switch {
		case k.Role == Own || k.Role == Offered && s.TrustOffered:
			start(k, 0)
		case k.Role == Offered:
			start(k, Uncertain|Inferred)
		}
	}
	s.run()
}

func (g *Graph) calledByApplication() map[*Node]bool {
	called := map[*Node]bool{}
	for _, k := range g.Classes {
		for i := 0; k.Role == Own && i < len(k.Methods); i++ {
			n := &k.Methods[i]
			for _, e := range n.Edges {
				called[e.To] = called[e.To] || e.To != n
			}
			for _, site := range n.Sites {
				if to := g.NodeOf(site.Method); to != nil && to != n {
					called[to] = true
				}
			}
		}
	}
	return called
}

// entryPoint returns the method by which the class's manifest starts it, if it does.
func (k *Class) entryPoint() *loader.Method {
	switch {
	case k.Loaded == nil:
	case k.Name == k.Home.mainClass():
		return k.mainMethod()
	case osgi.BundleOf(k.Home.Loader) != nil && k.Name == cf.InternalName(k.Home.Manifest.Get("Bundle-Activator")):
		return k.Loaded.DeclaredMethod("start", "(Lorg/osgi/framework/BundleContext;)V")
	}
	return nil
}

func (s *Search) visitMethod(n *Node, d Doubt) {
	k := n.Class
	if k.Err != nil && k.Role != Own {
		return // the code of a class that does not link never runs
	}
	for _, e := range n.Edges {
		s.arrive(e.To, Route{n, int32(e.PC), d | k.within(e.doubt) | e.extra})
	}
	for _, site := range n.Sites {
		s.visitSite(n, site, d)
	}
	for _, m := range n.mentions {
		s.arrive(&m.index.Node, Route{n, int32(m.pc), d | k.within(m.doubt)})
	}
	for _, l := range n.lambdas {
		s.addReceiver(Receiver{l.Face, n, l})
	}
}

func (s *Search) visitClass(n *Node, onward Route) {
	switch k := n.Class; {
	case n == &k.Resolved:
	case n == &k.Initialized:
		s.arrive(&k.Resolved, onward)
		if k.Loaded == nil {
			return
		}
		if super := s.byClass[k.Loaded.Super()]; super != nil {
			s.arrive(&super.Initialized, onward)
		}
		if m := k.Loaded.DeclaredMethod("<clinit>", "()V"); m != nil {
			s.arrive(&k.Methods[m.Index()], onward)
		}
	case n == &k.Reflected:
		s.reflect(k, onward)
	case k.Err == nil || k.Role == Own:
		s.addReceiver(Receiver{Class: k.Loaded, Created: n})
		s.callBacks(k, Route{n, 0, onward.Doubt | Conditional})
	}
}
