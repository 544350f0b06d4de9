package resolver

import (
	"slices"
	"sync"

	"github.com/gojvm/gojvm/loader/osgi/internal/bundle"
	"github.com/gojvm/gojvm/loader/osgi/internal/header"
	"github.com/gojvm/gojvm/loader/osgi/internal/sat"
)

// A Wiring is the outcome of resolving. It knows bundles by their index in the list given to [Resolve],
// and is safe for concurrent use.
type Wiring struct {
	graph     *graph
	static    *state
	abandoned map[sat.Var]bool

	mu      sync.RWMutex
	current *state // static, with the dynamic imports
	dynamic map[*node][]Wire
}

// A Wire ties a requirement to the capability of a provider.
type Wire struct {
	Requirement *bundle.Requirement
	Capability  *bundle.Capability
	Provider    int
}

// Resolve wires as many of the bundles as can be wired, favouring the earlier ones.
// The first must be the system bundle.
func Resolve(bundles []*bundle.Bundle) (*Wiring, error) { return resolve(bundles, defaultBudget) }

func resolve(bundles []*bundle.Bundle, budget int) (*Wiring, error) {
	g, err := newGraph(bundles)
	if err != nil {
		return nil, err
	}
	s := search{graph: g}
	st, err := s.run(budget)
	if err != nil {
		return nil, err
	}
	return &Wiring{graph: g, static: st, abandoned: s.abandoned, dynamic: map[*node][]Wire{},
		current: &state{on: st.on, choices: st.choices, dynamic: map[*node][]*offer{}}}, nil
}

// Resolved reports whether a host is resolved, or a fragment attached to some host.
func (w *Wiring) Resolved(id int) bool {
	n := w.graph.nodes[id]
	return slices.ContainsFunc(n.parts, func(p *part) bool { return p.source == n && w.static.on[p.id] })
}

// Fragments returns the fragments attached to a host, in ascending order.
func (w *Wiring) Fragments(id int) (fragments []int) {
	for _, p := range w.graph.nodes[id].parts {
		if p.source.id != id && w.static.on[p.id] {
			fragments = append(fragments, p.source.id)
		}
	}
	return fragments
}

// Wires returns a host's wires to other bundles, with those of its fragments and its dynamic imports so far.
// A fragment's wires are those to its hosts.
func (w *Wiring) Wires(id int) (wires []Wire) {
	n := w.graph.nodes[id]
	if n.Host != nil {
		for _, o := range w.graph.matching(n.Host) {
			if slices.Contains(w.Fragments(o.host.id), id) {
				wires = append(wires, Wire{n.Host, o.Capability, o.host.id})
			}
		}
	}
	for _, s := range n.slots {
		if o := w.static.wire(s); o != nil && o.host != n {
			wires = append(wires, Wire{s.Requirement, o.Capability, o.host.id})
		}
	}
	w.mu.RLock()
	defer w.mu.RUnlock()
	return append(wires, w.dynamic[n]...)
}

// A Route says where a host looks for a package.
type Route struct {
	Imported bool
	Provider int   // if Imported
	Required []int // otherwise, its exporters among the required bundles and what they re-export
	Exported bool
}

// Route returns the way to a package, which changes only when the package is imported dynamically.
func (w *Wiring) Route(id int, name string) (r Route) {
	host, p := w.graph.nodes[id], w.graph.packages[name]
	if p == nil {
		return r
	}
	w.mu.RLock()
	defer w.mu.RUnlock()
	if o := w.current.imported(host, p); o != nil {
		return Route{Imported: true, Provider: o.host.id}
	}
	for _, n := range w.current.required(host, p) {
		r.Required = append(r.Required, n.id)
	}
	r.Exported = w.current.exports(host, p)
	return r
}

// ImportDynamically finds the provider of a package through a host's DynamicImport-Package clauses (§3.9.2),
// and if commit is set makes a lasting wire. Without a provider it returns why each clause that covers the package failed.
func (w *Wiring) ImportDynamically(id int, name string, commit bool) (provider int, ok bool, failures []Failure) {
	host, p := w.graph.nodes[id], w.graph.packages[name]
	clauses := w.dynamicClauses(host, name)
	if clauses == nil {
		return 0, false, nil
	}
	// By now every provider is resolved, so the system bundle has no advantage.
	offers := slices.SortedStableFunc(slices.Values(w.graph.index[keyOf(bundle.PackageNamespace, name)]), byVersion)
	w.mu.Lock()
	defer w.mu.Unlock()
	if o := w.current.imported(host, p); o != nil { // another thread came first
		return o.host.id, true, nil
	}
	for _, r := range clauses {
		failure := Failure{Requirement: r.String(), Reason: noProvider(r, name, len(offers))}
		for _, o := range offers {
			refusal, refused := w.refuse(r, o)
			if !refused {
				refusal.Reason = w.dynamicConflict(host, o)
			}
			if refusal.Reason != "" {
				failure.Refusals = append(failure.Refusals, refusal)
				continue
			}
			if commit {
				w.current.dynamic[host] = append(w.current.dynamic[host], o)
				w.dynamic[host] = append(w.dynamic[host], Wire{r, o.Capability, o.host.id})
			}
			return o.host.id, true, nil
		}
		failures = append(failures, failure)
	}
	return 0, false, failures
}

func (w *Wiring) dynamicClauses(host *node, name string) (clauses []*bundle.Requirement) {
	for _, p := range host.parts {
		for _, r := range p.source.DynamicImports {
			if w.static.on[p.id] && header.MatchPackage(r.Name, name) {
				clauses = append(clauses, r)
			}
		}
	}
	return clauses
}

// dynamicConflict describes the uses conflict that one more wire would give a host, if any.
func (w *Wiring) dynamicConflict(host *node, o *offer) string {
	if !o.pkg.sensitive {
		return ""
	}
	before := w.current.dynamic[host]
	defer func() { w.current.dynamic[host] = before }()
	w.current.dynamic[host] = append(slices.Clip(before), o)
	for _, c := range newChecker(w.graph, w.current).conflicts(host) {
		if c.own.pkg == o.pkg || c.chain[0].view.pkg == o.pkg {
			return c.String()
		}
	}
	return ""
}
