package linkage

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A Filter selects findings. One matches if it fits each list that is not empty, in any of its items.
type Filter struct {
	// Rules are names of [Rules].
	Rules []string
	// Packages cover the finding's class or its target, subpackages included.
	Packages []string
	// Jars match the jar on either side, or the one that is out of step or missing:
	// its file name or "group:artifact", with * and ? as wildcards, or its name without the version.
	Jars []string
}

// Check reports a rule that does not exist, or a malformed pattern.
func (f Filter) Check() error {
	for _, name := range f.Rules {
		if ruleNamed(name).Name == "" {
			return fmt.Errorf("no rule is named %q", name)
		}
	}
	for _, pattern := range f.Jars {
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf("%q: %w", pattern, err)
		}
	}
	return nil
}

// Matches reports whether the filter selects a finding. The zero Filter selects all.
func (f Filter) Matches(finding *Finding) bool {
	covers := func(pkg string) bool {
		pkg = strings.TrimRight(pkg, ".*") + "."
		return strings.HasPrefix(finding.Class+".", pkg) || strings.HasPrefix(finding.Target+".", pkg)
	}
	names := func(pattern string) bool {
		missing := &Artifact{Coordinates: finding.Missing + ":"}
		return slices.ContainsFunc([]*Artifact{&finding.From, finding.To, finding.OutOfStep, missing}, func(a *Artifact) bool { return a != nil && a.matches(pattern) })
	}
	return (len(f.Rules) == 0 || slices.Contains(f.Rules, finding.Rule)) &&
		(len(f.Packages) == 0 || slices.ContainsFunc(f.Packages, covers)) && (len(f.Jars) == 0 || slices.ContainsFunc(f.Jars, names))
}

func (a *Artifact) matches(pattern string) bool {
	name, _ := a.identify()
	location := filepath.ToSlash(a.Location)
	return slices.ContainsFunc([]string{location, path.Base(location), name, a.Coordinates[:max(strings.LastIndexByte(a.Coordinates, ':'), 0)], a.Coordinates}, func(text string) bool {
		matched, _ := path.Match(pattern, text) // Check reports a malformed one
		return matched && text != "" && text != "."
	})
}

// Keep removes the findings for which keep is false, and counts them in Filtered.
func (r *Report) Keep(keep func(*Finding) bool) {
	before := len(r.Findings)
	r.Findings = slices.DeleteFunc(r.Findings, func(f Finding) bool { return !keep(&f) })
	r.Filtered += before - len(r.Findings)
}
