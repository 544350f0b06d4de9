package graph

import (
	"cmp"
	"slices"

	cf "github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/loader"
)

// A Call stands for all the reachable sites with one callee.
type Call struct {
	Node Node
	Callee
	Local Doubt // for an error of the call itself
	// OwnLocal is the same for the sites in the application's classes, and OwnVia leads to one of them.
	OwnLocal Doubt
	OwnVia   Route

	visited bool
	last    *Node // the last target, and the doubt with which it was reached
	doubt   Doubt
	failed  map[*Receiver]bool
}

// A Receiver is a kind of object that reachable code creates: an instance of a class, or a lambda.
type Receiver struct {
	Class   *loader.Class
	Created *Node
	Lambda  *Lambda
}

// A DispatchFault is a call that finds no method, or none that will do, in a receiver.
type DispatchFault struct {
	*Receiver
	Call *Call
	Err  *loader.Error
}

func (s *Search) visitSite(n *Node, site Site, d Doubt) {
	c := s.calls[site.Callee]
	if c == nil {
		c = &Call{Node: Node{Method: site.Method, id: int32(len(s.states))}, Callee: site.Callee, Local: ^Doubt(0), OwnLocal: ^Doubt(0)}
		s.states, s.calls[site.Callee], s.callOf[&c.Node] = append(s.states, State{}), c, c
	}
	p, local := Route{n, int32(site.PC), d | n.Class.within(site.passed)}, d|n.Class.within(site.local)
	if c.Local &= local; n.Class.Role == Own && c.OwnLocal&^local != 0 {
		c.OwnLocal, c.OwnVia = c.OwnLocal&local, p
	}
	s.arrive(&c.Node, p)
}

func (s *Search) visitCall(c *Call) {
	if c.Direct {
		return
	}
	if !c.visited {
		c.visited, s.callsOn[c.Owner] = true, append(s.callsOn[c.Owner], c)
	}
	for _, r := range s.receivers[c.Owner] {
		s.dispatch(c, r)
	}
}

func (s *Search) addReceiver(key Receiver) {
	r, known := s.known[key]
	if !known {
		r = &key
		s.known[key] = r
	}
	add := func(super *loader.Class) {
		if !known {
			s.receivers[super] = append(s.receivers[super], r)
		}
		for _, c := range s.callsOn[super] {
			s.dispatch(c, r)
		}
	}
	for super := r.Class; super != nil; super = super.Super() {
		add(super)
	}
	for _, face := range r.Class.AllInterfaces() {
		add(face)
	}
}

// dispatch follows a call into one receiver.
func (s *Search) dispatch(c *Call, r *Receiver) {
	if r.Lambda != nil && (c.Method.Name() == r.Lambda.method || IsObjectMethod(c.Method.Name())) {
		return // its body is reached from where it is made
	}
	selected, err := s.Select(c.Callee, r.Class)
	if err != nil {
		if !c.failed[r] && len(r.Class.Assumptions()) == 0 {
			if c.failed == nil {
				c.failed = map[*Receiver]bool{}
			}
			c.failed[r], s.Undispatched = true, append(s.Undispatched, DispatchFault{r, c, AsLoaderError(err)})
		}
		return
	}
	if to := s.NodeOf(selected); to != nil {
		d := s.states[c.Node.id].Doubt | s.states[r.Created.id].Doubt&ofReceiver
		if r.Created.Class.Role != Own && s.byClass[c.Owner] == nil {
			d |= Conditional // so much implements the JDK's types that this call need not be about this object
		}
		if to != c.last || d != c.doubt {
			c.last, c.doubt = to, d
			s.arrive(to, Route{&c.Node, 0, d})
		}
	}
}

// Select returns the method that a call runs on an instance of a class.
func (g *Graph) Select(c Callee, receiver *loader.Class) (*loader.Method, error) {
	if m := g.selectDeep(c, receiver); m != nil {
		return m, nil
	}
	if c.OnInterface {
		return receiver.SelectInterface(c.Owner, c.Method)
	}
	return receiver.Select(c.Method)
}

type signature struct{ name, descriptor string }

// selectDeep answers the plain cases in a deep hierarchy without a walk through every superclass. Otherwise it returns nil.
func (g *Graph) selectDeep(c Callee, receiver *loader.Class) *loader.Method {
	const deep = 24
	k := g.byClass[receiver]
	if k == nil || k.depth < deep || !c.Method.Flags().Has(cf.AccPublic|cf.AccProtected) {
		return nil
	}
	start := k.top
	for _, declarer := range g.declarers()[signature{c.Method.Name(), c.Method.Descriptor()}] {
		if receiver.IsSubtypeOf(declarer.Loaded) {
			start = declarer
			break
		}
	}
	m, err := start.Loaded.Select(c.Method)
	if err != nil || m.Class().IsInterface() || c.OnInterface && !m.Flags().Has(cf.AccPublic) {
		return nil
	}
	return m
}

// listDeclarers returns the classes that declare each method, the deepest first.
func (g *Graph) listDeclarers() map[signature][]*Class {
	all := map[signature][]*Class{}
	for _, k := range slices.SortedFunc(slices.Values(g.Classes), func(a, b *Class) int { return cmp.Compare(b.depth, a.depth) }) {
		for i := 0; i < len(k.Methods) && !k.Loaded.IsInterface(); i++ {
			key := signature{k.Methods[i].Method.Name(), k.Methods[i].Method.Descriptor()}
			all[key] = append(all[key], k)
		}
	}
	return all
}

// callBacks reaches the methods that the JDK, whose code is not followed, may call on an instance.
func (s *Search) callBacks(k *Class, p Route) {
	offer := func(super *loader.Class) {
		for _, m := range super.Methods() {
			if !m.Flags().Has(cf.AccStatic|cf.AccPrivate|cf.AccFinal) && m.Name() != "<init>" {
				if selected, err := s.Select(Callee{Owner: super, Method: m}, k.Loaded); err == nil && s.NodeOf(selected) != nil {
					s.arrive(s.NodeOf(selected), p)
				}
			}
		}
	}
	for super := k.top.Loaded.Super(); super != nil; super = super.Super() {
		offer(super)
	}
	for _, face := range k.Loaded.AllInterfaces() {
		if s.byClass[face] == nil {
			offer(face)
		}
	}
}

// IsObjectMethod reports whether Object has a method of that name.
func IsObjectMethod(name string) bool {
	switch name {
	case "equals", "hashCode", "toString", "getClass", "clone", "finalize", "wait", "notify", "notifyAll":
		return true
	}
	return false
}

// SureDispatches returns the pairs of a call and a method that it selects in an object which is made with no guess at reflection.
func (s *Search) SureDispatches() map[[2]*Node]bool {
	sure := map[[2]*Node]bool{}
	for owner, calls := range s.callsOn {
		for _, r := range s.receivers[owner] {
			for i := 0; i < len(calls) && s.State(r.Created).Doubt&Guessed == 0; i++ {
				if m, err := s.Select(calls[i].Callee, r.Class); err == nil && s.NodeOf(m) != nil {
					sure[[2]*Node{&calls[i].Node, s.NodeOf(m)}] = true
				}
			}
		}
	}
	return sure
}

// IsDirect reports whether the node of a call is one that is not dispatched.
func (s *Search) IsDirect(n *Node) bool { return s.callOf[n].Direct }
