package osgi

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/internal/printable"
	"github.com/gojvm/gojvm/loader/osgi/internal/resolver"
)

// A ResolveError says why a bundle is not resolved. It must not be modified.
type ResolveError struct {
	Bundle *Bundle
	// Failures is never empty. The bundle's own faults come before those that follow from another's.
	Failures []Failure
}

// A Failure is one obstacle to resolving a bundle.
type Failure struct {
	Requirement string // as in `Import-Package: a.b;version="[1,2)"`; empty if none is to blame
	Reason      string
	Candidates  []Candidate
}

// A Candidate is a bundle that has what a requirement names, and was refused.
type Candidate struct {
	Bundle *Bundle
	Reason string
	// Unresolved is set if the candidate would do, were it resolved. Its own Err says why it is not.
	Unresolved bool
}

// Err returns nil if the bundle is resolved, and otherwise a *[ResolveError].
func (b *Bundle) Err() error {
	if b.Resolved() {
		return nil
	}
	return b.resolveError()
}

func (b *Bundle) resolveError() *ResolveError {
	b.explained.Do(func() {
		if b.refusal != nil {
			b.err = &ResolveError{b, []Failure{{Reason: "it cannot be installed: " + b.refusal.Error()}}}
		} else {
			b.err = &ResolveError{b, b.framework.failures(b.framework.wiring.Explain(b.id))}
		}
	})
	return b.err
}

func (f *Framework) failures(internal []resolver.Failure) (failures []Failure) {
	for _, in := range internal {
		failure := Failure{Requirement: in.Requirement, Reason: in.Reason}
		for _, r := range in.Refusals {
			failure.Candidates = append(failure.Candidates, Candidate{f.bundles[r.Bundle], r.Reason, r.Unresolved})
		}
		failures = append(failures, failure)
	}
	return failures
}

// Error gives a line to each failure and candidate, and to the root cause. Names are made safe to print.
func (e *ResolveError) Error() string {
	lines := []string{fmt.Sprintf("bundle %s (%s) is not resolved", e.Bundle, e.Bundle.location)}
	lines = append(lines, describe(e.Failures, "  ")...)
	if root := e.Root(); root != e {
		lines = append(lines, fmt.Sprintf("  root cause: bundle %s (%s) is not resolved", root.Bundle, root.Bundle.location))
		lines = append(lines, describe(root.Failures[:1], "    ")...)
	}
	for i, line := range lines {
		lines[i] = printable.String(line)
	}
	return strings.Join(lines, "\n")
}

func describe(failures []Failure, indent string) (lines []string) {
	for _, f := range failures {
		lines = append(lines, indent+strings.TrimPrefix(f.Requirement+": ", ": ")+f.Reason)
		for _, c := range f.Candidates {
			lines = append(lines, fmt.Sprintf("%s  %s: %s", indent, c.Bundle, c.Reason))
		}
	}
	return lines
}

// Root follows unresolved candidates to the nearest bundle that fails by a fault of its own. That may be e's.
func (e *ResolveError) Root() *ResolveError {
	queue, seen := []*Bundle{e.Bundle}, map[*Bundle]bool{e.Bundle: true}
	for i := 0; i < len(queue); i++ {
		next := queue[i].resolveError()
		if len(next.Failures) > 0 && next.Failures[0].isOwnFault() {
			return next
		}
		for _, f := range next.Failures {
			for _, c := range f.Candidates {
				if c.Unresolved && !seen[c.Bundle] {
					seen[c.Bundle], queue = true, append(queue, c.Bundle)
				}
			}
		}
	}
	return e
}

func (f Failure) isOwnFault() bool {
	return f.Reason == resolver.UsesConflict || !slices.ContainsFunc(f.Candidates, func(c Candidate) bool { return c.Unresolved })
}
