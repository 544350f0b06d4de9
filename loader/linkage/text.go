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

// WriteText writes the errors for people to read, grouped by cause, and then a summary.
// Of each cause it shows the first few findings, and it only counts warnings, unless all is set.
func (r *Report) WriteText(w io.Writer, all bool) error {
	out := bufio.NewWriter(w)
	line := func(indent, text string) {
		for part := range strings.SplitSeq(text, "\n") {
			fmt.Fprintln(out, indent+printable.String(part))
			indent = strings.Repeat(" ", max(len(indent), 4))
		}
	}
	for rest := r.Findings; len(rest) > 0 && (all || rest[0].Severity == Error); {
		n := 1
		for n < len(rest) && rest[n].Severity == rest[0].Severity && rest[n].Cause == rest[0].Cause {
			n++
		}
		line(string(rest[0].Severity)+": ", rest[0].Cause)
		for i := range rest[:n] {
			if i == findingsPerCause && !all {
				line("  ", fmt.Sprintf("and %d more with this cause", n-i))
				break
			}
			rest[i].writeText(line, all)
		}
		fmt.Fprintln(out)
		rest = rest[n:]
	}
	fmt.Fprintf(out, "%s checked: %s, %s", plural(r.Classes, "class"), plural(r.Count(Error), "error"), plural(r.Count(Warning), "warning"))
	if r.Accepted > 0 {
		fmt.Fprintf(out, ", %d accepted by the baseline", r.Accepted)
	}
	fmt.Fprintln(out)
	return out.Flush()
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
	if f.Excuse != "" {
		detail("excused", f.Excuse)
	}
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
