package linkage

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/gojvm/gojvm/loader"
)

// The versions of the file format. A file has the lowest that can hold it.
const (
	errorsOnly   = 1
	withWarnings = 2
)

// A Baseline is a set of accepted findings. It names no line, method or jar, so it
// still applies after the code around a fault has changed or a jar has a new version.
type Baseline struct {
	accepted map[identity]bool
	warnings map[identity]bool // nil if it has no say on them
}

// An identity is what stays the same about a finding.
type identity struct {
	Error  string `json:"error"`
	Class  string `json:"class"`
	Target string `json:"target"`
	Member string `json:"member,omitempty"`
}

type baselineFile struct {
	Version  int        `json:"version"`
	Accepted []identity `json:"accepted"`
	Warnings []identity `json:"warnings,omitempty"`
}

// Compilers number anonymous classes in source order, so the numbers shift.
var anonymousNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\d+`) })

func (f *Finding) identity() identity {
	return identity{f.Error, anonymousNumber().ReplaceAllString(f.Class, "$$"), anonymousNumber().ReplaceAllString(f.Target, "$$"), f.Member}
}

// asWarning makes one entry of all the warnings about a missing package, which may be thousands.
func (f *Finding) asWarning() identity {
	if f.Error == loader.NoClassDefFoundError && f.To == nil {
		return identity{Error: f.Error, Class: "*", Target: f.Target[:strings.LastIndexByte(f.Target, '.')+1] + "*"}
	}
	return f.identity()
}

// NewBaseline accepts the errors of a report. Warnings are left out, so that one is reported if it turns into an error.
func NewBaseline(r *Report) *Baseline {
	b := &Baseline{accepted: map[identity]bool{}}
	for i := range r.Findings {
		if f := &r.Findings[i]; f.Severity == Error {
			b.accepted[f.identity()] = true
		}
	}
	return b
}

// NewBaselineWithWarnings also accepts the warnings, for as long as they are warnings. Those about missing classes go by package.
func NewBaselineWithWarnings(r *Report) *Baseline {
	b := NewBaseline(r)
	b.warnings = map[identity]bool{}
	for i := range r.Findings {
		if f := &r.Findings[i]; f.Severity == Warning {
			b.warnings[f.asWarning()] = true
		}
	}
	return b
}

// HoldsWarnings reports whether the baseline was made to accept warnings too, so that any that is left is new.
func (b *Baseline) HoldsWarnings() bool { return b.warnings != nil }

// ParseBaseline reads what Baseline.Write wrote.
func ParseBaseline(data []byte) (b *Baseline, err error) {
	var file baselineFile
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &file); err != nil {
		return nil, fmt.Errorf("not a baseline, which is JSON in UTF-8: %w", err)
	}
	if file.Version != errorsOnly && file.Version != withWarnings {
		return nil, fmt.Errorf("the baseline has format version %d, and this gojvm reads versions %d and %d", file.Version, errorsOnly, withWarnings)
	}
	b = &Baseline{}
	if b.accepted, err = setOf(file.Accepted, "entry"); err == nil && file.Version == withWarnings {
		b.warnings, err = setOf(file.Warnings, "warning")
	}
	if err != nil {
		return nil, err
	}
	return b, nil
}

func setOf(entries []identity, what string) (map[identity]bool, error) {
	set := map[identity]bool{}
	for i, id := range entries {
		if id.Error == "" || id.Class == "" {
			return nil, fmt.Errorf(`%s %d of the baseline needs an "error" and a "class"`, what, i+1)
		}
		set[(&Finding{Error: id.Error, Class: id.Class, Target: id.Target, Member: id.Member}).identity()] = true
	}
	return set, nil
}

// Write writes the baseline as JSON, sorted so that changes are easy to review.
func (b *Baseline) Write(w io.Writer) error {
	sorted := func(set map[identity]bool) []identity {
		return append([]identity{}, slices.SortedFunc(maps.Keys(set), func(a, b identity) int {
			return cmp.Or(cmp.Compare(a.Class, b.Class), cmp.Compare(a.Target, b.Target), cmp.Compare(a.Member, b.Member), cmp.Compare(a.Error, b.Error))
		})...)
	}
	file := baselineFile{errorsOnly, sorted(b.accepted), sorted(b.warnings)}
	if b.HoldsWarnings() {
		file.Version = withWarnings
	}
	return newEncoder(w, "  ").Encode(file)
}

// Accept removes the findings that a baseline accepts, and returns how many of its entries matched none.
func (r *Report) Accept(b *Baseline) (stale int) {
	used, usedWarnings, before := map[identity]bool{}, map[identity]bool{}, len(r.Findings)
	r.Findings = slices.DeleteFunc(r.Findings, func(f Finding) bool {
		switch {
		case f.Severity == Warning && b.HoldsWarnings() && b.warnings[f.asWarning()]:
			usedWarnings[f.asWarning()] = true
		case (f.Severity == Error || b.HoldsWarnings()) && b.accepted[f.identity()]:
			used[f.identity()] = true
		default:
			return false
		}
		return true
	})
	r.Accepted += before - len(r.Findings)
	return len(b.accepted) - len(used) + len(b.warnings) - len(usedWarnings)
}
