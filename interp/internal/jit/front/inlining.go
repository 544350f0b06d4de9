package front

import (
	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/ir"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

// The sizes of methods are in instructions that have been linked, and that of the function in values.
const (
	trivialSize = 8
	warmSize    = 30
	hotSize     = 110
	maxSize     = 400 // however much of it has never run

	warmFrequency = 0.03
	hotFrequency  = 0.25

	// largeVersion is the size in bytes of compiled code that is better called than made again.
	largeVersion = 3000

	hotBudget    = 2000
	warmBudget   = 1200
	forcedBudget = 8000

	maxDepth       = 14
	maxForcedDepth = 40
	maxRecursion   = 1
)

// inlinable returns a method's code if it is worth inlining here.
func (b *builder) inlinable(m *heap.Method) (*heap.Code, *analysis) {
	c := b.VM.CurrentCode(m)
	if c == nil || c.IsStub() || c.Hooks != 0 || len(c.Instrs) > maxSize || !b.isWorthInlining(c) {
		return nil, nil
	}
	a, err := analyze(c)
	if err != nil {
		return nil, nil
	}
	return c, a
}

func (b *builder) isWorthInlining(c *heap.Code) bool {
	size, used, frequency := linkedSize(c), b.f.NumValues(), b.block.Frequency
	recursion, depth := 0, 0
	for s := b.scope; s != nil; s = s.outer {
		if s.code == c {
			recursion++
		}
		if !s.code.Method.Hidden {
			depth++
		}
	}
	switch {
	case b.depth >= maxForcedDepth || used > forcedBudget || c.Method.HasAnnotation("Ljdk/internal/vm/annotation/DontInline;"):
		return false
	case c.Method.HasAnnotation("Ljdk/internal/vm/annotation/ForceInline;"):
		return frequency >= rare || size <= trivialSize
	case recursion > maxRecursion || depth > maxDepth:
		return false
	case size <= trivialSize:
		return frequency >= rare
	}
	if v := code.HistoryOf(c).Entry(); v != nil && v.Size > largeVersion {
		return false
	}
	return size <= hotSize && frequency >= hotFrequency && used < hotBudget || size <= warmSize && frequency >= warmFrequency && used < warmBudget
}

func linkedSize(c *heap.Code) (size int) {
	for i := range c.Instrs {
		if op := c.Instrs[i].Op(); op != ir.Unresolved && op > ir.ConstRef {
			size++
		}
	}
	return size
}

func (b *builder) inline(c *heap.Code, a *analysis, args []*ssa.Value) *ssa.Value {
	frequency := b.block.Frequency
	b.pushScope(c, a)
	for i, kind := range c.Method.Params {
		b.vars[variableOf(ir.Access{Reg: ir.RegOf(i), Kind: kind})] = b.as(ssa.TypeOf(kind), args[i])
	}
	b.buildScope()
	result := b.choose(&b.returns)
	if b.scope = b.outer; b.block.Frequency < frequency && len(b.block.Values) == 0 {
		b.block.Frequency = frequency // what estimates of loops have lost
	}
	return result
}
