package linkage

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"slices"
)

// baselineVersion is that of the file format.
const baselineVersion = 1

// A Baseline is a set of accepted errors. It names no line, method or jar, so it
// still applies after the code around a fault has changed or a jar has a new version.
type Baseline struct{ accepted map[identity]bool }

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
}

// Compilers number anonymous classes in source order, so the numbers shift.
var anonymousNumber = regexp.MustCompile(`\$\d+`)

func (f *Finding) identity() identity {
	return identity{f.Error, anonymousNumber.ReplaceAllString(f.Class, "$$"), anonymousNumber.ReplaceAllString(f.Target, "$$"), f.Member}
}

// NewBaseline accepts the errors of a report. Warnings are left out, so that one is reported if it turns into an error.
func NewBaseline(r *Report) *Baseline {
	b := &Baseline{map[identity]bool{}}
	for i := range r.Findings {
		if f := &r.Findings[i]; f.Severity == Error {
			b.accepted[f.identity()] = true
		}
	}
	return b
}

// ParseBaseline reads what Baseline.Write wrote.
func ParseBaseline(data []byte) (*Baseline, error) {
	var file baselineFile
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &file); err != nil {
		return nil, fmt.Errorf("not a baseline, which is JSON in UTF-8: %w", err)
	}
	if file.Version != baselineVersion {
		return nil, fmt.Errorf("the baseline has format version %d, and this gojvm reads version %d", file.Version, baselineVersion)
	}
	b := &Baseline{map[identity]bool{}}
	for i, id := range file.Accepted {
		if id.Error == "" || id.Class == "" {
			return nil, fmt.Errorf(`entry %d of the baseline needs an "error" and a "class"`, i+1)
		}
		b.accepted[(&Finding{Error: id.Error, Class: id.Class, Target: id.Target, Member: id.Member}).identity()] = true
	}
	return b, nil
}

// Write writes the baseline as JSON, sorted so that changes are easy to review.
func (b *Baseline) Write(w io.Writer) error {
	file := baselineFile{baselineVersion, []identity{}}
	for id := range b.accepted {
		file.Accepted = append(file.Accepted, id)
	}
	slices.SortFunc(file.Accepted, func(a, b identity) int {
		return cmp.Or(cmp.Compare(a.Class, b.Class), cmp.Compare(a.Target, b.Target), cmp.Compare(a.Member, b.Member), cmp.Compare(a.Error, b.Error))
	})
	return newEncoder(w, "  ").Encode(file)
}

// Accept removes the errors that a baseline accepts, and returns how many of its entries matched none.
func (r *Report) Accept(b *Baseline) (stale int) {
	used, before := map[identity]bool{}, len(r.Findings)
	r.Findings = slices.DeleteFunc(r.Findings, func(f Finding) bool {
		if f.Severity != Error || !b.accepted[f.identity()] {
			return false
		}
		used[f.identity()] = true
		return true
	})
	r.Accepted += before - len(r.Findings)
	return len(b.accepted) - len(used)
}
