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
	// Findings has errors before warnings and, within each, findings with one cause together.
	Findings []Finding
	// Classes is how many were checked.
	Classes int
	// Accepted is how many findings Accept has removed.
	Accepted int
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

func (r *Report) sort() {
	slices.SortStableFunc(r.Findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.Cause, b.Cause),
			cmp.Compare(len(a.Chain), len(b.Chain)), cmp.Compare(a.Class, b.Class))
	})
}
