// Package linkage predicts the linkage errors that a deployment would throw, without running it.
//
// [Check] loads and links every class of every loader and resolves every reference, with
// the code that the VM uses. It then follows calls from the application's own classes, to
// tell the faults that matter from the many that any set of libraries has.
package linkage

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/loader"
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
	// Bundles is the framework, if the loaders are those of bundles.
	Bundles *osgi.Framework
	// Progress, if set, is called from many goroutines as the work goes on.
	Progress func(done, total int)
}

// A checker holds the state of one check.
type checker struct {
	ctx    context.Context
	opts   Options
	system *loader.System
	done   atomic.Int64
	total  int

	// Filled while loading, and read-only afterwards.
	artifacts []*artifact
	copies    map[string][]*class // every class file, by name
	classes   []*class            // those that their loaders would define
	byClass   map[*loader.Class]*class
	packages  map[string]*artifact // the first holder of each

	graph
	report Report
}

// Check examines the classes of all the system's loaders, other than the JDK's own.
// Since that loads every one, the system should not be one that a VM is using.
// The error is the context's, or says that Options.Packages matches nothing.
func Check(ctx context.Context, system *loader.System, opts Options) (*Report, error) {
	c := &checker{ctx: ctx, opts: opts, system: system}
	if err := c.load(); err != nil {
		return nil, err
	}
	c.each(c.classes, c.scan)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	c.explore()
	c.reportFaults()
	c.reportServices()
	c.reportBundles()
	c.reportDuplicates()
	c.report.Classes = len(c.classes)
	c.report.sort()
	return &c.report, nil
}

// each does the work for every class, on all cores.
func (c *checker) each(classes []*class, work func(*class)) {
	var next atomic.Int64
	var wg sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		wg.Go(func() {
			for i := int(next.Add(1) - 1); i < len(classes) && c.ctx.Err() == nil; i = int(next.Add(1) - 1) {
				work(classes[i])
				if c.opts.Progress != nil {
					c.opts.Progress(int(c.done.Add(1)), c.total)
				}
			}
		})
	}
	wg.Wait()
}
