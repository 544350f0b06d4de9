package resolver

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/loader/osgi/internal/bundle"
)

// A Failure is a reason why a bundle is not resolved or a package not imported.
type Failure struct {
	Requirement string // as a header; empty if none is to blame
	Reason      string
	Refusals    []Refusal
}

// A Refusal says why a candidate does not meet a requirement.
type Refusal struct {
	Bundle     int
	Reason     string
	Unresolved bool // it would do, if only it were resolved
}

// UsesConflict is the Reason of a Failure whose candidates include some that only uses constraints rule out.
const UsesConflict = "no candidate fits the uses constraints"

// maxTrials bounds the candidates of one requirement whose uses conflicts are spelled out.
const maxTrials = 8

// Explain says why a bundle is not resolved. It returns nil if it is.
func (w *Wiring) Explain(id int) (failures []Failure) {
	n := w.graph.nodes[id]
	if w.Resolved(id) {
		return nil
	}
	if n.Host == nil {
		return w.explainPart(n.parts[0])
	}
	for _, p := range n.parts {
		if w.static.resolved(p.host) {
			return w.explainPart(p)
		}
	}
	return []Failure{w.unmet(n.Host)}
}

// ExplainImport says why a resolved host has no wire for a package that it, or a fragment, imports optionally.
func (w *Wiring) ExplainImport(id int, name string) (failures []Failure) {
	for _, s := range w.graph.nodes[id].slots {
		if s.Namespace == bundle.PackageNamespace && s.Name == name && w.static.on[s.part.id] && w.static.wire(s) == nil {
			failures = append(failures, w.tryEach(w.static, s))
		}
	}
	return failures
}

func (w *Wiring) explainPart(p *part) (failures []Failure) {
	for _, s := range p.slots {
		if !s.Optional && !slices.ContainsFunc(s.candidates, func(o *offer) bool { return o.part == p || w.static.available(o) }) {
			failures = append(failures, w.unmet(s.Requirement))
		}
	}
	// What is wrong here comes before what only follows from another bundle's failure.
	slices.SortStableFunc(failures, func(a, b Failure) int { return a.rank() - b.rank() })
	if len(failures) > 0 && failures[0].rank() == 0 {
		return failures
	}
	if reason := w.rivalOf(p); reason != "" {
		return append([]Failure{{Reason: reason}}, failures...)
	}
	if w.abandoned[p.on] {
		failures = append([]Failure{{Reason: "its uses constraints are too hard: the resolver reached its limit and gave up on it; " + hardUsesAdvice}}, failures...)
	}
	t := trial{state: w.static.clone(), settled: w.static, subject: p}
	// If it waits for a bundle that does not wait for it in turn, the fault is that bundle's.
	if t.assume(p) && (len(failures) == 0 || t.cyclic || w.abandoned[p.on]) {
		failures = append(w.explainConflict(t.state, p), failures...)
		slices.SortStableFunc(failures, func(a, b Failure) int { return min(len(a.Requirement), 1) - min(len(b.Requirement), 1) })
	}
	if len(failures) == 0 {
		return []Failure{{Reason: "it cannot be wired without breaking the imports or uses constraints of a resolved bundle"}}
	}
	return failures
}

func (f Failure) rank() int {
	if slices.ContainsFunc(f.Refusals, func(r Refusal) bool { return r.Unresolved }) {
		return 1
	}
	return 0
}

// rivalOf names another version that took a part's place.
func (w *Wiring) rivalOf(p *part) string {
	for _, q := range w.graph.parts {
		switch {
		case !w.static.on[q.id] || q.source.Name != p.source.Name || q.isFragment() != p.isFragment():
		case p.isFragment() && q.host == p.host:
			return fmt.Sprintf("%s is attached to %s instead", q.source, q.host)
		case !p.isFragment() && p.source.Singleton && q.source.Singleton:
			return fmt.Sprintf("it is a singleton, and %s is resolved instead", q.source)
		}
	}
	return ""
}

func noProvider(r *bundle.Requirement, name string, candidates int) string {
	switch {
	case candidates > 0:
		return "no candidate fits"
	case r.Namespace == bundle.PackageNamespace:
		return "no bundle exports " + name
	case r.Namespace == bundle.BundleNamespace:
		return "no bundle that can be required is named " + name
	case r.Namespace == bundle.HostNamespace:
		return "no bundle that takes fragments is named " + name
	}
	return strings.TrimSpace("no bundle provides " + r.Namespace + " " + name)
}

// unmet explains a requirement for which no offer is available.
func (w *Wiring) unmet(r *bundle.Requirement) Failure {
	offers := w.graph.namesakes(r)
	f := Failure{Requirement: r.String(), Reason: noProvider(r, r.Name, len(offers))}
	for _, o := range offers {
		refusal, _ := w.refuse(r, o)
		f.Refusals = append(f.Refusals, refusal)
	}
	return f
}

