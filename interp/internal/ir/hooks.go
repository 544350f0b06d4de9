package ir

import cf "github.com/gojvm/gojvm/classfile"

// Hooks says where a translation gets instructions that report to a watch.
// They leave the frame's layout and the bytecode offsets as they are.
type Hooks uint8

// The places. The others need AtEnds.
const (
	AtEnds  Hooks = 1 << iota // HookEnter first, and HookReturn for each return
	AtLines                   // HookLine where a source line starts
	AtCalls                   // HookCall and HookCalled around each invocation but invokedynamic
)

// markLines starts a block at each line, so that no instruction spans two.
func (t *Translator) markLines() {
	if t.Hooks&AtLines == 0 {
		return
	}
	lines, _ := t.code.LineNumbers() // the format check has read them
	t.lineAt = make(map[int]int32, len(lines))
	for _, line := range lines {
		if _, known := t.lineAt[line.Start]; !known {
			t.lineAt[line.Start] = int32(line.Line)
			t.markBlock(line.Start)
		}
	}
}

// hookedInstruction is instruction, with the hooks that belong around the current bytecode.
func (t *Translator) hookedInstruction() bool {
	if line, starts := t.lineAt[t.in.PC]; starts {
		t.emit(HookLine).K = line
	}
	if op := t.in.Op; t.Hooks&AtCalls == 0 || op < cf.OpInvokevirtual || op > cf.OpInvokeinterface {
		return t.instruction()
	}
	t.emit(HookCall).K = int32(t.in.Index)
	t.instruction()
	t.emit(HookCalled)
	return true
}

func (t *Translator) hookReturn(op cf.Opcode, mask int32) {
	results := 1
	if op == cf.OpReturn {
		results = 0
	}
	t.consume(HookReturn, results).K = mask
}
