package resolver

import (
	"slices"

	"github.com/gojvm/gojvm/loader/osgi/internal/sat"
)

// stateRules tells the solver everything but the uses constraints.
func (s *search) stateRules() {
	goals := s.partRules()
	provided := make([]sat.Var, len(s.offers)) // by offer: what a wire to it needs
	for _, o := range s.offers {
		if provided[o.id] = o.part.on; o.host.imports[o.pkg] != nil {
			provided[o.id] = s.solver.NewVar()
			s.implies(provided[o.id], o.part.on)
		}
	}
	// Exporters settle whether to keep their exports before importers choose among them.
	var substitutions, wires []sat.Var
	for _, slot := range s.slots {
		s.slotRules(slot, provided)
		if slot.part.host.exports[slot.pkg] != nil {
			substitutions = append(substitutions, slot.options...)
		} else {
			wires = append(wires, slot.options...)
		}
	}
	for _, p := range s.parts {
		if p.isFragment() {
			wires = append(wires, p.off)
		}
	}
	s.sharedImportRules()
	s.solver.Prefer(goals, append(substitutions, wires...))
}

func (s *search) implies(premise sat.Var, conclusions ...sat.Var) {
	s.solver.Require([]sat.Var{premise}, conclusions...)
}

// partRules returns the goals: to resolve each host, and then to attach each fragment.
func (s *search) partRules() (goals []sat.Var) {
	// Of a singleton only one version resolves (§3.6.2), and of a fragment only one attaches to a host (§3.14).
	type rivalry struct {
		host *node
		name string
	}
	rivalryOf := func(p *part) rivalry {
		if p.isFragment() {
			return rivalry{p.host, p.source.Name}
		}
		return rivalry{nil, p.source.Name}
	}
	rivals := map[rivalry][]*part{}
	for _, p := range s.parts {
		p.on = s.solver.NewVar()
		if p.isFragment() {
			p.off = s.solver.NewVar()
			s.implies(p.on, p.host.parts[0].on)
			s.implies(p.host.parts[0].on, p.on, p.off)
			s.solver.Require([]sat.Var{p.on, p.off})
		}
		if p.isFragment() || p.source.Singleton {
			rivals[rivalryOf(p)] = append(rivals[rivalryOf(p)], p)
		}
	}
	for _, p := range s.parts {
		if !p.isFragment() && !p.source.Singleton {
			goals = append(goals, p.on)
		} else if group := rivals[rivalryOf(p)]; group != nil {
			delete(rivals, rivalryOf(p))
			slices.SortStableFunc(group, func(a, b *part) int { return b.source.Version.Compare(a.source.Version) })
			first := len(goals)
			for _, rival := range group {
				goals = append(goals, rival.on)
			}
			s.solver.AtMostOne(slices.Clone(goals[first:]))
		}
	}
	return goals
}

func (s *search) slotRules(slot *slot, provided []sat.Var) {
	host := slot.part.host
	for _, o := range slot.candidates {
		wire := s.solver.NewVar()
		slot.options = append(slot.options, wire)
		s.implies(wire, provided[o.id])
		if o.host != host {
			for _, own := range host.exports[slot.pkg] { // is withdrawn (§3.6.6)
				s.solver.Require([]sat.Var{wire, provided[own.id]})
			}
		}
	}
	if slot.Optional {
		slot.options = append(slot.options, s.solver.NewVar())
	}
	for _, option := range slot.options {
		s.implies(option, slot.part.on)
	}
	s.implies(slot.part.on, slot.options...)
	if len(slot.options) > 1 {
		s.solver.AtMostOne(slot.options)
	}
}

// sharedImportRules makes a host and its fragments take a package that several of them import from one bundle.
func (s *search) sharedImportRules() {
	for _, first := range s.slots {
		shared := first.part.host.imports[first.pkg]
		if len(shared) < 2 || shared[0] != first {
			continue
		}
		var group []sat.Var
		from := map[*node]sat.Var{}
		for _, slot := range shared {
			for i, o := range slot.candidates {
				if _, ok := from[o.host]; !ok {
					from[o.host] = s.solver.NewVar()
					group = append(group, from[o.host])
				}
				s.implies(slot.options[i], from[o.host])
			}
		}
		s.solver.AtMostOne(group)
	}
}