// refuse says why an offer is of no use to a requirement, uses constraints aside.
func (w *Wiring) refuse(r *bundle.Requirement, o *offer) (refusal Refusal, refused bool) {
	refusal = Refusal{Bundle: o.part.source.id, Reason: r.Mismatch(o.Capability, o.host.Bundle)}
	switch {
	case refusal.Reason != "" || w.static.available(o):
	case w.static.on[o.part.id]:
		refusal.Reason = fmt.Sprintf("it withdrew its export, to import the package from %s", w.static.imported(o.host, o.pkg).host)
	case o.part.isFragment():
		refusal.Reason, refusal.Unresolved = fmt.Sprintf("it is not attached to %s", o.host), true
	default:
		refusal.Reason, refusal.Unresolved = "it is not resolved", true
	}
	return refusal, refusal.Reason != ""
}

// A trial wires an unresolved part, and the unresolved parts it needs, with no regard for uses.
type trial struct {
	*state
	settled *state
	subject *part
	cyclic  bool // a part that the subject needs needs the subject
}

// assume reports whether every requirement found a provider.
func (t *trial) assume(p *part) bool {
	t.on[p.id] = true
	for _, s := range p.slots {
		choice := slices.IndexFunc(s.candidates, func(o *offer) bool { return o.part == p || t.settled.available(o) })
		if choice < 0 && s.Optional {
			choice = len(s.candidates)
		} else if choice < 0 {
			if choice = slices.IndexFunc(s.candidates, func(o *offer) bool { return !t.settled.on[o.part.id] }); choice < 0 {
				return false
			}
			provider := s.candidates[choice].part
			t.cyclic = t.cyclic || provider == t.subject
			for _, needed := range []*part{provider.host.parts[0], provider} {
				if !t.on[needed.id] && !t.assume(needed) {
					return false
				}
			}
		}
		t.choices[s.id] = int32(choice)
	}
	return true
}

// explainConflict takes the first conflict of a part's host in a trial, and goes through
// the candidates of the requirements at its two ends.
func (w *Wiring) explainConflict(st *state, p *part) (failures []Failure) {
	conflicts := newChecker(w.graph, st).conflicts(p.host)
	if conflicts == nil {
		return nil
	}
	c := conflicts[0]
	for _, s := range p.slots {
		if st.wire(s) != nil && (s.brings(c.chain[0].view) || s.brings(c.own)) {
			failures = append(failures, w.tryEach(st, s))
		}
	}
	if failures == nil {
		return []Failure{{Reason: c.String()}}
	}
	return failures
}

func (s *slot) brings(v *view) bool {
	return s == v.slot || v.pkg != nil && (s.pkg == v.pkg || s.Namespace == bundle.BundleNamespace && s.mayOffer(v.pkg))
}

// tryEach explains a requirement by wiring it to each of its candidates in turn.
func (w *Wiring) tryEach(base *state, s *slot) Failure {
	f := w.unmet(s.Requirement)
	st, trials := base.clone(), 0
	for i, o := range w.graph.namesakes(s.Requirement) {
		choice := slices.Index(s.candidates, o)
		if choice < 0 || !st.on[o.part.id] || o.host != s.part.host && !st.available(o) {
			continue
		}
		f.Reason, f.Refusals[i] = UsesConflict, Refusal{Bundle: o.part.source.id, Reason: "uses conflict"}
		if trials++; trials > maxTrials {
			continue
		}
		st.choices[s.id] = int32(choice)
		if conflicts := newChecker(w.graph, st).conflicts(s.part.host); conflicts != nil {
			f.Refusals[i].Reason = conflicts[0].String()
		} else {
			f.Refusals[i].Reason = "it would break the wiring of another bundle"
		}
	}
	return f
}

func (c conflict) String() string {
	var chain strings.Builder
	for i, l := range c.chain {
		if i > 0 {
			chain.WriteString(" uses ")
		}
		name := l.offer.Name
		if l.offer.pkg == nil {
			name = strings.TrimSpace(l.offer.Namespace + " " + name)
		}
		fmt.Fprintf(&chain, "%s from %s", name, l.offer.host)
		if i > 0 {
			chain.WriteString(", which")
		}
	}
	return fmt.Sprintf("uses conflict: %s would see %s, but %s uses %s", c.own.host, c.own, &chain, c.other)
}

func (v *view) String() string {
	var hosts []string
	for _, o := range v.sources {
		hosts = append(hosts, o.host.String())
	}
	return v.pkg.name + " from " + strings.Join(slices.Compact(hosts), " and ")
}
