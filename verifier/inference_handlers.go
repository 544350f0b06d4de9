package verifier

import "slices"

// throwFrom passes a frame to the handlers that cover the instruction under way.
func (v *inferrer) throwFrom(f *frame) {
	if v.inHaste() {
		v.gather(f)
		return
	}
	passed := v.passed
	covered := v.cover(v.in.PC)
	if v.work += max(v.passed-passed, passed-v.passed); !covered || !v.hasNews(f) {
		return
	}
	for i := v.active.next(0); i >= 0 && v.err == nil; i = v.active.next(i + 1) {
		v.enterHandler(v.handlers[i], f)
	}
}

func (v *inferrer) enterHandler(h handler, from *frame) {
	f := v.catching(h, from)
	v.flowTo(h.target, &f)
}

// A catchTree stands between instructions and handlers when inference is in
// haste, so that the work is not their product. It is a segment tree over the
// code: frames are merged into its leaves, and from there upward, and each
// handler listens to the few nodes that make up its range.
type catchTree struct {
	bounds  []int // leaf i is the code from bounds[i] up to bounds[i+1]
	nodes   []catchNode
	changed bitset
}

type catchNode struct {
	frame
	reached   bool
	covered   bool // some handler listens to it, or to a node above it
	listeners []int32
}

func newCatchTree(handlers []handler) *catchTree {
	t := &catchTree{bounds: []int{0}}
	for _, h := range handlers {
		t.bounds = append(t.bounds, h.start, h.end)
	}
	slices.Sort(t.bounds)
	t.bounds = slices.Compact(t.bounds)
	t.nodes = make([]catchNode, 2*len(t.bounds))
	t.changed.reset(len(t.nodes))
	for i, h := range handlers {
		for low, high := t.leaf(h.start), t.leaf(h.end); low < high; low, high = (low+1)/2, high/2 {
			if low%2 == 1 {
				t.nodes[low].listeners = append(t.nodes[low].listeners, int32(i))
			}
			if high%2 == 1 {
				t.nodes[high-1].listeners = append(t.nodes[high-1].listeners, int32(i))
			}
		}
	}
	for i := range t.nodes {
		t.nodes[i].covered = len(t.nodes[i].listeners) > 0 || t.nodes[i/2].covered
	}
	return t
}

// leaf returns the node for an offset. The parent of node i is node i/2.
func (t *catchTree) leaf(pc int) int {
	i, exact := slices.BinarySearch(t.bounds, pc)
	if !exact {
		i--
	}
	return len(t.bounds) + i
}

func (v *inferrer) gather(f *frame) {
	if v.catchTree == nil {
		v.catchTree = newCatchTree(v.handlers)
	}
	v.gatherAt(v.catchTree.leaf(v.in.PC), f)
}

func (v *inferrer) gatherAt(i int, f *frame) {
	switch n := &v.catchTree.nodes[i]; {
	case !n.covered:
	case !n.reached:
		n.frame, n.reached = f.share(), true
		v.catchTree.changed.add(i)
	default:
		if locals, rest := v.mergeLocals(f, &n.frame), v.mergeRest(f, &n.frame); locals || rest {
			v.catchTree.changed.add(i)
		}
	}
}

// deliver passes what has been gathered on to the handlers.
func (v *inferrer) deliver() {
	t := v.catchTree
	if t == nil {
		return
	}
	for i := t.changed.previous(len(t.nodes)); i >= 0 && v.withinBudget(); i = t.changed.previous(i) {
		t.changed.remove(i)
		n := &t.nodes[i]
		for _, h := range n.listeners {
			v.enterHandler(v.handlers[h], &n.frame)
		}
		v.gatherAt(i/2, &n.frame)
	}
}
