package linkage

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/internal/graph"
)

// reportDuplicates reports, for each pair of jars, the classes that one hides with different bytes.
func (c *checker) reportDuplicates() {
	type pair struct{ winner, loser *graph.Artifact }
	var pairs []pair
	names := map[pair][]string{}
	for _, winner := range c.Classes {
		if strings.HasSuffix(winner.Name, "/package-info") {
			continue
		}
		for _, loser := range c.hiddenBy(winner) {
			if p := (pair{winner.Home, loser.Home}); !c.sameBytes(winner, loser) {
				if names[p] == nil {
					pairs = append(pairs, p)
				}
				names[p] = append(names[p], binary(winner.Name))
			}
		}
	}
	for _, p := range pairs {
		slices.Sort(names[p])
		winner, loser := tellApart(p.winner, p.loser)
		c.add(Finding{
			Error: DuplicateClass, Class: names[p][0], Target: names[p][0], Duplicates: names[p], From: describe(p.loser), To: new(describe(p.winner)),
			Message: fmt.Sprintf("%s and %s have different copies of %s; those of %s win", winner, loser, plural(len(names[p]), "class"), winner),
			Cause:   winner + " hides " + loser,
		}, ruleHiddenCopy)
	}
}

// hiddenBy returns the copies that lose to a class: those whose own loader
// takes it in their place, and those of the ancestors that its loader overrules.
func (c *checker) hiddenBy(winner *graph.Class) (losers []*graph.Class) {
	for _, other := range c.Copies[winner.Name] {
		if other != winner && (isAncestor(other.Home.Loader, winner.Home.Loader) || !other.Visible && c.Locate(other.Home.Loader, other.Name) == winner) {
			losers = append(losers, other)
		}
	}
	return losers
}

func isAncestor(ancestor, l *loader.Loader) bool {
	for l != nil && l != ancestor {
		l = l.Parent()
	}
	return l != nil
}

func (c *checker) sameBytes(a, b *graph.Class) bool {
	if a.Entry.Size() != b.Entry.Size() {
		return false
	}
	first, _ := a.Entry.Read() // a copy that cannot be read is a different one
	second, _ := b.Entry.Read()
	return bytes.Equal(first, second)
}

func plural(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "s"):
		noun += "es"
	default:
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
