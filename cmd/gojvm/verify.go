package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/cmd/gojvm/internal/layout"
	"github.com/gojvm/gojvm/cmd/gojvm/internal/progress"
	"github.com/gojvm/gojvm/cmd/gojvm/internal/verify"
	"github.com/gojvm/gojvm/internal/printable"
)

func verifyCommand() *cobra.Command {
	var opts verify.Options
	var java javaFlags
	var format string
	cmd := &cobra.Command{
		Use:   "verify [flags] TARGET...",
		Short: "Say whether the JVM would accept class files, without running them",
		Long: `Say whether the JVM would load and link each class file, without running it.

A target is a class file, a directory, a jar or war with the jars in it, a jmod, jrt:/
for the whole JDK, or jrt:/MODULE. The classes that one needs come from the
targets, then the class path, then the JDK.

The exit code is 0 if all pass, 1 if any does not, and 2 if input cannot be read.`,
		Example: `  gojvm verify -cp 'lib/*' build/classes
  gojvm verify --allow-missing --format json app.war`,
		RunE: func(cmd *cobra.Command, targets []string) (err error) {
			switch {
			case len(targets) == 0:
				return errors.New("verify needs a class file, directory, jar or jrt:/; see gojvm verify --help")
			case format != "text" && format != "json":
				return fmt.Errorf("unknown format %q: use text or json", format)
			}
			opts.Targets, opts.Preview, opts.Modules, opts.Properties = targets, java.preview, java.moduleOptions(), java.systemProperties()
			if opts.JDK, err = layout.FindJDK(java.javaHome, java.release); errors.Is(err, classpath.ErrNoJDK) {
				fmt.Fprintln(cmd.ErrOrStderr(), "gojvm: no JDK found, so the best is assumed of missing classes; for a full check set JAVA_HOME or pass --java-home")
			} else if err != nil {
				return err
			}
			return runVerify(cmd.Context(), opts, format == "json", cmd.OutOrStdout(), cmd.ErrOrStderr())
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.ClassPath, "class-path", "", "`PATH` with the classes that the targets need (also -cp)")
	flags.BoolVar(&opts.AllowMissing, "allow-missing", false, "assume the best of missing classes, and list the assumptions")
	java.add(cmd)
	flags.StringVar(&format, "format", "text", "text, or json for one object a class")
	return cmd
}

func runVerify(ctx context.Context, opts verify.Options, asJSON bool, stdout, stderr io.Writer) error {
	job, err := verify.Open(opts)
	if err != nil {
		return err
	}
	defer job.Close()
	for _, err := range job.Skipped() {
		fmt.Fprintln(stderr, "gojvm: left out of the class path:", printable.String(err.Error()))
	}
	for _, warning := range job.Warnings() {
		fmt.Fprintln(stderr, "gojvm:", printable.String(warning))
	}
	for _, err := range job.Problems() {
		fmt.Fprintln(stderr, "gojvm:", printable.String(err.Error()))
	}

	var summary verify.Summary
	line := progress.New(stderr, "Verifying")
	interactive := progress.IsTerminal(stdout)
	out := bufio.NewWriterSize(stdout, 64<<10)
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	for result := range job.Results(ctx) {
		summary.Add(&result)
		if asJSON {
			err = encoder.Encode(&result)
		} else {
			_, err = out.WriteString(result.Text())
		}
		if interactive && out.Buffered() > 0 {
			line.Clear()
			err = out.Flush()
		}
		if err != nil {
			break
		}
		line.Update(summary.Total(), job.Len())
	}
	line.Clear()
	if !asJSON && job.Len() > 0 {
		summary.Write(out)
	}

	switch err := out.Flush(); {
	case err != nil:
		return err
	case len(job.Problems())+summary.Count(verify.Unreadable) > 0:
		return errors.New("not all of the input could be read")
	case job.Len() == 0:
		return errors.New("the targets hold no class files")
	case summary.Failed() > 0:
		return errFound
	}
	return nil
}
