package stackwalk

import (
	"sync"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/lang"
)

const frameInfoClass = "java/lang/StackFrameInfo"

// The bits of ClassFrameInfo.flags above the method's modifiers.
const (
	callerSensitiveBit = 1 << 20
	hiddenBit          = 1 << 22
	memberBits         = 1<<24 - 1
)

// frameInfos reads and fills java.lang.StackFrameInfo. That has either a
// MemberName, or flags and a class or ResolvedMethodName.
type frameInfos struct {
	vm                            *machine.VM
	bci, memberName, flags, owner *heap.Field
	resolved                      *heap.Class
}

func frameInfosOf(vm *machine.VM) *frameInfos {
	c := vm.JDKClass(frameInfoClass)
	return &frameInfos{
		vm, c.Field("bci"), c.Field("memberName"), c.Field("flags"), c.Field("classOrMemberName"),
		vm.JDKClass("java/lang/invoke/ResolvedMethodName"),
	}
}

// fill describes a frame in an element of the library's buffer.
func (f *frameInfos) fill(element **heap.Object, frame machine.Frame, classOnly bool) {
	info, m := *element, frame.Method()
	mirror := f.vm.Mirror(m.Class)
	if !classOnly {
		f.bci.Set(info, heap.Int(max(frame.PC, 0)))
	}
	switch {
	case f.memberName != nil && classOnly:
		*element = mirror
		return
	case f.memberName != nil:
		lang.FillMemberName(f.vm, f.memberName.Ref(info), m)
		return
	case classOnly:
		f.owner.SetRef(info, mirror)
	default:
		resolved := f.resolved.Allocate()
		heap.SetPeer(resolved, m)
		f.resolved.Field("vmholder").SetRef(resolved, mirror)
		f.owner.SetRef(info, resolved)
	}
	flags := f.flags.Int(info)&^memberBits | int32(m.Def.Flags())
	if m.Hidden {
		flags |= hiddenBit
	}
	if m.IsCallerSensitive() {
		flags |= callerSensitiveBit
	}
	f.flags.Set(info, heap.Int(flags))
}

func (f *frameInfos) method(info *heap.Object) *heap.Method {
	if f.memberName != nil {
		return f.vm.TargetOf(f.memberName.Ref(info))
	}
	return heap.Peer[heap.Method](f.owner.Ref(info))
}

func bindFrameInfo(b *machine.Bindings) {
	infos := frameInfosOf(b.VM)
	b.Leaf("expandStackFrameInfo", func(_ *machine.Thread, a machine.Args) heap.Value {
		info, m := a.Ref(0), infos.method(a.Ref(0))
		b.Field("name").SetRef(info, b.VM.Literal(m.Class, m.Def.Name()))
		if methodType := b.Field("type"); methodType.Ref(info) == nil {
			methodType.SetRef(info, b.VM.NewString(m.Def.Descriptor()))
		}
		return heap.Value{}
	})
}

func bindElement(b *machine.Bindings) {
	infos := sync.OnceValue(func() *frameInfos { return frameInfosOf(b.VM) }) // most programs that print a trace walk no stack
	b.Leaf("initStackTraceElement", func(_ *machine.Thread, a machine.Args) heap.Value {
		// The method may have no code any more: that of an initializer is not kept.
		frame := machine.Frame{Code: &heap.Code{Method: infos().method(a.Ref(1))}, PC: int(infos().bci.Int(a.Ref(1)))}
		lang.FillStackTraceElement(b.VM, a.Ref(0), frame)
		return heap.Value{}
	})
}
