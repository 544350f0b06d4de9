package main

import (
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/cmd/gojvm/internal/layout"
	"github.com/gojvm/gojvm/cmd/gojvm/internal/project"
)

// A deployment is one application that check or why is to look at.
type deployment struct {
	layout.Options
	own []string // the folders of the application, if a build tool has named them
}

// deployments returns what the options and at most one bare argument name. A project may have several applications.
func deployments(cmd *cobra.Command, opts layout.Options, application ...string) (all []deployment, err error) {
	if len(application) == 0 {
		return []deployment{{Options: opts}}, nil
	}
	if !project.Is(application[0]) {
		err := opts.Infer(application[0])
		return []deployment{{Options: opts}}, err
	}
	if opts.Jar+opts.Webapp+opts.Bundles != "" {
		return nil, errors.New(application[0] + " is one application too many: the options already name one")
	}
	p, err := project.Open(cmd.Context(), application[0], func(text string) { note(cmd, text) })
	if err != nil {
		return nil, err
	}
	for _, warning := range p.Warnings {
		note(cmd, warning)
	}
	for _, m := range p.Applications {
		d := deployment{opts, p.Outputs}
		d.ClassPath = joinPath(slices.Concat(m.Outputs, m.ClassPath, []string{opts.ClassPath}))
		all = append(all, d)
	}
	return all, nil
}

func joinPath(elements []string) string {
	return strings.Join(slices.DeleteFunc(elements, func(e string) bool { return e == "" }), string(os.PathListSeparator))
}

// ownSources returns the application's jars and folders, or none if they have to be guessed.
func (d *deployment) ownSources(l *layout.Layout) []*classpath.Source {
	switch {
	case d.own != nil:
		return slices.DeleteFunc(l.Loader.Sources(), func(s *classpath.Source) bool { return !slices.Contains(d.own, s.Location()) })
	case (l.Boot != nil || l.Webapp != nil) && len(l.Own) > 0 && l.Own[0].Kind() == classpath.Jar:
		return nil // an archive with no classes of its own: its jars are mostly libraries
	}
	return l.Own
}

// noteGuess tells the user what was taken for the application, if that was a guess.
func noteGuess(cmd *cobra.Command, guess string) {
	if guess != "" {
		note(cmd, guess+"; to choose, give --app PACKAGES or --main CLASS")
	}
}

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}
