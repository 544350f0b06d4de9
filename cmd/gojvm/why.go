package main

import (
	"bufio"
	"errors"

	"github.com/spf13/cobra"

	"github.com/gojvm/gojvm/cmd/gojvm/internal/layout"
	"github.com/gojvm/gojvm/cmd/gojvm/internal/progress"
	"github.com/gojvm/gojvm/cmd/gojvm/internal/why"
	"github.com/gojvm/gojvm/internal/printable"
	"github.com/gojvm/gojvm/loader/callgraph"
)

func whyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "why LAYOUT TARGET...",
		Short: "Show how the application reaches a method, class, package or jar",
		Long: `Print a shortest chain of calls from the application to each target, or say that there is none.
Steps that rest on a guess at reflection are marked. Nothing is run.

TARGET is CLASS, CLASS.METHOD, a package with its subpackages, a jar's name, or GROUP:ARTIFACT.

` + layoutHelp + projectHelp + `

The exit code is 0 if all are reached, 1 if any is not, and 2 if input cannot be read.`,
		Example: `  gojvm why app.jar org.apache.logging.log4j.core.lookup.JndiLookup.lookup
  gojvm why . org.yaml:snakeyaml --format dot | dot -Tsvg > why.svg`,
	}
	flags := addLayoutFlags(cmd)
	format := cmd.Flags().String("format", "text", "text, json for one object a target, or dot for Graphviz")
	packages := cmd.Flags().StringSlice("app", nil, "`PACKAGES` of the application's own classes, if the layout does not tell")
	cmd.RunE = func(cmd *cobra.Command, targets []string) error {
		var application []string
		opts := flags.options(cmd)
		if opts.Empty() && len(targets) > 0 && (layout.IsApplication(targets[0]) || len(targets) > 1 && isFolder(targets[0])) {
			application, targets = targets[:1], targets[1:]
		}
		if len(targets) == 0 {
			return errors.New("why needs a class, method, package or jar to look for; see gojvm why --help")
		}
		if err := checkFormat(*format, "text", "json", "dot"); err != nil {
			return err
		}
		all, err := deployments(cmd, opts, application...)
		if err != nil {
			return err
		}
		answers := make([]why.Answer, len(targets))
		for _, d := range all {
			if err := askWhy(cmd, d, *packages, targets, answers); err != nil {
				return err
			}
		}
		return printWhy(cmd, answers, *format)
	}
	return cmd
}

// askWhy improves on the answers so far with those of one deployment.
func askWhy(cmd *cobra.Command, d deployment, packages, targets []string, answers []why.Answer) error {
	d.AssumeMissing = d.LeavesToContainer
	l, err := openLayout(cmd, d.Options)
	if err != nil {
		return err
	}
	defer l.Close()
	line := progress.New(cmd.ErrOrStderr(), "Linking")
	g, err := callgraph.Build(cmd.Context(), l.System, callgraph.Options{Own: d.ownSources(l), Packages: packages, Guess: true, Progress: line.Update})
	line.Clear()
	if err != nil {
		return err
	}
	if unreadable := g.Unreadable(); len(unreadable) > 0 {
		return errors.New("not all of the input could be read: " + printable.String(unreadable[0].Error()))
	}
	reach, guess := g.Application()
	noteGuess(cmd, guess)
	for i, target := range targets {
		if answer := why.Ask(cmd.Context(), l.Loader, g, reach, target); answer.IsBetterThan(&answers[i]) {
			answers[i] = answer
		}
	}
	return nil
}

func printWhy(cmd *cobra.Command, answers []why.Answer, format string) (unreached error) {
	for _, answer := range answers {
		if answer.Err != nil {
			return answer.Err
		} else if !answer.Reached {
			unreached = errFound
		}
	}
	out := bufio.NewWriter(cmd.OutOrStdout())
	switch format {
	case "json":
		why.WriteJSON(out, answers)
	case "dot":
		why.WriteDOT(out, answers)
	default:
		why.WriteText(out, answers)
	}
	if err := out.Flush(); err != nil {
		return err
	}
	return unreached
}
