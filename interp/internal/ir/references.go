package ir

import (
	"math/big"
	"slices"

	cf "github.com/gojvm/gojvm/classfile"
)

// References reports, by slot, whose reference word may matter when a frame
// stands at the instruction with this index. The others hold leftovers, which
// would keep objects alive. As in HotSpot's interpreter, a local counts until it
// is overwritten or its type is lost at a join, used again or not.
//
// It translates the method anew, so that running code pays nothing for it.
func (t *Translator) References(pool *cf.Pool, method *cf.Member, index int) ([]bool, error) {
	t.probe = &probe{index: index}
	defer func() { t.probe = nil }()
	if err := t.translate(pool, method); err != nil {
		return nil, err
	}
	live := slices.Repeat([]bool{true}, t.frameSlots())
	if t.probe.stack != nil {
		clear(live[t.stackBase:])
		copy(live[t.stackBase:], t.probe.stack)
	}
	if t.closedUp != nil {
		return live, nil // too rare to be worth the analysis
	}
	if len(t.byEntry) > 0 {
		return live, nil // a subroutine's locals have different types for each caller
	}
	if locals := t.referenceLocals(t.instrs[index].PC()); locals != nil {
		for i := range t.stackBase {
			if r := t.local(i); !t.locked || r != t.monitor {
				live[r.Slot()] = locals.Bit(i) == 1
			}
		}
	}
	return live, nil
}

// A probe records the operand stack as one instruction is emitted.
type probe struct {
	index int
	stack []bool // nil if nothing is known
}

func (p *probe) observe(t *Translator) {
	if len(t.instrs) != p.index {
		return
	}
	// The instruction's own operands have been popped, but still count.
	p.stack = slices.Repeat([]bool{true}, max(t.depthBefore, len(t.stack)))
	for depth, o := range t.stack {
		p.stack[depth] = o.kind == reference && !o.isConstant && o.reg == t.stackReg(depth)
	}
	if op := t.in.Op; op >= cf.OpDupX1 && op <= cf.OpSwap {
		p.stack = nil // in mid-shuffle, operands do not say where they are
	}
}

func (p *probe) observeCopy(t *Translator) {
	if len(t.instrs)-1 == p.index {
		p.stack = nil
	}
}

// referenceLocals finds the locals that hold a reference on every path to an offset.
func (t *Translator) referenceLocals(offset int) *big.Int {
	before := make([]*big.Int, len(t.code.Bytecode))
	var work []int
	flow := func(pc int, locals *big.Int) {
		if known := before[pc]; known != nil {
			if locals = new(big.Int).And(known, locals); locals.Cmp(known) == 0 {
				return
			}
		}
		before[pc], work = locals, append(work, pc)
	}
	flow(0, t.referenceParameters())
	for in := &t.in; len(work) > 0; {
		pc := work[len(work)-1]
		work = work[:len(work)-1]
		locals := before[pc]
		for _, h := range t.handlers {
			if pc >= h.Start && pc < h.End {
				flow(h.Target, locals)
			}
		}
		_ = in.Decode(t.code.Bytecode, pc)
		switch op := in.Op.Explicit(); {
		case op == cf.OpAstore:
			locals = new(big.Int).SetBit(locals, in.Index, 1)
		case op >= cf.OpIstore && op <= cf.OpDstore:
			locals = new(big.Int).SetBit(locals, in.Index, 0)
		}
		switch in.Op.Format() {
		case cf.FormatBranch, cf.FormatBranch4, cf.FormatTableSwitch, cf.FormatLookupSwitch:
			flow(in.Target, locals)
		}
		for i := range in.NumCases() {
			_, target := in.Case(i)
			flow(target, locals)
		}
		if in.Op.FallsThrough() && in.Next() < len(before) {
			flow(in.Next(), locals)
		}
	}
	return before[offset]
}

func (t *Translator) referenceParameters() *big.Int {
	locals, index := new(big.Int), 0
	if !t.isStatic() {
		locals.SetBit(locals, 0, 1)
		index++
	}
	for param := range cf.ParamTypes(t.method.Descriptor()) {
		if param.IsReference() {
			locals.SetBit(locals, index, 1)
		}
		index += param.Slots()
	}
	return locals
}
