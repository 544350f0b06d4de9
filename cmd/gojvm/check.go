package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"text/tabwriter"
	"unicode"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/cmd/gojvm/internal/layout"
	"github.com/gojvm/gojvm/cmd/gojvm/internal/progress"
	"github.com/gojvm/gojvm/loader/linkage"
)

// checkFlags are the options of gojvm check besides the layout.
type checkFlags struct {
	format               string
	warnings, all, rules bool
	packages             []string
	against              string
	gate
}

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check LAYOUT",
		Short: "Predict the linkage errors of a deployment, without running it",
		Long: `Link every class of a deployment under its real loader rules, run none of them,
and report the NoSuchMethodError, NoClassDefFoundError and the like that it would throw.

An error is a fault in the application's own classes or reachable from them. One that is
unreachable, caught, or about a library's optional dependency is a warning; see --rules.

` + layoutHelp + projectHelp + `

The exit code is 0 if there is no error, 1 if there is one, and 2 if input cannot be read.`,
		Example: `  gojvm check .
  gojvm check new.jar --against old.jar
  gojvm check --release 11 -cp 'build/classes:lib/*'
  gojvm check --webapp app.war --common 'tomcat/lib/*' --baseline linkage.json --format sarif`,
	}
	var f checkFlags
	layoutFlags, flags := addLayoutFlags(cmd), cmd.Flags()
	flags.StringVar(&f.format, "format", "text", "text, json for one object a finding, or sarif")
	flags.BoolVar(&f.warnings, "warnings", false, "show the warnings too, by cause")
	flags.BoolVar(&f.all, "all", false, "show every finding, and shorten nothing")
	flags.BoolVar(&f.rules, "rules", false, "list the rules that tell errors from warnings, and check nothing")
	flags.StringSliceVar(&f.packages, "app", nil, "`PACKAGES` of the application's own classes, if the layout does not tell")
	flags.StringVar(&f.against, "against", "", "report only what is new since `OLD`, a jar, war, project or class path")
	f.addGate(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case f.rules:
			return writeRules(cmd.OutOrStdout())
		case len(args) > 1 || len(args) == 1 && layoutFlags.Jar+layoutFlags.Webapp+layoutFlags.Bundles != "":
			return errors.New("check takes one application; for several jars use -cp, and quote a wildcard")
		}
		if err := errors.Join(checkFormat(f.format, "text", "json", "sarif"), f.prepare()); err != nil {
			return err
		}
		opts := layoutFlags.options(cmd)
		if len(args) == 1 && opts.ClassPath+opts.ModulePath != "" && opts.Main == "" && namesClass(args[0]) {
			opts.Main, args = args[0], nil // as for java
		}
		return f.run(cmd, opts, args)
	}
	return cmd
}

