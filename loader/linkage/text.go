package linkage

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/gojvm/gojvm/internal/printable"
)

// How much of a long list the text form shows.
const (
	findingsPerCause = 5
	framesPerChain   = 8
	duplicatesShown  = 5
)

// String gives the frame as a stack trace does: "a.B.run(B.java:7)". One with no method stands for reflection on the class.
func (f Frame) String() string {
	switch {
	case f.Method == "":
		return f.Class
	case f.Line > 0:
		return fmt.Sprintf("%s.%s(%s:%d)", f.Class, f.Method, cmp.Or(f.File, "Unknown Source"), f.Line)
	}
	return fmt.Sprintf("%s.%s(%s)", f.Class, f.Method, cmp.Or(f.File, "Unknown Source"))
}

// String gives the location, and the coordinates if there are any.
func (a Artifact) String() string {
	if a.Coordinates == "" {
		return a.Location
	}
	return a.Location + " (" + a.Coordinates + ")"
}

// A Detail says how much [Report.Print] shows.
type Detail int

// The levels of detail.
const (
	Errors     Detail = iota // the first few errors of each cause; warnings are only counted
	Causes                   // also each cause of warnings, with an example if the application reaches one
	Everything               // every finding, with nothing shortened
)

// WriteText is Print with Errors or, if all is set, Everything.
func (r *Report) WriteText(w io.Writer, all bool) error {
	if all {
		return r.Print(w, Everything)
	}
	return r.Print(w, Errors)
}

// Print writes the findings for people to read, grouped by cause, and then a summary.
func (r *Report) Print(w io.Writer, detail Detail) error {
	out := bufio.NewWriter(w)
	line := func(indent, text string) {
		for part := range strings.SplitSeq(text, "\n") {
			fmt.Fprintln(out, indent+printable.String(part))
			indent = strings.Repeat(" ", max(len(indent), 4))
		}
	}
	for _, change := range r.Changes {
		line("changed: ", printable.String(change.String()))
	}
	gap := len(r.Changes) > 0
	for rest := r.Findings; len(rest) > 0 && (detail > Errors || rest[0].Severity == Error); {
		n := 1
		for n < len(rest) && rest[n].Severity == rest[0].Severity && rest[n].Cause == rest[0].Cause {
			n++
		}
		if gap {
			fmt.Fprintln(out)
		}
		gap = writeCause(line, rest[:n], detail)
		if rest = rest[n:]; !gap && (len(rest) == 0 || !isBrief(&rest[0], detail)) {
			gap = true
		}
	}
	if gap {
		fmt.Fprintln(out)
	}
	fmt.Fprintf(out, "%s checked: %s, %s", plural(r.Classes, "class"), plural(r.Count(Error), "error"), plural(r.Count(Warning), "warning"))
	for i, n := range []int{r.Accepted, r.Unchanged, r.Filtered} {
		if n > 0 {
			fmt.Fprintf(out, ", %d %s", n, [...]string{"accepted by the baseline", "not new", "filtered out"}[i])
		}
	}
	fmt.Fprintln(out)
	return out.Flush()
}

// isBrief reports whether a cause, whose surest finding is given, gets just one line.
func isBrief(first *Finding, detail Detail) bool {
	const leastHarmful = 6 // the rank from which a warning needs no look
	return detail < Everything && first.Severity == Warning && ruleNamed(first.Rule).rank >= leastHarmful
}

// writeCause writes findings with one cause, and reports whether that took more than a line.
func writeCause(line func(indent, text string), group []Finding, detail Detail) bool {
	first, shown := &group[0], findingsPerCause
	if isBrief(first, detail) {
		line("warning: ", fmt.Sprintf("%s (%s; %s: %s)", first.Cause, plural(len(group), "finding"), first.Rule, first.Excuse))
		return false
	}
	if line(string(first.Severity)+": ", first.Cause); first.Severity == Warning {
		shown = 1
	}
	for i := range group {
		if i == shown && detail < Everything {
			line("  ", fmt.Sprintf("and %d more with this cause", len(group)-i))
			break
		}
		group[i].writeText(line, detail == Everything)
	}
	return true
}

func (f *Finding) writeText(line func(indent, text string), all bool) {
	detail := func(label string, value any) {
		line(fmt.Sprintf("    %-7s ", label), printable.String(fmt.Sprint(value)))
	}
	if f.Error == DuplicateClass {
		line("  ", printable.String(f.Message))
		detail("wins", f.To)
		detail("hidden", f.From)
		shown := f.Duplicates[:min(duplicatesShown, len(f.Duplicates))]
		detail("such as", strings.Join(shown, ", "))
		detail("rule", f.Rule+": "+f.Excuse)
		return
	}
	if f.Error == BundleException { // whose message has several lines, with its names already made safe
		line("  ", f.Error+": "+f.Message)
	} else {
		line("  ", printable.String(f.Error+": "+f.Message))
	}
	if f.At != nil {
		detail("at", f.At)
	} else if f.Error != BundleException {
		detail("class", f.Class)
	}
	detail("in", f.From)
	if f.To != nil && *f.To != f.From {
		detail("against", f.To)
	}
	for i, frame := range f.Chain {
		if left := len(f.Chain) - framesPerChain; all || left <= 1 || i < framesPerChain/2 || i >= framesPerChain/2+left {
			detail("via", frame)
		} else if i == framesPerChain/2 {
			detail("", fmt.Sprintf("… %d more", left))
		}
	}
	if f.Hint != "" {
		detail("hint", f.Hint)
	}
	for _, change := range f.Changes {
		detail("changed", change)
	}
	detail("rule", strings.TrimSuffix(f.Rule+": "+f.Excuse, ": "))
}

// WriteJSON writes every finding, warnings too, as one JSON object a line.
func (r *Report) WriteJSON(w io.Writer) error {
	out := bufio.NewWriter(w)
	encoder := newEncoder(out, "")
	for i := range r.Findings {
		if err := encoder.Encode(&r.Findings[i]); err != nil {
			return err
		}
	}
	return out.Flush()
}

func newEncoder(w io.Writer, indent string) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false) // keeps <init> readable
	encoder.SetIndent("", indent)
	return encoder
}
