// Package passes improves a function. No pass knows the target.
package passes

import "github.com/gojvm/gojvm/interp/internal/jit/ssa"

// A Pass leaves a function analyzed and valid. It reports whether it has given the next ones new work.
type Pass struct {
	Name string
	Run  func(*ssa.Func) (changed bool)
	// AfterChange says that it runs only if the pass before it has reported a change.
	AfterChange bool
}

// All lists the passes in order.
var All = []Pass{
	{Name: "simplify", Run: simplify},
	{Name: "thread", Run: threadBranches},
	{Name: "dead", Run: removeDead},
	{Name: "escape", Run: removeAllocations},
	{Name: "simplify", Run: simplify, AfterChange: true},
	{Name: "hoist", Run: hoist},
	{Name: "simplify", Run: simplify, AfterChange: true},
	{Name: "dead", Run: removeDead},
	{Name: "fresh", Run: markFreshStores},
	{Name: "blocks", Run: joinBlocks},
}
