package graph

import (
	"cmp"
	"slices"

	cf "github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/loader"
)

// deep is the number of superclasses from which a method is selected by an index, and not by a walk through them all.
const deep = 24

type signature struct{ name, descriptor string }

// listDeclared returns the methods of classes by signature, those of the deepest classes first.
func (g *Graph) listDeclared() map[signature][]*Node {
	all := map[signature][]*Node{}
	for _, k := range slices.SortedFunc(slices.Values(g.Classes), func(a, b *Class) int { return cmp.Compare(b.depth, a.depth) }) {
		for i := 0; i < len(k.Methods) && !k.Loaded.IsInterface(); i++ {
			key := signature{k.Methods[i].Method.Name(), k.Methods[i].Method.Descriptor()}
			all[key] = append(all[key], &k.Methods[i])
		}
	}
	return all
}

func (g *Graph) namesakes(m *loader.Method) []*Node {
	return g.declared()[signature{m.Name(), m.Descriptor()}]
}

// nearest returns the one of some namesakes that k declares or inherits, or nil.
func nearest(namesakes []*Node, k *Class) *Node {
	first, _ := slices.BinarySearchFunc(namesakes, k.depth, func(n *Node, depth int) int { return depth - n.Class.depth })
	for _, n := range namesakes[first:] {
		if k.Loaded.IsSubtypeOf(n.Class.Loaded) {
			return n
		}
	}
	return nil
}

func isInherited(m *loader.Method) bool { return m.Flags().Has(cf.AccPublic | cf.AccProtected) }

// selectDeep answers the plain cases in a deep hierarchy. Otherwise it returns nil.
func (g *Graph) selectDeep(c Callee, receiver *loader.Class) *loader.Method {
	k := g.byClass[receiver]
	if k == nil || k.depth < deep || !isInherited(c.Method) {
		return nil
	}
	start := k.top
	if n := nearest(g.namesakes(c.Method), k); n != nil {
		start = n.Class
	}
	m, err := start.Loaded.Select(c.Method)
	if err != nil || m.Class().IsInterface() || c.OnInterface && !m.Flags().Has(cf.AccPublic) {
		return nil
	}
	return m
}

// dispatchDeep is selectDeep for the search, which asks about every pair of a call and a receiver, and so looks nothing up.
func (s *Search) dispatchDeep(c *Call, r *Receiver) *Node {
	k := r.Created.Class
	if r.Lambda != nil || k.depth < deep || !isInherited(c.Method) {
		return nil
	}
	if c.namesakes == nil {
		c.namesakes = s.namesakes(c.Method)
	}
	n := nearest(c.namesakes, k)
	if n == nil || n.Method.Flags()&(cf.AccPublic|cf.AccStatic|cf.AccAbstract) != cf.AccPublic {
		return nil
	}
	return n
}
