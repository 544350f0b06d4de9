package verifier

import (
	"fmt"
	"strings"

	"github.com/gojvm/gojvm/classfile"
)

// A tablePrinter lists a StackMapTable as HotSpot does, faults and all, so it reads the bytes itself.
type tablePrinter struct {
	data  []byte
	short bool
}

func (p *tablePrinter) u1() int {
	if p.short = p.short || len(p.data) == 0; p.short {
		return 0
	}
	b := p.data[0]
	p.data = p.data[1:]
	return int(b)
}

func (p *tablePrinter) u2() int { return p.u1()<<8 | p.u1() }

func (p *tablePrinter) lines() (lines []string) {
	for count, pc := p.u2(), -1; count > 0 && !p.short; count-- {
		kind := p.u1()
		delta := kind % oneItemFrame
		if kind >= reservedFrame {
			delta = p.u2()
		}
		pc += delta + 1
		name, rest := p.frame(kind)
		if p.short {
			break
		}
		lines = append(lines, fmt.Sprintf("%s(@%d%s)", name, pc, rest))
	}
	return lines
}

// frame returns the name of a kind of frame, and what follows its offset.
func (p *tablePrinter) frame(kind int) (name, rest string) {
	switch {
	case kind < oneItemFrame:
		return "same_frame", ""
	case kind < reservedFrame:
		return "same_locals_1_stack_item_frame", "," + p.types(1)
	case kind < oneItemFrameExtended:
		p.short = true
		return "", ""
	case kind == oneItemFrameExtended:
		return "same_locals_1_stack_item_extended", "," + p.types(1)
	case kind < sameFrameExtended:
		return "chop_frame", fmt.Sprint(",", sameFrameExtended-kind)
	case kind == sameFrameExtended:
		return "same_frame_extended", ""
	case kind < fullFrame:
		return "append_frame", "," + p.types(kind-sameFrameExtended)
	}
	return "full_frame", ",{" + p.types(p.u2()) + "},{" + p.types(p.u2()) + "}"
}

func (p *tablePrinter) types(count int) string {
	var names []string
	for ; count > 0 && !p.short; count-- {
		switch item := classfile.Item(p.u1()); {
		case item < classfile.ItemObject:
			names = append(names, [...]string{"Top", "Integer", "Float", "Double", "Long", "Null", "UninitializedThis"}[item])
		case item == classfile.ItemObject:
			names = append(names, fmt.Sprintf("Object[#%d]", p.u2()))
		case item == classfile.ItemUninitialized:
			names = append(names, fmt.Sprintf("Uninitialized[#%d]", p.u2()))
		default:
			names = append(names, fmt.Sprint("BAD:", int(item)))
		}
	}
	return strings.Join(names, ",")
}
