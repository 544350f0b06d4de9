package linkage

import (
	"fmt"
	"strings"

	"github.com/gojvm/gojvm/loader/internal/graph"
	"github.com/gojvm/gojvm/loader/linkage/internal/pom"
)

// explainSkew says which of two jars that do not fit is out of step, as far as their versions and descriptors tell.
func (c *checker) explainSkew(user, used *graph.Artifact, pkg string, f *Finding) {
	a, b := tellApart(user, used)
	wanted, where := c.needs.wanted(user, used, pkg)
	order, asks := compareWith(used, wanted), ""
	if wanted != "" {
		f.Wanted, asks = wanted, fmt.Sprintf("; the %s of %s asks for %s %s", where, a, nameOf(used), wanted)
	}
	usedPeers, userPeers := c.peerVersion(used, user), c.peerVersion(user, used)
	switch {
	case order < 0:
		f.Cause = b + " is out of step: it is too old" + asks
	case usedPeers != "":
		f.Cause = b + " is out of step: the rest of its project is at " + usedPeers + asks
	case userPeers != "":
		f.Cause, used = a+" is out of step: the rest of its project is at "+userPeers+asks, user
	case order > 0 && user.Role != graph.Own:
		f.Cause, used = a+" is out of step: it is too old for "+b+asks, user
	case order > 0:
		f.Cause = b + " is out of step: it is too new" + asks
	default:
		f.Cause = a + " was built against another version of " + b + asks
		return
	}
	f.OutOfStep = new(describe(used))
}

// explainNewPackage blames the jar that has the package above a missing one, if it is older than the user asks for.
func (c *checker) explainNewPackage(user *graph.Artifact, pkg string, f *Finding) bool {
	above := graph.PackageOf(pkg)
	holder := c.Packages[above]
	if holder == nil || holder == user || len(above) <= len(graph.FamilyOf(pkg+"/")) {
		return false
	}
	if wanted, where := c.needs.wanted(user, holder, pkg); where == importHeader || compareWith(holder, wanted) >= 0 {
		return false
	}
	c.explainSkew(user, holder, pkg, f)
	return true
}

// explainInherited blames the jar of a superclass for a member of k, if that jar is out of step and k's is not.
func (c *checker) explainInherited(user *graph.Artifact, k *graph.Class, f *Finding) bool {
	for ; k != nil && k.Loaded != nil; k = c.ClassOf(k.Loaded.Super()) {
		if k.Home == user {
			continue
		}
		attempt := *f
		if c.explainSkew(user, k.Home, graph.PackageOf(k.Name), &attempt); attempt.OutOfStep != nil {
			*f = attempt
			return true
		}
		user = k.Home
	}
	return false
}

// compareWith compares a jar's version with one that is wanted, or the least of a range. It is 0 if either is unknown.
func compareWith(a *graph.Artifact, wanted string) int {
	if wanted == "" || versionOf(a) == "" {
		return 0
	}
	least, _, _ := strings.Cut(strings.TrimLeft(wanted, "[("), ",")
	return pom.CompareVersions(versionOf(a), least)
}

// peerVersion returns the version that most other jars of a's project have, if a has another. The jars of a project
// start their names alike. With a single peer, which is then the other party, it is the older that is out of step.
func (c *checker) peerVersion(a, other *graph.Artifact) (version string) {
	project := func(a *graph.Artifact) string {
		first, _, _ := strings.Cut(nameOf(a), "-")
		return first
	}
	votes := map[string]int{}
	for _, peer := range c.Artifacts {
		sameGroup := peer.Coordinates.Group == a.Coordinates.Group || peer.Coordinates.Group == "" || a.Coordinates.Group == ""
		if v := versionOf(peer); v != "" && sameGroup && project(peer) == project(a) && project(a) != "commons" {
			if votes[v]++; votes[v] > votes[version] {
				version = v
			}
		}
	}
	switch own := versionOf(a); {
	case own == "":
	case votes[version] > votes[own]:
		return version
	case project(a) == project(other) && votes[versionOf(other)] == votes[own] && project(a) != "commons" && pom.CompareVersions(own, versionOf(other)) < 0:
		return versionOf(other)
	}
	return ""
}
