package linkage

import (
	"cmp"
	"slices"
)

// A Severity says whether a finding should fail a build.
type Severity string

const (
	// Error is a fault in the application's own classes, or one that they can reach.
	Error Severity = "error"
	// Warning is a fault that is unreachable, caught or optional, or a duplicate class.
	Warning Severity = "warning"
)

// The values of Finding.Error besides the kinds of loader.Error.
const (
	ServiceConfigurationError = "java.util.ServiceConfigurationError"
	BundleException           = "org.osgi.framework.BundleException"
	DuplicateClass            = "duplicate-class" // which throws nothing
)

// A Finding is one fault. Class names are binary ones, such as "a.B$C".
type Finding struct {
	Severity Severity `json:"severity"`
	Error    string   `json:"error"` // what would be thrown, such as "java.lang.NoSuchMethodError"
	// Class makes the reference, or fails to load, link or implement a method.
	// For a service it is the service's type, and for a bundle its symbolic name.
	Class   string `json:"class"`
	Target  string `json:"target"`           // the class that is missing, or at odds with Class
	Member  string `json:"member,omitempty"` // of Target, with its descriptor: "flush()V" or "size:I"
	Message string `json:"message"`          // in HotSpot's words

	At    *Frame    `json:"at,omitempty"`    // the instruction, if one is to blame
	From  Artifact  `json:"from"`            // what holds Class
	To    *Artifact `json:"to,omitempty"`    // what holds Target, if anything does
	Chain []Frame   `json:"chain,omitempty"` // the callers that lead here, from the nearest back to the application; at most 200

	// Cause is the likely cause. Findings with one cause have the same text.
	Cause string `json:"cause"`
	// Hint adds what is particular to this finding, such as a similar method that does exist.
	Hint string `json:"hint,omitempty"`
	// OutOfStep is the jar whose version is the odd one, if that can be told. Missing is the "group:artifact"
	// of one that should be there. Wanted is the version of either that the jar in need asks for.
	OutOfStep *Artifact `json:"outOfStep,omitempty"`
	Missing   string    `json:"missing,omitempty"`
	Wanted    string    `json:"wanted,omitempty"`
	// Changes are those of Report.Changes that concern the jars of this finding.
	Changes []Change `json:"changes,omitempty"`
	// Rule names the one of [Rules] that set the severity.
	Rule string `json:"rule"`
	// Excuse says why the finding is only a warning.
	Excuse string `json:"excuse,omitempty"`
	// Duplicates lists the classes of a DuplicateClass finding. To has the copies that win.
	Duplicates []string `json:"duplicates,omitempty"`
}

// A Frame is a place in the code, as in a stack trace.
type Frame struct {
	Class  string `json:"class"`
	Method string `json:"method"`
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
}

// An Artifact is a jar, a folder or a part of the JDK.
type Artifact struct {
	Location    string `json:"location"`              // as in "app.jar!/BOOT-INF/lib/x.jar"
	Coordinates string `json:"coordinates,omitempty"` // Maven's group:artifact:version, if the jar states them
	Loader      string `json:"loader,omitempty"`
}

// A Report is the outcome of a check.
type Report struct {
	// Findings has errors before warnings and, within each, findings with one cause together, the surest causes first.
	Findings []Finding
	// Classes is how many were checked.
	Classes int
	// Accepted is how many findings Accept has removed.
	Accepted int
	// Filtered and Unchanged are the same for Keep and Since.
	Filtered, Unchanged int
	// Artifacts are the jars and folders that were checked.
	Artifacts []Artifact
	// Changes are set by Since.
	Changes []Change
	// Guess says, for people, what was taken for the application. It is empty unless Options.Guess came into play.
	Guess string
	// Unreadable has the jars, folders and entries that could not be read, and so were not checked.
	Unreadable []error
}

// Count returns the number of findings of a severity.
func (r *Report) Count(s Severity) int {
	n := 0
	for i := range r.Findings {
		if r.Findings[i].Severity == s {
			n++
		}
	}
	return n
}

// sort ranks each cause by its surest finding, and then by how many it has.
func (r *Report) sort() {
	type cause struct {
		severity Severity
		text     string
	}
	type weight struct{ rank, count int }
	ranks, weights := map[string]int{}, map[cause]weight{}
	for _, rule := range rules {
		ranks[rule.Name] = rule.rank
	}
	for i := range r.Findings {
		f := &r.Findings[i]
		w, seen := weights[cause{f.Severity, f.Cause}]
		if !seen {
			w.rank = ranks[f.Rule]
		}
		weights[cause{f.Severity, f.Cause}] = weight{min(w.rank, ranks[f.Rule]), w.count + 1}
	}
	type entry struct {
		*Finding
		weight
		own int
	}
	entries := make([]entry, len(r.Findings))
	for i := range r.Findings {
		f := &r.Findings[i]
		entries[i] = entry{f, weights[cause{f.Severity, f.Cause}], ranks[f.Rule]}
	}
	slices.SortStableFunc(entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), a.rank-b.rank, b.count-a.count, cmp.Compare(a.Cause, b.Cause),
			a.own-b.own, len(a.Chain)-len(b.Chain), cmp.Compare(a.Class, b.Class))
	})
	r.Findings = slices.Grow([]Finding(nil), len(entries))
	for _, e := range entries {
		r.Findings = append(r.Findings, *e.Finding)
	}
}

// Merge adds the report of another application of the same project. What the two have in common is kept once, as an error if it is one in either.
func (r *Report) Merge(other *Report) {
	type key struct {
		identity
		from string
		at   Frame
	}
	keyOf := func(f *Finding) key {
		return key{identity{f.Error, f.Class, f.Target, f.Member}, f.From.Location, *cmp.Or(f.At, &Frame{})}
	}
	known := map[key]int{}
	for i := range r.Findings {
		known[keyOf(&r.Findings[i])] = i
	}
	for _, f := range other.Findings {
		if i, repeated := known[keyOf(&f)]; !repeated {
			r.Findings = append(r.Findings, f)
		} else if f.Severity == Error {
			r.Findings[i] = f
		}
	}
	if len(known) > 0 {
		r.sort()
	}
	r.Classes, r.Guess = r.Classes+other.Classes, cmp.Or(r.Guess, other.Guess)
	r.Artifacts, r.Unreadable = append(r.Artifacts, other.Artifacts...), append(r.Unreadable, other.Unreadable...)
}
