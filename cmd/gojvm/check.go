package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/layout"
	"github.com/gojvm/gojvm/internal/printable"
	"github.com/gojvm/gojvm/internal/progress"
	"github.com/gojvm/gojvm/loader/linkage"
)

// checkFlags are the options of gojvm check besides the layout.
type checkFlags struct {
	format                  string
	all                     bool
	packages                []string
	baseline, writeBaseline string

	containerAssumed atomic.Bool
}

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check LAYOUT",
		Short: "Predict the linkage errors of a deployment, without running it",
		Long: `Link every class of a deployment under its real loader rules, run none of them,
and report the NoSuchMethodError, NoClassDefFoundError and the like that it would throw.

An error is a fault in the application's own classes or reachable from them. One that is
unreachable, caught, or about a library's optional dependency is a warning.

` + layoutHelp + `

The exit code is 0 if there is no error, 1 if there is one, and 2 if input cannot be read.`,
		Example: `  gojvm check app.jar
  gojvm check --java-home /opt/jdk-25 -cp 'build/classes:lib/*'
  gojvm check --webapp app.war --common 'tomcat/lib/*' --baseline linkage.json --format sarif`,
	}
	var f checkFlags
	layoutFlags, flags := addLayoutFlags(cmd), cmd.Flags()
	flags.StringVar(&f.format, "format", "text", "text, json for one object a finding, or sarif")
	flags.BoolVar(&f.all, "warnings", false, "show the warnings too, and shorten nothing")
	flags.StringSliceVar(&f.packages, "app", nil, "`PACKAGES` of the application's own classes, if the layout does not tell")
	flags.StringVar(&f.baseline, "baseline", "", "accept the errors listed in `FILE`")
	flags.StringVar(&f.writeBaseline, "write-baseline", "", "list today's errors in `FILE`, and accept them")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) > 1 || len(args) == 1 && layoutFlags.Jar+layoutFlags.Webapp+layoutFlags.Bundles != "":
			return errors.New("check takes one application; for several jars use -cp, and quote a wildcard")
		case f.baseline != "" && f.writeBaseline != "":
			return errors.New("--baseline cannot be used with --write-baseline")
		}
		if err := checkFormat(f.format, "text", "json", "sarif"); err != nil {
			return err
		}
		baseline, err := readBaseline(f.baseline)
		if err != nil {
			return err
		}
		layoutFlags.AssumeMissing = func(name string) bool {
			assumed := layoutFlags.LeavesToContainer(name)
			if assumed {
				f.containerAssumed.Store(true)
			}
			return assumed
		}
		l, err := layoutFlags.open(cmd, args...)
		if err != nil {
			return err
		}
		defer l.Close()
		return f.run(cmd, l, baseline)
	}
	return cmd
}

func readBaseline(name string) (*linkage.Baseline, error) {
	if name == "" {
		return nil, nil
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, fmt.Errorf("%w; --write-baseline makes one", err)
	}
	baseline, err := linkage.ParseBaseline(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return baseline, nil
}

func (f *checkFlags) run(cmd *cobra.Command, l *layout.Layout, baseline *linkage.Baseline) error {
	stdout, stderr := cmd.OutOrStdout(), cmd.ErrOrStderr()
	line := progress.New(stderr, "Checking")
	opts := linkage.Options{Own: l.Own, Bundles: l.OSGi, Packages: f.packages, Progress: line.Update}
	if (l.Boot != nil || l.Webapp != nil) && len(l.Own) > 0 && l.Own[0].Kind() == classpath.Jar {
		opts.Own = nil // an archive with no classes of its own: its jars are mostly libraries
	}
	report, err := linkage.Check(cmd.Context(), l.System, opts)
	line.Clear()
	if err != nil {
		return err
	}
	if f.containerAssumed.Load() {
		fmt.Fprintln(stderr, "gojvm: the best is assumed of the servlet container's classes; to check against them, name its jars with --common")
	}
	for _, err := range report.Unreadable {
		fmt.Fprintln(stderr, "gojvm:", printable.String(err.Error()))
	}
	if report.Classes == 0 && len(report.Findings) == 0 {
		return errors.New("there is no class to check")
	}

	if f.writeBaseline != "" {
		baseline = linkage.NewBaseline(report)
		var file bytes.Buffer
		if err := errors.Join(baseline.Write(&file), os.WriteFile(f.writeBaseline, file.Bytes(), 0o666)); err != nil {
			return err
		}
	}
	if baseline != nil {
		if stale := report.Accept(baseline); stale > 0 {
			fmt.Fprintf(stderr, "gojvm: entries of %s that no longer apply: %d; --write-baseline drops them\n", f.baseline, stale)
		}
	}

	switch f.format {
	case "json":
		err = report.WriteJSON(stdout)
	case "sarif":
		err = report.WriteSARIF(stdout, f.all)
	default:
		err = report.WriteText(stdout, f.all)
	}
	switch {
	case err != nil:
		return err
	case len(report.Unreadable) > 0:
		return errors.New("not all of the input could be read")
	case report.Count(linkage.Error) > 0:
		return errFound
	}
	return nil
}
