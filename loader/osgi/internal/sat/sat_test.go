package sat

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

// TestSolveFindsThePreferredSolution compares the solver with trying every assignment, best first.
func TestSolveFindsThePreferredSolution(t *testing.T) {
	const n = 10
	bit := func(v Var) int { return 1 << (n - 1 - v) }
	for seed := range uint64(500) {
		rng := rand.New(rand.NewPCG(seed, 0))
		var s Solver
		vars := make([]Var, n)
		for i := range vars {
			vars[i] = s.NewVar()
		}
		pick := func(count int) (picked []Var, mask int) {
			for _, i := range rng.Perm(n)[:count] {
				picked, mask = append(picked, vars[i]), mask|bit(vars[i])
			}
			return picked, mask
		}
		s.Prefer(vars[:n/2], vars[n/2:])
		group, groupMask := pick(3)
		s.AtMostOne(group)
		var rules [][2]int
		for range 6 {
			for range 5 {
				premises, all := pick(1 + rng.IntN(3))
				conclusions, some := pick(rng.IntN(4))
				s.Require(premises, conclusions...)
				rules = append(rules, [2]int{all, some})
			}
			want := 1<<n - 1
			for ; ; want-- {
				ok := (want&groupMask)&(want&groupMask-1) == 0
				for _, r := range rules {
					ok = ok && (want&r[0] != r[0] || want&r[1] != 0)
				}
				if ok {
					break
				}
			}
			_, solved := s.Solve(1 << 30)
			require.True(t, solved)
			for _, v := range vars {
				require.Equal(t, want&bit(v) != 0, s.True(v), "seed %d", seed)
			}
		}
	}
}
