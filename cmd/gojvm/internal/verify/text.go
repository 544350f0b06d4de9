package verify

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/internal/printable"
)

// Text returns the lines that explain a failure, and "" for any other result.
func (r *Result) Text() string {
	var heading, details string
	switch r.Status {
	case Passed, Skipped:
		return ""
	case Incomplete:
		heading = fmt.Sprintf("%s needs %s, which is missing", r.Class, r.Needs)
	case Blocked:
		heading = fmt.Sprintf("%s needs %s, which is invalid", r.Class, r.Needs)
	case Unreadable:
		heading, details = "cannot be read", r.Message
	default:
		heading, details = fmt.Sprintf("%s is invalid (%s)", r.Class, r.Error), r.Message
	}
	if r.Status == Blocked {
		details = r.Error + ": " + r.Message
	}
	text := printable.String(r.Source+": "+heading) + "\n"
	if r.rejection != nil {
		for line := range strings.Lines(r.rejection.Report()) {
			text += "  " + line
		}
	} else if details != "" {
		text += "  " + printable.String(details) + "\n"
	}
	return text
}

// A Summary counts results. Its zero value is ready to use.
type Summary struct {
	total       int
	counts      map[Status]int
	missing     map[string]bool
	assumptions map[Assumption]bool
}

// Add counts a result.
func (s *Summary) Add(r *Result) {
	if s.total == 0 {
		s.counts, s.missing, s.assumptions = map[Status]int{}, map[string]bool{}, map[Assumption]bool{}
	}
	s.total++
	s.counts[r.Status]++
	if r.Status == Incomplete {
		s.missing[r.Needs] = true
	}
	for _, a := range r.Assumptions {
		s.assumptions[a] = true
	}
}

// Total returns how many results were added.
func (s *Summary) Total() int { return s.total }

// Count returns how many results have a status.
func (s *Summary) Count(status Status) int { return s.counts[status] }

// Failed returns how many results are not OK.
func (s *Summary) Failed() int { return s.total - s.counts[Passed] - s.counts[Skipped] }

// Write prints the assumptions, by missing class, and then the counts.
func (s *Summary) Write(w io.Writer) {
	previous := ""
	for _, a := range slices.SortedFunc(maps.Keys(s.assumptions), func(a, b Assumption) int {
		return cmp.Or(cmp.Compare(a.Missing, b.Missing), cmp.Compare(a.Claim, b.Claim))
	}) {
		if a.Missing != previous {
			fmt.Fprintf(w, "%s is missing; assumed that\n", printable.String(a.Missing))
		}
		previous = a.Missing
		fmt.Fprintf(w, "  %s\n", printable.String(a.Claim))
	}

	fmt.Fprintf(w, "%s: %d passed", plural(s.total, "class", "classes"), s.counts[Passed])
	if len(s.assumptions) > 0 {
		fmt.Fprintf(w, " (on %s)", plural(len(s.assumptions), "assumption", "assumptions"))
	}
	for _, part := range []struct {
		status    Status
		one, many string
	}{
		{Invalid, "is invalid", "are invalid"},
		{Blocked, "needs an invalid class", "need an invalid class"},
		{Incomplete, "needs a missing class", "need a missing class"},
		{Unreadable, "cannot be read", "cannot be read"},
		{Skipped, "is for a later Java and was skipped", "are for a later Java and were skipped"},
	} {
		if count := s.counts[part.status]; count > 0 {
			fmt.Fprintf(w, ", %s", plural(count, part.one, part.many))
		}
	}
	fmt.Fprintln(w)
	if len(s.missing) > 0 {
		fmt.Fprintf(w, "Supply the %s with -cp, or pass --allow-missing.\n", plural(len(s.missing), "missing class", "missing classes"))
	}
}

func plural(count int, one, many string) string {
	if count == 1 {
		return "1 " + one
	}
	return fmt.Sprint(count, " ", many)
}
