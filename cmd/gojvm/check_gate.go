package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gojvm/gojvm/loader/linkage"
)

// A gate is the options that say which findings count: filters, a baseline, and --fail-on.
type gate struct {
	only, ignore                linkage.Filter
	failOn                      []string
	baselineFile, writeBaseline string

	baseline *linkage.Baseline
}

func (g *gate) addGate(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringSliceVar(&g.failOn, "fail-on", nil, "exit with 1 on `WHAT`: error (the default), warning, never, or names of rules")
	flags.StringVar(&g.baselineFile, "baseline", "", "accept the findings listed in `FILE`")
	flags.StringVar(&g.writeBaseline, "write-baseline", "", "list today's errors in `FILE`, and accept them; with --warnings or --fail-on warning, the warnings too")
	flags.StringSliceVar(&g.only.Rules, "only-rule", nil, "keep only the findings of these `RULES`")
	flags.StringSliceVar(&g.only.Packages, "only-package", nil, "keep only the findings in or about these `PACKAGES`")
	flags.StringSliceVar(&g.only.Jars, "only-jar", nil, "keep only the findings in or about these `JARS`: names, globs or GROUP:ARTIFACT")
	flags.StringSliceVar(&g.ignore.Rules, "ignore-rule", nil, "drop the findings of these `RULES`")
	flags.StringSliceVar(&g.ignore.Packages, "ignore-package", nil, "drop the findings in or about these `PACKAGES`")
	flags.StringSliceVar(&g.ignore.Jars, "ignore-jar", nil, "drop the findings in or about these `JARS`")
}

// prepare refuses wrong options and reads the baseline, before the long work starts.
func (g *gate) prepare() error {
	rules := slices.DeleteFunc(slices.Clone(g.failOn), func(word string) bool { return word == "error" || word == "warning" || word == "never" })
	if err := errors.Join(g.only.Check(), g.ignore.Check(), linkage.Filter{Rules: rules}.Check()); err != nil {
		return fmt.Errorf("%w; gojvm check --rules lists the rules", err)
	}
	switch {
	case g.baselineFile == "":
		return nil
	case g.writeBaseline != "":
		return errors.New("--baseline cannot be used with --write-baseline")
	}
	data, err := os.ReadFile(g.baselineFile)
	if err != nil {
		return fmt.Errorf("%w; --write-baseline makes one", err)
	}
	if g.baseline, err = linkage.ParseBaseline(data); err != nil {
		return fmt.Errorf("%s: %w", g.baselineFile, err)
	}
	if g.failOn == nil && g.baseline.HoldsWarnings() {
		g.failOn = []string{"warning"}
	}
	return nil
}

// apply removes the findings that do not count.
func (g *gate) apply(cmd *cobra.Command, report *linkage.Report, warnings bool) error {
	if g.baseline != nil {
		if stale := report.Accept(g.baseline); stale > 0 && report.Unchanged == 0 {
			note(cmd, fmt.Sprintf("entries of %s that no longer apply: %d; --write-baseline drops them", g.baselineFile, stale))
		}
	}
	ignored := []linkage.Filter{{Rules: g.ignore.Rules}, {Packages: g.ignore.Packages}, {Jars: g.ignore.Jars}}
	report.Keep(func(f *linkage.Finding) bool {
		return g.only.Matches(f) && !slices.ContainsFunc(ignored, func(by linkage.Filter) bool {
			return len(by.Rules)+len(by.Packages)+len(by.Jars) > 0 && by.Matches(f)
		})
	})
	if g.writeBaseline == "" {
		return nil
	}
	baseline := linkage.NewBaseline(report)
	if warnings || slices.Contains(g.failOn, "warning") || g.concernsWarnings(report) {
		baseline = linkage.NewBaselineWithWarnings(report)
	}
	report.Accept(baseline)
	var file bytes.Buffer
	if err := errors.Join(baseline.Write(&file), replaceFile(g.writeBaseline, &file, 0o644)); err != nil {
		return fmt.Errorf("%s is as it was: %w", g.writeBaseline, err)
	}
	return nil
}

func (g *gate) counts(f linkage.Finding) bool {
	if f.Severity == linkage.Error && (len(g.failOn) == 0 || slices.Contains(g.failOn, "error")) {
		return true
	}
	return slices.Contains(g.failOn, "warning") || slices.Contains(g.failOn, f.Rule)
}

func (g *gate) fails(report *linkage.Report) bool {
	return slices.ContainsFunc(report.Findings, g.counts)
}

// concernsWarnings reports whether warnings fail the build, or were asked for by their rule.
func (g *gate) concernsWarnings(report *linkage.Report) bool {
	return slices.ContainsFunc(report.Findings, func(f linkage.Finding) bool {
		return f.Severity == linkage.Warning && (g.counts(f) || slices.Contains(g.only.Rules, f.Rule))
	})
}
