package resolver

import (
	"slices"

	"github.com/gojvm/gojvm/loader/osgi/internal/sat"
)

// A state is one wiring of a graph, consistent or not.
type state struct {
	on      []bool  // by part
	choices []int32 // by slot: the index of an option
	dynamic map[*node][]*offer

	// premises, if set, collects the choices that are looked at: any state
	// that shares them gives the same answers.
	premises *[]sat.Var
}

func (st *state) clone() *state {
	return &state{on: slices.Clone(st.on), choices: slices.Clone(st.choices)}
}

func (st *state) note(v sat.Var) {
	if st.premises != nil {
		*st.premises = append(*st.premises, v)
	}
}

func (st *state) resolved(host *node) bool { return st.on[host.parts[0].id] }

// attached reports whether a part of a resolved host is in effect.
func (st *state) attached(p *part) bool {
	switch {
	case !p.isFragment():
	case st.on[p.id]:
		st.note(p.on)
	default:
		st.note(p.off)
	}
	return st.on[p.id]
}

// wire returns what a slot is wired to, or nil.
func (st *state) wire(s *slot) *offer {
	if !st.attached(s.part) {
		return nil
	}
	choice := int(st.choices[s.id])
	st.note(s.options[choice])
	if choice == len(s.candidates) {
		return nil
	}
	return s.candidates[choice]
}

// imported returns the export of another bundle that a host imports a package from, or nil.
func (st *state) imported(host *node, p *pkg) *offer {
	for _, s := range host.imports[p] {
		if o := st.wire(s); o != nil && o.host != host {
			return o
		}
	}
	for _, o := range st.dynamic[host] {
		if o.pkg == p {
			return o
		}
	}
	return nil
}

// available reports whether an offer can be wired to. An export is withdrawn when its bundle imports the package.
func (st *state) available(o *offer) bool {
	return st.on[o.part.id] && (o.pkg == nil || st.imported(o.host, o.pkg) == nil)
}

func (st *state) exports(host *node, p *pkg) bool {
	return slices.ContainsFunc(host.exports[p], func(o *offer) bool { return st.attached(o.part) })
}

// required returns the exporters of a package that a host reaches by Require-Bundle, in header order (§3.13.1).
// A bundle that only re-exports the package is passed through, so that its private copy stays private.
func (st *state) required(host *node, p *pkg) (exporters []*node) {
	if len(host.requires) == 0 {
		return nil
	}
	visited := map[*node]bool{host: true}
	var follow func(*node)
	follow = func(n *node) {
		for _, s := range n.requires {
			if n != host && !s.Reexport || !s.mayOffer(p) {
				continue
			}
			o := st.wire(s)
			if o == nil || visited[o.host] {
				continue
			}
			if visited[o.host] = true; st.exports(o.host, p) {
				exporters = append(exporters, o.host)
			} else {
				follow(o.host)
			}
		}
	}
	follow(host)
	return exporters
}

// sources returns the exports that make up a package as a host sees it. A split package has several.
func (st *state) sources(host *node, p *pkg) (sources []*offer) {
	visited := make([]*node, 0, 8) // few bundles share a package
	var visit func(*node)
	visit = func(n *node) {
		if slices.Contains(visited, n) {
			return
		}
		visited = append(visited, n)
		if o := st.imported(n, p); o != nil {
			visit(o.host)
			return
		}
		for _, provider := range st.required(n, p) {
			visit(provider)
		}
		for _, o := range n.exports[p] {
			if st.attached(o.part) {
				sources = append(sources, o)
			}
		}
	}
	visit(host)
	return sources
}
