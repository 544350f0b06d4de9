package resolver

import (
	"errors"
	"slices"
	"strconv"

	"github.com/gojvm/gojvm/loader/osgi/internal/sat"
)

// Uses constraints make resolution NP-complete, so the search has a budget. It is counted in steps,
// of 5 to 50 ns, and not in time, so that a deployment always gets the same wiring.
const (
	defaultBudget = 500_000_000
	// One attempt may spend this fraction of what is left; then its most troublesome bundle is given up.
	// Once nothing is left, the whole search fails.
	attemptShare = 8
)

var errTooHard = errors.New("the bundles' uses constraints are too hard to resolve: the search reached its limit; " + hardUsesAdvice)

const hardUsesAdvice = "narrow the version ranges, or remove duplicate exporters"

// A search finds the preferred state of a graph that has no conflict.
type search struct {
	*graph
	solver    sat.Solver
	exposures map[exposure]sat.Var
	abandoned map[sat.Var]bool
}

// An exposure says that an offer, or else a host, is tied by uses to one origin of a package.
type exposure struct {
	offer  *offer
	host   *node
	pkg    *pkg
	origin string
}

func (s *search) run(budget int) (*state, error) {
	s.exposures, s.abandoned = map[exposure]sat.Var{}, map[sat.Var]bool{}
	s.stateRules()
	for s.solver.Steps <= budget {
		limit := s.solver.Steps + (budget-s.solver.Steps)/attemptShare
		if culprit, solved := s.solver.Solve(limit); !solved {
			s.abandoned[culprit] = true
			s.solver.Require([]sat.Var{culprit})
			continue
		}
		st := s.solution()
		conflicts := s.check(st)
		if conflicts == nil {
			return st, nil
		}
		stated := map[lemma]bool{}
		for _, c := range conflicts {
			s.forbid(st, c, stated)
		}
	}
	return nil, errTooHard
}

func (s *search) solution() *state {
	st := &state{on: make([]bool, len(s.parts)), choices: make([]int32, len(s.slots))}
	for _, p := range s.parts {
		st.on[p.id] = s.solver.True(p.on)
	}
	for _, slot := range s.slots {
		st.choices[slot.id] = int32(slices.IndexFunc(slot.options, s.solver.True))
	}
	return st
}

func (s *search) check(st *state) (conflicts []conflict) {
	c := newChecker(s.graph, st)
	for _, n := range s.nodes {
		if n.Host == nil && st.resolved(n) {
			conflicts = append(conflicts, c.conflicts(n)...)
		}
	}
	s.solver.Steps += c.steps + len(s.slots)
	return conflicts
}

// A lemma identifies a rule of forbid, which the conflicts of many hosts share.
type lemma struct {
	view     *view
	from, to sat.Var
}

// lemmaCost is what stating a rule takes, in steps.
const lemmaCost = 100

// forbid rules out a conflict link by link, so that chains with a common tail share their rules;
// whole chains can be exponentially many.
func (s *search) forbid(st *state, c conflict, stated map[lemma]bool) {
	origin := c.other.origin()
	v, tail := c.other, sat.Var(-1)
	for i := len(c.chain) - 1; i >= -1; i-- {
		key := exposure{host: c.own.host, pkg: c.own.pkg, origin: origin}
		if i >= 0 {
			key.host, key.offer = nil, c.chain[i].offer
		}
		exposed := s.exposure(key)
		if l := (lemma{v, tail, exposed}); !stated[l] {
			stated[l] = true
			premises := st.grounds(v)
			if tail >= 0 {
				premises = append(premises, tail)
			}
			s.solver.Require(premises, exposed)
			s.solver.Steps += lemmaCost
		}
		if tail = exposed; i >= 0 {
			v = c.chain[i].view
		}
	}
	s.solver.Require(append(st.grounds(c.own), tail))
	if l := (lemma{nil, tail, tail}); !stated[l] {
		stated[l] = true
		s.forbidAlike(c, tail)
	}
}

// forbidAlike rules out at once the other providers that would conflict in the same way.
func (s *search) forbidAlike(c conflict, exposed sat.Var) {
	for _, slot := range c.own.host.imports[c.own.pkg] {
		for i, o := range slot.candidates {
			if len(o.host.requires) == 0 && !c.other.comesFrom(o.host) {
				s.solver.Require([]sat.Var{exposed, slot.options[i]})
				s.solver.Steps += lemmaCost
			}
		}
	}
}

func (s *search) exposure(key exposure) sat.Var {
	v, ok := s.exposures[key]
	if !ok {
		v = s.solver.NewVar()
		s.exposures[key] = v
	}
	return v
}

// grounds returns the choices that a view follows from.
func (st *state) grounds(v *view) []sat.Var {
	premises := []sat.Var{v.host.parts[0].on}
	recorder := state{on: st.on, choices: st.choices, premises: &premises}
	if v.pkg == nil {
		recorder.wire(v.slot)
	} else {
		recorder.sources(v.host, v.pkg)
	}
	return premises
}

// origin is a key for the bundles that a view comes from.
func (v *view) origin() string {
	var key []byte
	for _, o := range v.sources {
		key = append(strconv.AppendInt(key, int64(o.host.id), 36), ' ')
	}
	return string(key)
}
