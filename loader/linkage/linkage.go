// Package linkage predicts the linkage errors that a deployment would throw, without running it.
//
// [Check] loads and links every class of every loader and resolves every reference, with
// the code that the VM uses. It then follows calls from the application's own classes, to
// tell the faults that matter from the many that any set of libraries has. [Rules] draw that line.
package linkage

import (
	"context"

	cf "github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/internal/failures"
	"github.com/gojvm/gojvm/loader/internal/graph"
	"github.com/gojvm/gojvm/loader/osgi"
)

// Options say which classes are the application's own. If none is, every jar is
// taken for a library of which any part may be used, but which may have optional dependencies.
type Options struct {
	// Own are the jars and folders with the application's classes, as Loader.Sources gives them. Two kinds
	// of jar are not taken at face value: a published library (one with OSGi headers, outside a framework) may have
	// optional dependencies, and of a jar that libraries were merged into, only the main class's packages count.
	Own []*classpath.Source
	// Packages, such as "com.example", name the application's classes whichever jars they are in,
	// subpackages included. If there are any, Own is ignored.
	Packages []string
	// Guess looks for the application among the jars if Own has no classes; see Report.Guess.
	Guess bool
	// Bundles is the framework, if the loaders are those of bundles.
	Bundles *osgi.Framework
	// Progress, if set, is called from many goroutines as the work goes on.
	Progress func(done, total int)
}

// A checker holds the state of one check.
type checker struct {
	*graph.Search
	ctx    context.Context
	report Report

	needs       *needs
	targets     map[targetKey]*target
	suspects    []*suspect
	uses        map[useKey]*use
	probed      map[probeKey]bool
	probedByAny map[string]bool              // by library
	adapters    map[*graph.Class]bool        // they use a missing library that their jar tests for
	occupied    map[string]bool              // packages; see libraryOf
	reachedIn   map[string][]*graph.Artifact // by package; see reachesRival
}

// Check examines the classes of all the system's loaders, other than the JDK's own.
// Since that loads every one, the system should not be one that a VM is using.
// The error is the context's, or says that Options.Packages matches nothing.
func Check(ctx context.Context, system *loader.System, opts Options) (*Report, error) {
	ctx = failures.Remember(ctx)
	g, err := graph.Build(ctx, system, graph.Options{Own: opts.Own, Packages: opts.Packages, Guess: opts.Guess, Progress: opts.Progress})
	if err != nil {
		return nil, err
	}
	c := &checker{Search: g.NewSearch(), ctx: ctx, targets: map[targetKey]*target{}}
	read := make(chan *needs, 1)
	go func() { read <- readNeeds(g) }()
	c.FromApplication()
	c.needs = <-read

	c.findSuspects()
	c.reportSuspects()
	c.reportServices()
	c.reportSignatures()
	c.reportBundles(opts.Bundles)
	c.reportDuplicates()
	c.report.Classes, c.report.Guess, c.report.Unreadable = len(g.Classes), g.Guess, g.Unreadable
	for _, a := range g.Artifacts {
		c.report.Artifacts = append(c.report.Artifacts, describe(a))
	}
	c.report.sort()
	return &c.report, ctx.Err()
}

func (c *checker) add(f Finding, rule string) {
	c.report.Findings = append(c.report.Findings, ruleNamed(rule).judge(f))
}

func describe(a *graph.Artifact) Artifact {
	return Artifact{Location: a.Source.Location(), Coordinates: a.Coordinates.String(), Loader: a.Loader.Name()}
}

// tellApart names two artifacts, in full if their short names are the same.
func tellApart(a, b *graph.Artifact) (string, string) {
	if a.String() == b.String() {
		return a.Source.Location(), b.Source.Location()
	}
	return a.String(), b.String()
}

// binary turns an internal name into one for people.
func binary(name string) string { return cf.DecodeString(cf.BinaryName(name)) }
