package code

import (
	"cmp"
	"slices"

	"github.com/gojvm/gojvm/interp/internal/heap"
)

// Receivers counts the classes that a virtual call has seen. Threads update it with no lock,
// so the counts are estimates.
type Receivers struct {
	Classes [3]*heap.WeakClass // in the order in which they came
	Counts  [4]uint16          // the last is of all other classes
}

// A Receiver is a class, and its share of a site's calls.
type Receiver struct {
	Class *heap.Class
	Share float32
}

// Seen returns the classes that the site has counted, the most frequent first, and whether there were others.
//
//go:norace
func (s *CallSite) Seen() (seen []Receiver, others bool) {
	profile, total := s.Receivers, float32(0)
	for _, n := range profile.Counts {
		total += float32(n)
	}
	for i, weak := range profile.Classes {
		if weak != nil && weak.Value() != nil {
			seen = append(seen, Receiver{weak.Value(), float32(profile.Counts[i]) / max(total, 1)})
		}
	}
	if s.Receiver != nil && profile.Classes[0] == nil {
		return []Receiver{{s.Receiver, 1}}, false
	}
	others = profile.Counts[len(profile.Classes)] > 0
	if s.Receiver != nil && !others && !slices.ContainsFunc(seen, func(r Receiver) bool { return r.Class == s.Receiver }) {
		seen = append(seen, Receiver{Class: s.Receiver}) // it came while the call was monomorphic, and not since
	}
	seen = slices.DeleteFunc(seen, func(r Receiver) bool { return r.Class == nil }) // unloaded just now
	slices.SortStableFunc(seen, func(a, b Receiver) int { return cmp.Compare(b.Share, a.Share) })
	return seen, others
}
