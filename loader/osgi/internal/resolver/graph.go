// Package resolver wires the requirements of bundles to capabilities (OSGi Core Release 8, §3.7 and §3.8).
//
// The choices (which bundles resolve, which fragments attach, who provides what) are the variables of
// package sat. Uses constraints are too many to state in advance, so each solution is checked, and each
// conflict found is added as rules, until a solution has none.
package resolver

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"

	"github.com/gojvm/gojvm/loader/osgi/internal/bundle"
	"github.com/gojvm/gojvm/loader/osgi/internal/sat"
)

// maxCandidates bounds the pairs of a requirement and a capability of its name. A large product has some 50,000.
const maxCandidates = 2_000_000

// A graph holds every possible wire. It does not change once it is built.
type graph struct {
	nodes    []*node // by bundle id
	parts    []*part
	slots    []*slot
	offers   []*offer
	index    map[indexKey][]*offer // best first
	packages map[string]*pkg
}

type indexKey struct{ namespace, name string }

// keyOf leaves out the name where filters, not names, do the choosing.
func keyOf(namespace, name string) indexKey {
	switch namespace {
	case bundle.PackageNamespace, bundle.BundleNamespace, bundle.HostNamespace:
		return indexKey{namespace, name}
	}
	return indexKey{namespace, ""}
}

// A node is a bundle. A host's slots and offers include those of the fragments that may attach to it.
type node struct {
	*bundle.Bundle
	id       int
	parts    []*part // a host's own part and then its fragments'; a fragment's part in each host
	slots    []*slot
	imports  map[*pkg][]*slot
	exports  map[*pkg][]*offer
	requires []*slot
	exported []*pkg

	// The bundles whose exports a requirer of this one may see under some wiring, as a list and by id.
	reach    []*node
	reachSet big.Int
}

// A part is the share of a host that one manifest declares: its own, or a fragment's.
type part struct {
	id           int
	host, source *node
	slots        []*slot
	on, off      sat.Var // off only for a fragment
}

func (p *part) isFragment() bool { return p.host != p.source }

// A slot is a requirement of a part.
type slot struct {
	*bundle.Requirement
	id         int
	part       *part
	pkg        *pkg      // of an import
	candidates []*offer  // best first
	options    []sat.Var // one for each candidate, then one for "none" if the requirement is optional
}

// An offer is a capability of a part.
type offer struct {
	*bundle.Capability
	id   int
	part *part
	host *node
	pkg  *pkg   // of an export
	uses []*pkg // only the sensitive ones
}

// A pkg is a package that some bundle exports.
type pkg struct {
	id        int
	name      string
	hosts     []*node // that may export it
	sensitive bool    // it is contested, or uses lead from it to one that is
}

func (p *pkg) contested() bool { return len(p.hosts) > 1 }

func newGraph(bundles []*bundle.Bundle) (*graph, error) {
	g := &graph{index: map[indexKey][]*offer{}, packages: map[string]*pkg{}}
	for id, b := range bundles {
		n := &node{Bundle: b, id: id, imports: map[*pkg][]*slot{}, exports: map[*pkg][]*offer{}}
		if g.nodes = append(g.nodes, n); b.Host == nil {
			g.addPart(n, n)
		}
	}
	for _, n := range g.nodes {
		if n.Host != nil {
			for _, o := range g.matching(n.Host) {
				n.parts = append(n.parts, g.addPart(o.host, n))
			}
		}
	}
	for _, offers := range g.index {
		// The system bundle is resolved beforehand, and so beats any version (§3.8).
		slices.SortStableFunc(offers, func(a, b *offer) int {
			return cmp.Or(cmp.Compare(min(a.host.id, 1), min(b.host.id, 1)), byVersion(a, b))
		})
	}
	if err := g.findCandidates(); err != nil {
		return nil, err
	}
	g.findReach()
	g.findSensitive()
	return g, nil
}

func byVersion(a, b *offer) int {
	return cmp.Or(b.Version.Compare(a.Version), cmp.Compare(a.host.id, b.host.id))
}

