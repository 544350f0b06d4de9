package back

import (
	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

// postponed is the code that comes after all blocks, when the size of the frame is known.
type postponed struct {
	paths []func()
	exits []guardExit
}

type guardExit struct {
	label Label
	site  Site
}

// Postpone has emit called after all blocks.
func (g *Generator) Postpone(emit func()) { g.paths = append(g.paths, emit) }

// OutOfLine postpones a path that is seldom taken, or a table, and returns where it starts.
func (g *Generator) OutOfLine(emit func()) Label {
	start := g.emitter.NewLabel()
	g.Postpone(func() {
		g.emitter.Bind(start)
		emit()
	})
	return start
}

func (g *Generator) guard(v *ssa.Value) {
	jumpIf := g.emitter.Condition(v)
	exit := guardExit{g.emitter.NewLabel(), g.SavedSite(v, code.Before)}
	g.exits = append(g.exits, exit)
	jumpIf(v.Cond.Negated(), exit.label)
}

// EmitPostponed is for Emitter.Finish to call.
func (g *Generator) EmitPostponed() {
	for i := 0; i < len(g.paths); i++ { // a path may add others
		g.paths[i]()
	}
	for _, exit := range g.exits {
		g.emitter.Bind(exit.label)
		g.emitter.Exit(exit.site)
	}
}
