package linkage

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/loader"
)

// reportDuplicates reports, for each pair of jars, the classes that one hides with different bytes.
func (c *checker) reportDuplicates() {
	type pair struct{ winner, loser *artifact }
	var pairs []pair
	names := map[pair][]string{}
	for _, winner := range c.classes {
		if strings.HasSuffix(winner.name, "/package-info") {
			continue
		}
		for _, loser := range c.hiddenBy(winner) {
			if p := (pair{winner.home, loser.home}); !c.sameBytes(winner, loser) {
				if names[p] == nil {
					pairs = append(pairs, p)
				}
				names[p] = append(names[p], binary(winner.name))
			}
		}
	}
	for _, p := range pairs {
		slices.Sort(names[p])
		winner, loser := tellApart(p.winner, p.loser)
		c.add(Finding{
			Error: DuplicateClass, Class: names[p][0], Target: names[p][0], Duplicates: names[p], From: p.loser.Artifact, To: &p.winner.Artifact,
			Message: fmt.Sprintf("%s and %s have different copies of %s; those of %s win", winner, loser, plural(len(names[p]), "class"), winner),
			Cause:   winner + " hides " + loser,
			Excuse:  "a hidden copy is no fault in itself",
		})
	}
}

// hiddenBy returns the copies that lose to a class: those whose own loader
// takes it in their place, and those of the ancestors that its loader overrules.
func (c *checker) hiddenBy(winner *class) (losers []*class) {
	for _, other := range c.copies[winner.name] {
		if other != winner && (isAncestor(other.home.loader, winner.home.loader) || !other.visible && c.locate(other.home.loader, other.name) == winner) {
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

func (c *checker) sameBytes(a, b *class) bool {
	if a.entry.Size() != b.entry.Size() {
		return false
	}
	first, _ := a.entry.Read() // a copy that cannot be read is a different one
	second, _ := b.entry.Read()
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
