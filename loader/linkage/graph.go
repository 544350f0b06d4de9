package linkage

import (
	"slices"

	cf "github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/osgi"
)

// This file finds what the application can reach, by rapid type analysis: a virtual call
// reaches the methods of those classes that reachable code creates. Each node also keeps
// the doubts that hold on every path to it. They only ever shrink, so the search ends.

// A node is a method, or something that can happen to a class.
type node struct {
	class  *class
	method *loader.Method // nil for the nodes of a class

	edges    []edge
	calls    []site
	mentions []mention
	lambdas  []*lambda

	reach
	queued bool
}

// A reach is what is known about getting somewhere from the application.
type reach struct {
	reached bool
	doubt   doubt
	via     route // the least doubtful way here that is known
}

// A route is the last step of a way to a node.
type route struct {
	from  *node // nil at a root
	pc    int
	doubt doubt
}

type edge struct {
	to    *node
	pc    uint16
	doubt doubt
}

// A callee is what a virtual call names.
type callee struct {
	owner       *loader.Class
	method      *loader.Method
	onInterface bool
}

// A site is a virtual call.
type site struct {
	callee
	pc            uint16
	passed, local doubt
}

// A mention is the name of a class, or of a kind of index file, in code.
type mention struct {
	name  string
	pc    uint16
	doubt doubt
}

// A lambda is an instruction that makes an instance of a functional interface.
type lambda struct {
	face   *loader.Class
	method string
	in     *node
	pc     int
	doubt  doubt
}

// A call stands for all the reachable sites with one callee.
type call struct {
	callee
	reach
	local doubt // for an error of the call itself
}

// A receiver is a kind of object that reachable code creates: an instance of a class, or a lambda.
type receiver struct {
	*loader.Class
	created *node
	lambda  *lambda
}

// A dispatchFault is a call that finds no method, or none that will do, in a receiver.
type dispatchFault struct {
	receiver receiver
	call     *call
	err      *loader.Error
}

type graph struct {
	queue        []*node
	calls        map[callee]*call
	callsOn      map[*loader.Class][]*call    // by owner
	receivers    map[*loader.Class][]receiver // by each of their supertypes
	known        map[receiver]bool
	indexes      map[string]*index // by service type, or springIndex
	undispatched []dispatchFault
}

func (k *class) makeNodes() {
	k.resolved.class, k.initialized.class, k.created.class, k.reflected.class = k, k, k, k
	if k.loaded != nil {
		k.methods = make([]node, len(k.loaded.Methods()))
		for i, m := range k.loaded.Methods() {
			k.methods[i].class, k.methods[i].method = k, m
		}
	}
}

// improve records a way to a node, and reports whether that removed a doubt.
func (n *reach) improve(p route) bool {
	if !n.reached {
		n.reached, n.doubt, n.via = true, p.doubt, p
		return true
	}
	if n.doubt&^p.doubt == 0 {
		return false
	}
	if p.doubt&^n.via.doubt == 0 {
		n.via = p
	}
	n.doubt &= p.doubt
	return true
}

func (g *graph) arrive(n *node, p route) {
	p.doubt |= n.class.doubt
	if n.improve(p) && !n.queued {
		n.queued = true
		g.queue = append(g.queue, n)
	}
}

