package graph

import (
	"github.com/gojvm/gojvm/loader"
)

// A Node is a method, something that can happen to a class, an index that is read, or a virtual call.
type Node struct {
	Class  *Class         // nil for an index or a call
	Method *loader.Method // nil for the nodes of a class and for an index

	Edges    []Edge
	Sites    []Site
	mentions []mention
	lambdas  []*Lambda

	id int32
}

// An Edge leads from an instruction to what it surely uses or, if To is a Reflected node, names.
type Edge struct {
	To    *Node
	PC    uint16
	doubt Doubt // of getting to the instruction
	extra Doubt // of the step itself
}

// A Callee is what a call names.
type Callee struct {
	Owner       *loader.Class
	Method      *loader.Method
	OnInterface bool
	Direct      bool // it is not dispatched; see Options.JDKCalls
}

// A Site is a virtual call, or a call into the JDK.
type Site struct {
	Callee
	PC            uint16
	passed, local Doubt
}

// A mention is an instruction that may lead to the reading of an index.
type mention struct {
	index *Index
	pc    uint16
	doubt Doubt
}

// A Lambda is an instruction that makes an instance of a functional interface.
type Lambda struct {
	Face   *loader.Class
	In     *Node
	PC     int
	method string
}

// A Fault is an instruction that fails to link.
type Fault struct {
	In    *Node
	PC    int
	Err   *loader.Error
	Named string // the class that the instruction names; Err may be about a supertype of it
	// Through is set if the fault is that of another class, which fails to load or link.
	Through *Class
	doubt   Doubt
}

// Doubt returns the doubts about getting from the start of the method to the fault.
func (f Fault) Doubt() Doubt { return f.In.Class.within(f.doubt) }

func (g *Graph) number(n *Node, k *Class, m *loader.Method) {
	n.Class, n.Method, n.id = k, m, g.nodes
	g.nodes++
}

// Line returns the source line of an instruction of a method's node, or 0.
func (n *Node) Line(pc int) int {
	code, _ := n.Method.Member().Code()
	return max(code.Line(pc), 0)
}
