package lang

import (
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

const elementClass = "java/lang/StackTraceElement"

func registerThrowable(r *machine.Registry) {
	r.Class("java/lang/Throwable", func(b *machine.Bindings) {
		b.Leaf("fillInStackTrace(I)Ljava/lang/Throwable;", func(t *machine.Thread, a machine.Args) heap.Value {
			t.FillInStackTrace(a.Ref(0))
			return a[0]
		})
	})
	r.Class(elementClass, func(b *machine.Bindings) {
		b.Native("initStackTraceElements", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			frames, elements := b.VM.BacktraceOf(a.Ref(1)), a.Ref(0).Refs()
			if len(frames) != len(elements) {
				return machine.Void(t.Throw(machine.IndexOutOfBoundsException, ""))
			}
			for i, frame := range frames {
				FillStackTraceElement(b.VM, elements[i], frame)
			}
			return heap.Value{}, nil
		})
	})
}

// NewStackTrace makes a StackTraceElement array.
func NewStackTrace(t *machine.Thread, frames []machine.Frame) (*heap.Object, error) {
	c, err := t.InitializedClass(elementClass)
	if err != nil {
		return nil, err
	}
	trace := c.ArrayOf().AllocateArray(len(frames))
	for i, frame := range frames {
		trace.Refs()[i] = c.Allocate()
		FillStackTraceElement(t.VM(), trace.Refs()[i], frame)
	}
	return trace, nil
}

// FillStackTraceElement describes a frame.
func FillStackTraceElement(vm *machine.VM, element *heap.Object, frame machine.Frame) {
	o, c := instance{element}, frame.Method().Class
	literal := func(field, text string) {
		if text != "" {
			o.setRef(field, vm.Literal(c, text))
		}
	}
	o.setRef("declaringClassObject", vm.Mirror(c))
	literal("declaringClass", c.String())
	literal("methodName", frame.Method().Def.Name())
	literal("fileName", c.Def.File().SourceFile())
	literal("moduleName", c.Def.Module().Name())
	literal("moduleVersion", c.Def.Module().Version())
	o.set("lineNumber", heap.Int(frame.Line()))
	if loaderObject := machine.LoaderObject(c.Def.Loader()); loaderObject != nil {
		o.set("classLoaderName", vm.JDKClass("java/lang/ClassLoader").Field("name").Get(loaderObject))
	}
}