func (c *checker) explore() {
	c.calls, c.callsOn = map[callee]*call{}, map[*loader.Class][]*call{}
	c.receivers, c.known = map[*loader.Class][]receiver{}, map[receiver]bool{}
	c.readIndexes()

	// What the application itself calls is only as reachable as those calls make it, which
	// may be inside a handler. So the other methods go first, and the rest only if left over.
	called := c.calledByApplication()
	c.eachRoot(func(k *class, d doubt) {
		for i := range k.methods {
			if n := &k.methods[i]; !called[n] && n.method.Name() != "<clinit>" {
				c.arrive(n, route{doubt: d})
			}
		}
		if k.loaded != nil && k.loaded.CheckInstantiable() == nil {
			c.arrive(&k.created, route{doubt: d})
		}
		if m := k.entryPoint(); m != nil {
			c.arrive(&k.initialized, route{})
			c.arrive(&k.methods[m.Index()], route{})
		}
	})
	c.eachRoot(func(k *class, d doubt) {
		for i := range k.methods {
			if n := &k.methods[i]; !n.reached {
				c.arrive(n, route{doubt: d})
			}
		}
		if !k.resolved.reached {
			c.arrive(&k.initialized, route{doubt: d})
		}
		if k.isAnnotated() { // some framework is likely to look at it
			c.arrive(&k.reflected, route{doubt: k.initialized.doubt | k.resolved.doubt | reflective})
		}
	})
}

// eachRoot lets start reach nodes of each of the application's classes, and follows them all to the end.
func (c *checker) eachRoot(start func(*class, doubt)) {
	for _, k := range c.classes {
		switch k.role {
		case own:
			start(k, 0)
		case offered:
			start(k, uncertain)
		}
	}
	for ; len(c.queue) > 0; c.queue = c.queue[1:] {
		n := c.queue[0]
		n.queued = false
		if n.method != nil {
			c.visitMethod(n)
		} else {
			c.visitClass(n)
		}
	}
}

func (c *checker) calledByApplication() map[*node]bool {
	called := map[*node]bool{}
	for _, k := range c.classes {
		for i := 0; k.role == own && i < len(k.methods); i++ {
			n := &k.methods[i]
			for _, e := range n.edges {
				called[e.to] = called[e.to] || e.to != n
			}
			for _, s := range n.calls {
				if to := c.methodNode(s.method); to != nil && to != n {
					called[to] = true
				}
			}
		}
	}
	return called
}

// entryPoint returns the method by which the class's manifest starts it, if it does.
func (k *class) entryPoint() *loader.Method {
	switch {
	case k.loaded == nil:
	case k.name == k.home.mainClass():
		return k.loaded.DeclaredMethod("main", "([Ljava/lang/String;)V")
	case osgi.BundleOf(k.home.loader) != nil && k.name == cf.InternalName(k.home.manifest.Get("Bundle-Activator")):
		return k.loaded.DeclaredMethod("start", "(Lorg/osgi/framework/BundleContext;)V")
	}
	return nil
}

func (c *checker) methodNode(m *loader.Method) *node {
	if k := c.byClass[m.Class()]; k != nil {
		return &k.methods[m.Index()]
	}
	return nil
}

func (c *checker) visitMethod(n *node) {
	if n.class.err != nil && n.class.role != own {
		return // the code of a class that does not link never runs
	}
	for _, e := range n.edges {
		c.arrive(e.to, route{n, int(e.pc), n.doubt | e.doubt})
	}
	for _, s := range n.calls {
		c.visitSite(n, s)
	}
	for _, m := range n.mentions {
		c.openIndex(m.name, route{n, int(m.pc), n.doubt | m.doubt})
	}
	for _, l := range n.lambdas {
		c.addReceiver(receiver{l.face, n, l})
	}
}

func (c *checker) visitSite(n *node, s site) {
	k := c.calls[s.callee]
	if k == nil {
		k = &call{callee: s.callee, local: ^doubt(0)}
		c.calls[s.callee] = k
		c.callsOn[s.owner] = append(c.callsOn[s.owner], k)
	}
	k.local &= n.doubt | s.local
	first := !k.reached
	if k.improve(route{n, int(s.pc), n.doubt | s.passed}) {
		for _, r := range c.receivers[s.owner] {
			c.dispatch(k, r, first)
		}
	}
}

func (c *checker) addReceiver(r receiver) {
	first := !c.known[r]
	c.known[r] = true
	add := func(super *loader.Class) {
		if first {
			c.receivers[super] = append(c.receivers[super], r)
		}
		for _, k := range c.callsOn[super] {
			c.dispatch(k, r, first)
		}
	}
	for super := r.Class; super != nil; super = super.Super() {
		add(super)
	}
	for _, face := range r.AllInterfaces() {
		add(face)
	}
}

