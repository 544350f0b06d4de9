package graph

import (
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

	namesakes []*Node // see dispatchDeep
}

// A typeUse is the calls that name a type, and the receivers that are of it.
type typeUse struct {
	calls     []*Call
	receivers []*Receiver
	super     *typeUse
}

func (s *Search) useOf(t *loader.Class) *typeUse {
	if t != nil && s.types[t] == nil {
		s.types[t] = &typeUse{super: s.useOf(t.Super())}
	}
	return s.types[t]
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
	owner := s.useOf(c.Owner)
	if !c.visited {
		c.visited, owner.calls = true, append(owner.calls, c)
	}
	for _, r := range owner.receivers {
		s.dispatch(c, r)
	}
}

func (s *Search) addReceiver(key Receiver) {
	r, known := s.known[key]
	if !known {
		r = &key
		s.known[key] = r
	}
	add := func(super *typeUse) {
		if !known {
			super.receivers = append(super.receivers, r)
		}
		for _, c := range super.calls {
			s.dispatch(c, r)
		}
	}
	for super := s.useOf(r.Class); super != nil; super = super.super {
		add(super)
	}
	for _, face := range r.Class.AllInterfaces() {
		add(s.useOf(face))
	}
}

// dispatch follows a call into one receiver.
func (s *Search) dispatch(c *Call, r *Receiver) {
	if r.Lambda != nil && (c.Method.Name() == r.Lambda.method || IsObjectMethod(c.Method.Name())) {
		return // its body is reached from where it is made
	}
	if to := s.target(c, r); to != nil {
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

// target returns the method that a call runs in a receiver. It is nil if that is the JDK's, or there is none.
func (s *Search) target(c *Call, r *Receiver) *Node {
	if n := s.dispatchDeep(c, r); n != nil {
		return n
	}
	selected, err := s.Select(c.Callee, r.Class)
	if err == nil {
		return s.NodeOf(selected)
	}
	if !c.failed[r] && len(r.Class.Assumptions()) == 0 {
		if c.failed == nil {
			c.failed = map[*Receiver]bool{}
		}
		c.failed[r], s.Undispatched = true, append(s.Undispatched, DispatchFault{r, c, AsLoaderError(err)})
	}
	return nil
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
	for _, owner := range s.types {
		for _, r := range owner.receivers {
			for i := 0; i < len(owner.calls) && s.State(r.Created).Doubt&Guessed == 0; i++ {
				if to := s.target(owner.calls[i], r); to != nil {
					sure[[2]*Node{&owner.calls[i].Node, to}] = true
				}
			}
		}
	}
	return sure
}

// IsDirect reports whether the node of a call is one that is not dispatched.
func (s *Search) IsDirect(n *Node) bool { return s.callOf[n].Direct }