// namesClass reports whether an argument is written as a class is, and is no file.
func namesClass(arg string) bool {
	_, err := os.Stat(arg)
	simple, _ := utf8.DecodeRuneInString(arg[strings.LastIndexByte(arg, '.')+1:])
	return err != nil && unicode.IsUpper(simple) && !strings.ContainsAny(arg, `/\`)
}

func writeRules(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, rule := range linkage.Rules() {
		fmt.Fprintf(table, "%s\t%s\t%s\n", rule.Name, rule.Severity, rule.Reason)
	}
	return table.Flush()
}

func (f *checkFlags) run(cmd *cobra.Command, opts layout.Options, application []string) error {
	report, err := f.checkAll(cmd, opts, application...)
	if err != nil {
		return err
	}
	unreadable := len(report.Unreadable) > 0
	if f.against != "" {
		old, err := f.checkOld(cmd, opts, len(application) > 0)
		if err != nil {
			return fmt.Errorf("--against: %w", err)
		}
		report.Since(old)
		if f.format != "text" { // which lists them itself
			for _, change := range report.Changes {
				note(cmd, "changed: "+change.String())
			}
		}
	}
	if unreadable && f.writeBaseline != "" {
		return errors.New("not all of the input could be read, so no baseline was written")
	}
	if err := f.apply(cmd, report, f.warnings || f.all); err != nil {
		return err
	}
	switch err := f.print(cmd.OutOrStdout(), report, application); {
	case err != nil:
		return err
	case unreadable:
		return errors.New("not all of the input could be read")
	case f.fails(report):
		return errFound
	}
	return nil
}

// checkAll makes one report of all the applications that the arguments name.
func (f *checkFlags) checkAll(cmd *cobra.Command, opts layout.Options, application ...string) (*linkage.Report, error) {
	all, err := deployments(cmd, opts, application...)
	if err != nil {
		return nil, err
	}
	total := &linkage.Report{}
	for _, d := range all {
		report, err := f.checkOne(cmd, d)
		if err != nil {
			return nil, err
		}
		total.Merge(report)
	}
	for _, err := range total.Unreadable {
		note(cmd, err.Error())
	}
	if total.Classes == 0 && len(total.Findings) == 0 {
		return nil, errors.New("there is no class to check; for a folder of jars, give -cp 'FOLDER/*'")
	}
	return total, nil
}

func (f *checkFlags) checkOne(cmd *cobra.Command, d deployment) (*linkage.Report, error) {
	var containerAssumed atomic.Bool
	d.AssumeMissing = func(name string) bool {
		assumed := d.LeavesToContainer(name)
		if assumed {
			containerAssumed.Store(true)
		}
		return assumed
	}
	l, err := openLayout(cmd, d.Options)
	if report := linkage.StartFailure(err); report != nil {
		return report, nil
	} else if err != nil {
		return nil, err
	}
	defer l.Close()
	line := progress.New(cmd.ErrOrStderr(), "Checking")
	report, err := linkage.Check(cmd.Context(), l.System, linkage.Options{
		Own: d.ownSources(l), Guess: true, Bundles: l.OSGi, Packages: f.packages, Progress: line.Update,
	})
	line.Clear()
	if err != nil {
		return nil, err
	}
	if report.Classes > 0 {
		noteGuess(cmd, report.Guess)
	}
	if containerAssumed.Load() {
		note(cmd, "the best is assumed of the servlet container's classes; to check against them, name its jars with --common")
	}
	return report, nil
}

// checkOld checks the deployment of --against, under the options of the new one, which was named by a bare argument or by them.
func (f *checkFlags) checkOld(cmd *cobra.Command, opts layout.Options, bare bool) (*linkage.Report, error) {
	old := filepath.SplitList(f.against)
	switch {
	case opts.Bundles != "":
		opts.Bundles = f.against
	case opts.ModulePath != "" && opts.ClassPath+opts.Jar+opts.Webapp == "":
		opts.ModulePath = f.against
	case len(old) > 1 || strings.HasSuffix(f.against, "*"):
		for _, name := range classpath.ExpandList(f.against) {
			if _, err := os.Stat(name); err != nil && !strings.Contains(name, "!/") {
				return nil, err
			}
		}
		if !slices.ContainsFunc(old, isFolder) { // it names only libraries, so the application's classes are the same
			old = append(slices.DeleteFunc(filepath.SplitList(opts.ClassPath), func(name string) bool { return !isFolder(name) }), old...)
		}
		opts.ClassPath, opts.Jar, opts.Webapp, opts.Common, opts.Delegate = joinPath(old), "", "", "", false
	default:
		if !bare && opts.Webapp == "" { // the class path is the new deployment, and not its surroundings
			opts.ClassPath = ""
		}
		opts.Jar, opts.Webapp = "", ""
		return f.checkAll(cmd, opts, f.against)
	}
	return f.checkAll(cmd, opts)
}

func (f *checkFlags) print(w io.Writer, report *linkage.Report, application []string) error {
	warnings := f.warnings || f.all || f.concernsWarnings(report)
	switch {
	case f.format == "json":
		return report.WriteJSON(w)
	case f.format == "sarif":
		return report.WriteSARIFIn(w, warnings, checkoutOf(append(application, ".")))
	case f.all:
		return report.Print(w, linkage.Everything)
	case warnings:
		return report.Print(w, linkage.Causes)
	}
	return report.Print(w, linkage.Errors)
}

// checkoutOf returns the root of the Git checkout that holds the first of the files that is in one, or else the working directory.
func checkoutOf(files []string) string {
	for _, file := range files {
		dir, _ := filepath.Abs(file)
		for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
				return dir
			}
		}
	}
	return "."
}
