package resolver

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/bundletest"
)

func randomBundles(rng *rand.Rand) (manifests []bundletest.Headers) {
	const hosts, packages = 4, 3
	maybe := func(text string) string { return []string{text, "", ""}[rng.IntN(3)] }
	for i := range hosts + 1 {
		var headers []string
		for p := range packages {
			if rng.IntN(5) < 2 {
				headers = append(headers, fmt.Sprintf(`Export-Package: p%d;version=%d;uses:="p%d"`, p, 1+rng.IntN(2), rng.IntN(packages)))
			}
			if rng.IntN(5) < 2 {
				headers = append(headers, fmt.Sprint("Import-Package: p", p, maybe(";version=2"), maybe(";resolution:=optional")))
			}
		}
		if rng.IntN(3) == 0 {
			headers = append(headers, fmt.Sprint("Require-Bundle: b", rng.IntN(hosts), maybe(";visibility:=reexport"), maybe(";resolution:=optional")))
		}
		if i == hosts {
			headers = append(headers, fmt.Sprint("Fragment-Host: b", rng.IntN(hosts)))
		}
		manifests = append(manifests, bundletest.New(fmt.Sprint("b", i), headers...))
	}
	return manifests
}

// consistent states the rules on a whole wiring, without the solver.
func consistent(g *graph, st *state) bool {
	for _, s := range g.slots {
		if o := st.wire(s); o != nil {
			differs := func(other *slot) bool { return st.wire(other) != nil && st.wire(other).host != o.host }
			if !st.available(o) || slices.ContainsFunc(s.part.host.imports[s.pkg], differs) {
				return false
			}
		}
	}
	c := newChecker(g, st)
	return !slices.ContainsFunc(g.parts, func(p *part) bool {
		return st.on[p.id] && (!st.resolved(p.host) || !p.isFragment() && c.conflicts(p.host) != nil)
	})
}

// wirable tries every choice for the slots from the given one on.
func wirable(g *graph, st *state, from int) bool {
	if from == len(g.slots) {
		return consistent(g, st)
	}
	s := g.slots[from]
	if !st.on[s.part.id] {
		return wirable(g, st, from+1)
	}
	for choice := range s.options {
		if st.choices[from] = int32(choice); wirable(g, st, from+1) {
			return true
		}
	}
	return false
}

// TestResolveMatchesExhaustiveSearch guards above all the rules learnt from conflicts:
// one that claimed too much would leave a bundle unresolved for nothing.
func TestResolveMatchesExhaustiveSearch(t *testing.T) {
	for seed := range uint64(1500) {
		bundles := parseAll(t, randomBundles(rand.New(rand.NewPCG(seed, 0))))
		w, err := Resolve(bundles)
		require.NoError(t, err)
		g, best := w.graph, w.static.clone()
		require.True(t, consistent(g, w.static), "seed %d", seed)
		for mask := 1<<len(g.parts) - 1; ; mask-- {
			for i := range best.on {
				best.on[i] = mask>>(len(g.parts)-1-i)&1 == 1
			}
			if wirable(g, best, 0) {
				break
			}
		}
		require.Equal(t, best.on, w.static.on, "seed %d", seed)
		for id := range bundles {
			require.Equal(t, w.Resolved(id), w.Explain(id) == nil, "seed %d", seed)
			for name := range g.packages {
				for _, f := range append(w.Explain(id), w.ExplainImport(id, name)...) {
					require.False(t, slices.ContainsFunc(f.Refusals, func(r Refusal) bool { return r.Reason == "" }), "seed %d", seed)
				}
			}
		}

		starved, err := resolve(bundles, 300)
		require.True(t, errors.Is(err, errTooHard) || consistent(starved.graph, starved.static), "seed %d", seed)
	}
}
