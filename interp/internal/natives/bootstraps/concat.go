package bootstraps

import (
	"math"
	"strconv"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// The characters of a recipe that stand for something else.
const (
	nextArgument = 1
	nextConstant = 2
)

// maxConcatSlots is the JDK's limit on a concatenation's arguments.
const maxConcatSlots = 200

// A template joins values and the text around them into a string.
type template struct {
	texts []piece // one more than there are values
	kinds []heap.Kind
	// strings are the texts as objects.
	strings []*heap.Object

	// These make strings of what Go cannot.
	ofObject, ofFloat, ofDouble *heap.Method
}

// A piece is a string's content, with two bytes for each char if it is wide.
type piece struct {
	content []byte
	wide    bool
}

func pieceOf(vm *machine.VM, s *heap.Object) piece {
	if s == nil {
		return piece{content: []byte("null")}
	}
	content, wide := vm.StringBytes(s)
	return piece{content, wide}
}

// newTemplate takes the static method that turns an object into a string, since stack traces show it.
func (s *site) newTemplate(class, method string) *template {
	vm := s.VM()
	c, err := s.InitializedClass(class)
	if !s.require(err == nil) {
		return &template{}
	}
	return &template{
		ofObject: c.Method(method, "(Ljava/lang/Object;)Ljava/lang/String;"),
		ofFloat:  vm.StringClass().Method("valueOf", "(F)Ljava/lang/String;"),
		ofDouble: vm.StringClass().Method("valueOf", "(D)Ljava/lang/String;"),
	}
}

func (p *template) addText(vm *machine.VM, symbol string) {
	text := vm.NewString(symbol)
	p.texts, p.strings = append(p.texts, pieceOf(vm, text)), append(p.strings, text)
}

func (s *site) concatenation() machine.Link {
	p := s.newTemplate("java/lang/StringConcatHelper", "stringOf")
	resolved := s.resolve(s.Descriptor)
	if !s.require(resolved.result == s.VM().StringClass().Def && classfile.ParamSlots(s.Descriptor) <= maxConcatSlots) {
		return machine.Link{}
	}
	var text []byte
	for _, c := range []byte(s.constants.String(s.take(classfile.TagString))) {
		switch c {
		case nextArgument:
			p.addText(s.VM(), string(text))
			text = text[:0]
		case nextConstant:
			text = append(text, s.constants.String(s.take(classfile.TagString))...)
		default:
			text = append(text, c)
		}
	}
	p.addText(s.VM(), string(text))
	for _, param := range resolved.params {
		p.kinds = append(p.kinds, heap.KindOf(param.Descriptor()))
	}
	s.require(len(p.texts) == len(p.kinds)+1 && p.ofObject != nil)
	return machine.Link{Body: p.fill, Texts: p.strings}
}

func (p *template) fill(t *machine.Thread, values machine.Args) (heap.Value, error) {
	var room [16]piece
	var digits [96]byte
	pieces, scratch := append(room[:0], p.texts[0]), digits[:0]
	for i, v := range values {
		var next piece
		switch start := len(scratch); p.kinds[i] {
		case heap.KindRef, heap.KindFloat, heap.KindDouble:
			text, err := p.stringOf(t, p.kinds[i], v)
			if err != nil {
				return heap.Value{}, err
			}
			next = pieceOf(t.VM(), text)
		case heap.KindBoolean:
			scratch = strconv.AppendBool(scratch, v.Bool())
			next.content = scratch[start:]
		case heap.KindChar:
			if scratch = append(scratch, byte(v.Bits)); v.Bits > math.MaxUint8 {
				scratch, next.wide = append(scratch, byte(v.Bits>>8)), true
			}
			next.content = scratch[start:]
		default:
			scratch = strconv.AppendInt(scratch, v.Bits, 10)
			next.content = scratch[start:]
		}
		pieces = append(pieces, next, p.texts[i+1])
	}
	return machine.Result(join(t, pieces))
}

func (p *template) stringOf(t *machine.Thread, k heap.Kind, v heap.Value) (*heap.Object, error) {
	m := p.ofObject
	switch {
	case k == heap.KindFloat:
		m = p.ofFloat
	case k == heap.KindDouble:
		m = p.ofDouble
	case v.Ref == nil || v.Ref.Class() == t.VM().StringClass():
		return v.Ref, nil
	}
	text, err := t.Call(m, v)
	return text.Ref, err
}

func join(t *machine.Thread, pieces []piece) (*heap.Object, error) {
	chars, wide := 0, false
	for _, p := range pieces {
		if chars += len(p.content); p.wide {
			chars, wide = chars-len(p.content)/2, true
		}
	}
	s, to, err := t.AllocateString(chars, wide)
	if err != nil {
		return nil, err
	}
	for _, p := range pieces {
		if p.wide == wide {
			to = to[copy(to, p.content):]
			continue
		}
		for i, c := range p.content {
			to[2*i] = c
		}
		to = to[2*len(p.content):]
	}
	return s, nil
}
