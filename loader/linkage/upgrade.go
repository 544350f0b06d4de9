package linkage

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/loader/linkage/internal/pom"
)

// A Change is a library whose version differs between two deployments. Old is empty if it was added, and New if it was removed.
type Change struct {
	Name string `json:"name"`
	Old  string `json:"old,omitempty"`
	New  string `json:"new,omitempty"`
}

func (c Change) String() string {
	switch {
	case c.Old == "":
		return c.Name + " " + c.New + " added"
	case c.New == "":
		return c.Name + " " + c.Old + " removed"
	}
	return c.Name + " " + c.Old + " → " + c.New
}

// identify returns the artifact's name, which stays the same from version to version, and its version.
func (a *Artifact) identify() (name, version string) {
	if parts := strings.Split(a.Coordinates, ":"); len(parts) == 3 {
		return parts[1], parts[2]
	}
	return pom.SplitFileName(path.Base(filepath.ToSlash(a.Location)))
}

// Since removes the findings that an older deployment has too, and fills in Changes. A warning that has become an error stays.
func (r *Report) Since(old *Report) {
	worst := map[identity]Severity{}
	for i := range old.Findings {
		if f := &old.Findings[i]; worst[f.identity()] != Error {
			worst[f.identity()] = f.Severity
		}
	}
	before := len(r.Findings)
	r.Findings = slices.DeleteFunc(r.Findings, func(f Finding) bool { return worst[f.identity()] == Error || worst[f.identity()] == f.Severity })
	r.Unchanged += before - len(r.Findings)

	was, is, changed := old.versions(), r.versions(), map[string]Change{}
	for _, name := range slices.Concat(slices.Collect(maps.Keys(was)), slices.Collect(maps.Keys(is))) {
		if was[name] != is[name] {
			changed[name] = Change{name, was[name], is[name]}
		}
	}
	r.Changes = slices.SortedFunc(maps.Values(changed), func(a, b Change) int { return cmp.Compare(a.Name, b.Name) })
	for i := range r.Findings {
		f := &r.Findings[i]
		names := []string{f.Missing[strings.IndexByte(f.Missing, ':')+1:]}
		for _, a := range []*Artifact{&f.From, f.To, f.OutOfStep} {
			if a != nil {
				name, _ := a.identify()
				names = append(names, name)
			}
		}
		for _, name := range names {
			if change, ok := changed[name]; ok && !slices.Contains(f.Changes, change) {
				f.Changes = append(f.Changes, change)
			}
		}
	}
}

// versions returns those of each library, by name.
func (r *Report) versions() map[string]string {
	all := map[string]string{}
	for _, a := range r.Artifacts {
		if name, version := a.identify(); version != "" && !slices.Contains(strings.Split(all[name], ", "), version) {
			all[name] = strings.TrimPrefix(all[name]+", "+version, ", ")
		}
	}
	return all
}
