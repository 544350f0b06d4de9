package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gojvm/gojvm/cmd/gojvm/internal/layout"
	"github.com/gojvm/gojvm/internal/printable"
	"github.com/gojvm/gojvm/loader"
)

func whichCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "which LAYOUT NAME...",
		Short: "Say which loader and jar a class or resource comes from, and why",
		Long: `Say which loader and jar a class or resource comes from, with each step of the
search and the copies that lost. Nothing is run.

NAME is a class, such as com.example.Main, or a resource, such as logback.xml.

` + layoutHelp + `

The exit code is 0 if all are found, 1 if any is not, and 2 if input cannot be read.`,
		Example: `  gojvm which app.jar org.slf4j.Logger
  gojvm which --webapp app.war --common 'tomcat/lib/*' jakarta.servlet.Servlet`,
	}
	flags := addLayoutFlags(cmd)
	format := cmd.Flags().String("format", "text", "text, or json for one object a name")
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		var application []string
		if opts := flags.options(cmd); opts.Empty() && len(names) > 0 && layout.IsApplication(names[0]) {
			application, names = names[:1], names[1:]
		}
		if len(names) == 0 {
			return errors.New("which needs the name of a class or resource; see gojvm which --help")
		}
		if flags.Bundles != "" && flags.From == "" {
			return errors.New("--bundles needs --from, to say which bundle is asked; gojvm tree lists them")
		}
		if err := checkFormat(*format, "text", "json"); err != nil {
			return err
		}
		l, err := flags.open(cmd, application...)
		if err != nil {
			return err
		}
		defer l.Close()
		return runWhich(cmd, l, names, *format == "json")
	}
	return cmd
}

func runWhich(cmd *cobra.Command, l *layout.Layout, names []string, asJSON bool) (missed error) {
	out := bufio.NewWriter(cmd.OutOrStdout())
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	for i, name := range names {
		record := newWhichRecord(name, l.Which(cmd.Context(), name))
		if !record.Found {
			missed = errFound
		}
		if asJSON {
			_ = encoder.Encode(record) // Flush reports a failure
			continue
		}
		if i > 0 {
			fmt.Fprintln(out)
		}
		record.write(out)
	}
	if err := out.Flush(); err != nil {
		return err
	}
	return missed
}

// A whichRecord is the answer for one name, and its JSON form.
type whichRecord struct {
	Class    string      `json:"class"`
	Resource bool        `json:"resource,omitempty"`
	Found    bool        `json:"found"`
	Loader   string      `json:"loader,omitempty"`
	Source   string      `json:"source,omitempty"`
	Steps    []whichStep `json:"steps,omitempty"`
	Lost     []whichCopy `json:"lost,omitempty"`
	Warnings []string    `json:"warnings,omitempty"`
	Hints    []string    `json:"hints,omitempty"`
}

type whichStep struct {
	Loader  string         `json:"loader"`
	Depth   int            `json:"depth"`
	Why     string         `json:"why"`
	Outcome loader.Outcome `json:"outcome"`
	To      string         `json:"to,omitempty"`
}

type whichCopy struct {
	Loader    string `json:"loader"`
	Source    string `json:"source"`
	Identical bool   `json:"identical"`
}

func newWhichRecord(name string, a layout.Answer) *whichRecord {
	r := &whichRecord{Class: name, Resource: a.IsResource, Found: a.Found != nil, Warnings: a.Warnings, Hints: a.Hints}
	for _, s := range a.Steps {
		step := whichStep{Loader: s.Loader.Name(), Depth: s.Depth, Why: s.Why, Outcome: s.Outcome}
		if s.To != nil {
			step.To = s.To.Name()
		}
		r.Steps = append(r.Steps, step)
	}
	if r.Found {
		r.Loader, r.Source = a.Found.Loader.Name(), a.Found.Location
		for _, lost := range a.Lost {
			r.Lost = append(r.Lost, whichCopy{lost.Loader.Name(), lost.Location, layout.Identical(a.Found.Origin, lost.Origin)})
		}
	}
	return r
}

func (r *whichRecord) write(w io.Writer) {
	// Only the first line of a field has its label.
	field := func(label string, lines ...string) {
		for _, line := range lines {
			fmt.Fprintf(w, "  %-8s %s\n", label, printable.String(line))
			label = ""
		}
	}
	if r.Found {
		fmt.Fprintln(w, printable.String(r.Class))
		field("loader", r.Loader)
		field("source", r.Source)
	} else {
		fmt.Fprintf(w, "%s: not found\n", printable.String(r.Class))
	}
	var steps []string
	for _, s := range r.Steps {
		steps = append(steps, s.String())
	}
	field("search", steps...)
	for _, lost := range r.Lost {
		content := "different"
		if lost.Identical {
			content = "identical"
		}
		field("lost", fmt.Sprintf("%s (loader %s, %s bytes)", lost.Source, lost.Loader, content))
	}
	for _, warning := range r.Warnings {
		field("warning", strings.Split(warning, "\n")...)
	}
	for _, hint := range r.Hints {
		field("hint", strings.Split(hint, "\n")...)
	}
}

func (s whichStep) String() string {
	text := strings.Repeat("  ", s.Depth) + s.Loader + ": "
	switch s.Outcome {
	case loader.Delegated:
		return text + "asks " + s.To + " (" + s.Why + ")"
	case loader.AlreadyAsked:
		return text + s.To + " was already asked (" + s.Why + ")"
	case loader.Found:
		return text + "found (" + s.Why + ")"
	case loader.Missed:
		return text + "not there (" + s.Why + ")"
	}
	return text + s.Why
}