// dispatch follows a call into one receiver. Faults are recorded the first time that the two meet.
func (c *checker) dispatch(k *call, r receiver, first bool) {
	if r.lambda != nil && (k.method.Name() == r.lambda.method || isObjectMethod(k.method.Name())) {
		return // its body is reached from where it is made
	}
	selected, err := k.selectIn(r.Class)
	if err != nil {
		if first && len(r.Assumptions()) == 0 {
			c.undispatched = append(c.undispatched, dispatchFault{r, k, asLoaderError(err)})
		}
	} else if to := c.methodNode(selected); to != nil {
		d := k.doubt | r.created.doubt&uncertain
		if c.byClass[k.owner] == nil && r.created.class.role != own {
			d |= conditional // so much implements the JDK's types that this call need not be about this object
		}
		c.arrive(to, route{k.via.from, k.via.pc, d})
	}
}

func (k callee) selectIn(receiver *loader.Class) (*loader.Method, error) {
	if k.onInterface {
		return receiver.SelectInterface(k.owner, k.method)
	}
	return receiver.Select(k.method)
}

func (c *checker) visitClass(n *node) {
	k := n.class
	onward := route{n, 0, n.doubt}
	switch {
	case n == &k.resolved:
	case n == &k.initialized:
		c.arrive(&k.resolved, onward)
		if k.loaded == nil {
			return
		}
		if super := c.byClass[k.loaded.Super()]; super != nil {
			c.arrive(&super.initialized, onward)
		}
		if m := k.loaded.DeclaredMethod("<clinit>", "()V"); m != nil {
			c.arrive(&k.methods[m.Index()], onward)
		}
	case n == &k.reflected:
		c.reflect(k, onward)
	case k.err == nil || k.role == own:
		c.addReceiver(receiver{Class: k.loaded, created: n})
		c.callBacks(k, route{n, 0, n.doubt | conditional})
	}
}

// callBacks reaches the methods that the JDK, whose code is not followed, may call on an instance.
func (c *checker) callBacks(k *class, p route) {
	supertypes := slices.Clone(k.loaded.AllInterfaces())
	for super := k.loaded.Super(); super != nil; super = super.Super() {
		supertypes = append(supertypes, super)
	}
	for _, super := range supertypes {
		if c.byClass[super] != nil {
			continue
		}
		for _, m := range super.Methods() {
			if !m.Flags().Has(cf.AccStatic|cf.AccPrivate|cf.AccFinal) && m.Name() != "<init>" {
				if selected, err := k.loaded.Select(m); err == nil && c.methodNode(selected) != nil {
					c.arrive(c.methodNode(selected), p)
				}
			}
		}
	}
}

// frame returns the place of an instruction in a method's node.
func (n *node) frame(pc int) Frame {
	code, _ := n.method.Member().Code()
	return Frame{binary(n.class.name), cf.DecodeString(n.method.Name()), cf.DecodeString(n.class.loaded.File().SourceFile()), max(code.Line(pc), 0)}
}

// chain lists the callers on a path, from the nearest back to the first that is the application's.
func chain(p route) (frames []Frame) {
	const longest = 200
	for seen := map[*node]bool{}; p.from != nil && !seen[p.from] && len(frames) < longest; p = p.from.via {
		seen[p.from] = true
		if n := p.from; n.method != nil {
			frames = append(frames, n.frame(p.pc))
		} else if n == &n.class.reflected || n.via.from == nil && n.class.role != library {
			frames = append(frames, Frame{Class: binary(n.class.name)})
		}
		if p.from.class.role == own && p.from.method != nil {
			break
		}
	}
	return frames
}

func binary(name string) string { return cf.DecodeString(cf.BinaryName(name)) }