func (g *graph) addPart(host, source *node) *part {
	p := &part{id: len(g.parts), host: host, source: source}
	g.parts, host.parts = append(g.parts, p), append(host.parts, p)
	for _, c := range source.Capabilities {
		o := &offer{Capability: c, id: len(g.offers), part: p, host: host}
		key := keyOf(c.Namespace, c.Name)
		g.offers, g.index[key] = append(g.offers, o), append(g.index[key], o)
		if c.Namespace == bundle.PackageNamespace {
			g.addExport(o)
		}
	}
	for _, r := range source.Requirements {
		s := &slot{Requirement: r, id: len(g.slots), part: p}
		g.slots, p.slots, host.slots = append(g.slots, s), append(p.slots, s), append(host.slots, s)
	}
	return p
}

func (g *graph) addExport(o *offer) {
	if o.pkg = g.packages[o.Name]; o.pkg == nil {
		o.pkg = &pkg{id: len(g.packages), name: o.Name}
		g.packages[o.Name] = o.pkg
	}
	if o.host.exports[o.pkg] == nil {
		o.pkg.hosts, o.host.exported = append(o.pkg.hosts, o.host), append(o.host.exported, o.pkg)
	}
	o.host.exports[o.pkg] = append(o.host.exports[o.pkg], o)
}

// namesakes returns the offers that a requirement could mean, best first.
func (g *graph) namesakes(r *bundle.Requirement) []*offer {
	key := keyOf(r.Namespace, r.Name)
	if key.name == r.Name {
		return g.index[key]
	}
	return keep(g.index[key], func(o *offer) bool { return o.Name == r.Name || o.Name == "" })
}

func (g *graph) matching(r *bundle.Requirement) []*offer {
	return keep(g.namesakes(r), func(o *offer) bool { return r.Matches(o.Capability, o.host.Bundle) })
}

func keep[T any](all []T, wanted func(T) bool) (kept []T) {
	for _, item := range all {
		if wanted(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func (g *graph) findCandidates() error {
	pairs := 0
	for _, s := range g.slots {
		if pairs += len(g.namesakes(s.Requirement)); pairs > maxCandidates {
			return fmt.Errorf("too many to resolve: the requirements have more than %d candidates in all", maxCandidates)
		}
		s.candidates = g.matching(s.Requirement)
		switch host := s.part.host; s.Namespace {
		case bundle.PackageNamespace:
			if s.pkg = g.packages[s.Name]; s.pkg != nil {
				host.imports[s.pkg] = append(host.imports[s.pkg], s)
			}
		case bundle.BundleNamespace:
			host.requires = append(host.requires, s)
		}
	}
	return nil
}

func (g *graph) findReach() {
	for _, n := range g.nodes {
		add := func(m *node) {
			if n.reachSet.Bit(m.id) == 0 {
				n.reachSet.SetBit(&n.reachSet, m.id, 1)
				n.reach = append(n.reach, m)
			}
		}
		add(n)
		for i := 0; i < len(n.reach); i++ {
			for _, s := range n.reach[i].requires {
				for _, o := range s.candidates {
					if s.Reexport {
						add(o.host)
					}
				}
			}
		}
	}
}

// mayOffer reports whether a Require-Bundle slot brings in a package under some wiring.
func (s *slot) mayOffer(p *pkg) bool {
	for _, o := range s.candidates {
		for _, exporter := range p.hosts {
			if o.host.reachSet.Bit(exporter.id) == 1 {
				return true
			}
		}
	}
	return false
}

// findSensitive drops the uses that can never lead to a conflict, which in most deployments is nearly all.
func (g *graph) findSensitive() {
	users := make([][]*pkg, len(g.packages))
	var queue []*pkg
	mark := func(p *pkg) {
		if !p.sensitive {
			p.sensitive, queue = true, append(queue, p)
		}
	}
	for _, o := range g.offers {
		for _, name := range o.Uses {
			if used := g.packages[name]; used != nil && used != o.pkg {
				if o.uses = append(o.uses, used); o.pkg != nil {
					users[used.id] = append(users[used.id], o.pkg)
				}
			}
		}
		if o.pkg != nil && o.pkg.contested() {
			mark(o.pkg)
		}
	}
	for i := 0; i < len(queue); i++ {
		for _, user := range users[queue[i].id] {
			mark(user)
		}
	}
	for _, o := range g.offers {
		o.uses = slices.DeleteFunc(o.uses, func(p *pkg) bool { return !p.sensitive })
	}
}
