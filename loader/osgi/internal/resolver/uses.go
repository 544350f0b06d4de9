package resolver

import (
	"slices"

	"github.com/gojvm/gojvm/loader/osgi/internal/bundle"
)

// A view is where a host gets a package from, or else what one of its generic requirements is wired to.
type view struct {
	host    *node
	pkg     *pkg
	slot    *slot // if pkg is nil
	sources []*offer
}

// agrees reports whether two views of a package can share a class space:
// one must come from no bundle that the other does not.
func (v *view) agrees(w *view) bool {
	if len(v.sources) == 1 && len(w.sources) == 1 {
		return v.sources[0].host == w.sources[0].host
	}
	return v.within(w) || w.within(v)
}

func (v *view) within(w *view) bool {
	return !slices.ContainsFunc(v.sources, func(o *offer) bool { return !w.comesFrom(o.host) })
}

func (v *view) comesFrom(host *node) bool {
	return slices.ContainsFunc(v.sources, func(o *offer) bool { return o.host == host })
}

// A link is an offer in a chain of uses, and the view in which it was met.
type link struct {
	view  *view
	offer *offer
}

// A conflict is a broken uses constraint (§3.7.6): a host sees a package as own,
// but is wired to chain[0], which uses chain[1], and so on to one that sees it as other.
type conflict struct {
	own, other *view
	chain      []link
}

// A checker finds the conflicts of one state.
type checker struct {
	*state
	steps int
	views map[int]*view // by host and package
	used  [][]use       // by offer

	// The search from one host. An entry counts only if it is marked with that host.
	host    *node
	queue   []*offer
	reached []arrival // by offer
	met     []int32   // by offer: the id, plus one, of the host that met a view of it alone
	seen    []sight   // by package
}

// A use is an exporter's view of a package that its offer uses.
type use struct {
	view *view
	sole int32 // the id of the view's only source, or -1; it spares the hot loop a look at the view
}

type arrival struct {
	host *node
	view *view
	from *offer
}

type sight struct {
	host *node
	view *view // nil if the package is not seen, or its conflict is already reported
}

func newChecker(g *graph, st *state) *checker {
	return &checker{state: st, views: map[int]*view{}, used: make([][]use, len(g.offers)), met: make([]int32, len(g.offers)),
		reached: make([]arrival, len(g.offers)), seen: make([]sight, len(g.packages))}
}

// viewCost is what working out a view takes, in steps of the search.
const viewCost = 20

func (c *checker) view(host *node, p *pkg) *view {
	key := host.id*len(c.seen) + p.id
	v := c.views[key]
	if v == nil {
		c.steps += viewCost
		v = &view{host: host, pkg: p, sources: c.sources(host, p)}
		c.views[key] = v
	}
	return v
}

func (c *checker) usedBy(o *offer) []use {
	if c.used[o.id] == nil {
		c.used[o.id] = make([]use, len(o.uses))
		for i, p := range o.uses {
			u := use{c.view(o.host, p), -1}
			if len(u.view.sources) == 1 {
				u.sole = int32(u.view.sources[0].id)
			}
			c.used[o.id][i] = u
		}
	}
	return c.used[o.id]
}

// conflicts returns the shortest conflict for each package of a host that has any. Ask once for each host.
func (c *checker) conflicts(host *node) (found []conflict) {
	c.host, c.queue = host, c.queue[:0]
	if !c.survey() {
		return nil
	}
	mark := int32(host.id + 1)
	for i := 0; i < len(c.queue); i++ {
		o := c.queue[i]
		used := c.usedBy(o)
		c.steps += len(used)
		for _, u := range used {
			if u.sole >= 0 {
				if c.met[u.sole] == mark {
					continue
				}
				c.met[u.sole] = mark
			}
			v := u.view
			if own := &c.seen[v.pkg.id]; own.host == host && own.view != nil && !own.view.agrees(v) {
				found = append(found, conflict{own.view, v, c.chainTo(o)})
				own.view = nil
			}
			c.enqueue(v, o)
		}
	}
	return found
}

// survey records what the host sees and queues what it is wired to.
// It reports whether the host sees any package that has rival exporters.
func (c *checker) survey() (contested bool) {
	see := func(p *pkg) {
		if p == nil || !p.sensitive || c.seen[p.id].host == c.host {
			return
		}
		v := c.view(c.host, p)
		c.enqueue(v, nil)
		if c.seen[p.id] = (sight{host: c.host}); p.contested() && v.sources != nil {
			c.seen[p.id].view, contested = v, true
		}
	}
	for _, s := range c.host.slots {
		switch o := c.wire(s); {
		case o == nil:
		case s.Namespace == bundle.PackageNamespace:
			see(s.pkg)
		case s.Namespace == bundle.BundleNamespace:
			for _, exporter := range o.host.reach {
				for _, p := range exporter.exported {
					see(p)
				}
			}
		default:
			c.enqueue(&view{host: c.host, slot: s, sources: []*offer{o}}, nil)
		}
	}
	for _, o := range c.dynamic[c.host] {
		see(o.pkg)
	}
	for _, p := range c.host.exported {
		see(p)
	}
	return contested
}

func (c *checker) enqueue(v *view, from *offer) {
	for _, o := range v.sources {
		if a := &c.reached[o.id]; a.host != c.host && len(o.uses) > 0 {
			*a = arrival{c.host, v, from}
			c.queue = append(c.queue, o)
		}
	}
}

func (c *checker) chainTo(o *offer) (chain []link) {
	for ; o != nil; o = c.reached[o.id].from {
		chain = append(chain, link{c.reached[o.id].view, o})
	}
	slices.Reverse(chain)
	return chain
}
