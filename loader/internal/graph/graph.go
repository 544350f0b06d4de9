// Package graph links every class of a deployment, and records what each method calls and which of
// its references fail. A [Search] then finds what some roots can reach, and how surely.
// Packages linkage and callgraph are built on it.
package graph

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/internal/failures"
)

// Options are as in linkage.Options.
type Options struct {
	Own      []*classpath.Source
	Packages []string
	Guess    bool
	Progress func(done, total int)
	// JDKCalls also records the calls into the JDK that no class of the deployment can receive.
	JDKCalls bool
}

// A Graph does not change once it is built.
type Graph struct {
	System    *loader.System
	Artifacts []*Artifact
	Classes   []*Class             // those that their loaders would define
	Copies    map[string][]*Class  // every class file, by name
	Packages  map[string]*Artifact // the first holder of each
	// Guess says what was taken for the application, if the options left that open.
	Guess      string
	Unreadable []error

	ctx      context.Context
	opts     Options
	done     atomic.Int64
	total    int
	nodes    int32
	byClass  map[*loader.Class]*Class
	indexes  map[string]*Index   // by service type, or springIndex
	services map[string][]string // the JDK's service types, by the package that looks them up

	declared func() map[signature][]*Node
}

// Build loads and links the classes of all the system's loaders, other than the JDK's own.
func Build(ctx context.Context, system *loader.System, opts Options) (*Graph, error) {
	g := &Graph{ctx: failures.Remember(ctx), opts: opts, System: system}
	g.declared = sync.OnceValue(g.listDeclared)
	g.load()
	g.readIndexes()
	g.each(g.Classes, g.scan)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	g.ctx = context.WithoutCancel(g.ctx) // searches may outlast it
	g.inheritConditions()
	return g, g.assignRoles()
}

// each does the work for every class, on all cores.
func (g *Graph) each(classes []*Class, work func(*Class)) {
	var next atomic.Int64
	var wg sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		wg.Go(func() {
			for i := int(next.Add(1) - 1); i < len(classes) && g.ctx.Err() == nil; i = int(next.Add(1) - 1) {
				work(classes[i])
				if g.opts.Progress != nil {
					g.opts.Progress(int(g.done.Add(1)), g.total)
				}
			}
		})
	}
	wg.Wait()
}

// ClassOf returns the deployment's class for a loaded one, or nil if that is the JDK's.
func (g *Graph) ClassOf(c *loader.Class) *Class { return g.byClass[c] }

// NodeOf returns the node of a method, or nil if it is the JDK's.
func (g *Graph) NodeOf(m *loader.Method) *Node {
	if k := g.byClass[m.Class()]; k != nil {
		return &k.Methods[m.Index()]
	}
	return nil
}
