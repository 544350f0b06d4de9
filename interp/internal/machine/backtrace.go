package machine

import (
	"cmp"
	"fmt"
	"iter"
	"strconv"
	"strings"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
)

// MaxTraceDepth is how many frames a stack trace keeps, as on HotSpot.
const MaxTraceDepth = 1024

// Line numbers that are none, as StackTraceElement has them.
const (
	UnknownLine = -1
	NativeLine  = -2
)

// A Frame is a method and the place at which it stood.
type Frame struct {
	Code *heap.Code
	PC   int
}

// Method is the method that the frame runs.
func (f Frame) Method() *heap.Method { return f.Code.Method }

// Line is the source line.
func (f Frame) Line() int {
	def := f.Method().Def
	if def.Flags().Has(classfile.AccNative) {
		return NativeLine
	}
	code, _ := cmp.Or(f.Code.Member, def.Member()).Code()
	return code.Line(f.PC)
}

// Frames yields the thread's frames, hidden ones too, from the top down. Another
// thread must call it from Inspect.
func (t *Thread) Frames() iter.Seq[Frame] {
	return func(yield func(Frame) bool) {
		var above *heap.Method
		for fr := range t.Stack.Frames() {
			m := fr.Code.Method
			if m == above && fr.Code.IsStub() { // a replacement that called its original
				continue
			}
			if above = m; !yield(Frame{fr.Code, fr.In.PC()}) {
				return
			}
		}
	}
}

// FramesWithSlots yields the frames of methods with their slots, which start with the arguments.
func (t *Thread) FramesWithSlots() iter.Seq2[Frame, []heap.Value] {
	return func(yield func(Frame, []heap.Value) bool) {
		for fr, slots := range t.Stack.FramesWithSlots() {
			if !yield(Frame{fr.Code, fr.In.PC()}, slots) {
				return
			}
		}
	}
}

// Backtrace returns up to limit frames that are not hidden, from the top down.
func (t *Thread) Backtrace(limit int) []Frame { return t.backtrace(limit, nil).frames }

// A backtrace is what a throwable records.
type backtrace struct {
	frames    []Frame
	hiddenTop bool // the first of the frames is not the one that made the throwable
}

// backtrace leaves out the frames that are making a throwable of class c, unless that is nil.
func (t *Thread) backtrace(limit int, c *heap.Class) backtrace {
	trace, hiddenTop := make([]Frame, 0, min(limit, t.Stack.Depth())), false
	for f := range t.Frames() {
		m := f.Method()
		if c != nil && len(trace) == 0 && c.IsSubtypeOf(m.Class) && (m.Def.Name() == "<init>" || m.Def.Name() == "fillInStackTrace") {
			continue
		}
		if len(trace) == limit {
			break
		}
		if !m.Hidden {
			trace = append(trace, f)
		} else if len(trace) == 0 {
			c, hiddenTop = nil, true
		}
	}
	return backtrace{trace, hiddenTop}
}

// FillInStackTrace records the thread's frames in a throwable.
func (t *Thread) FillInStackTrace(throwable *heap.Object) {
	t.recordBacktrace(throwable, t.backtrace(MaxTraceDepth, throwable.Class()))
}

func (t *Thread) recordBacktrace(throwable *heap.Object, trace backtrace) {
	k := &t.vm.known
	k.backtrace.SetRef(throwable, heap.Box(k.object, trace))
	k.backtraceDepth.Set(throwable, heap.Int(len(trace.frames)))
}

// BacktraceOf returns the frames that a throwable recorded. It takes the
// throwable or, as newer releases pass it, the content of its backtrace field.
func (vm *VM) BacktraceOf(o *heap.Object) []Frame {
	if o.InstanceOf(vm.known.throwable) {
		o = vm.known.backtrace.Ref(o)
	}
	if o == nil {
		return nil
	}
	return heap.Unbox[backtrace](o).frames
}

// OriginOf returns the frame that made a throwable, unless that is hidden or was not recorded.
func (vm *VM) OriginOf(throwable *heap.Object) (Frame, bool) {
	frames := vm.BacktraceOf(throwable)
	if len(frames) == 0 || heap.Unbox[backtrace](vm.known.backtrace.Ref(throwable)).hiddenTop {
		return Frame{}, false
	}
	return frames[0], true
}

// IsReflective reports whether a method only carries a call from reflection or a
// method handle to its target, so that it does not count as a caller.
func IsReflective(m *heap.Method) bool {
	name := m.Class.Def.Name()
	if !m.Class.Def.IsTrusted() {
		return false
	}
	if name == "java/lang/reflect/Method" && m.Def.Name() == "invoke" {
		return true
	}
	for c := m.Class; c != nil; c = c.Super {
		if c.Def.Name() == "jdk/internal/reflect/MethodAccessorImpl" {
			return true
		}
	}
	return m.Hidden && m.HasAnnotation("Ljava/lang/invoke/LambdaForm$Compiled;")
}

// String is the frame as a stack trace shows it, less the module.
func (f Frame) String() string {
	m := f.Method()
	place := cmp.Or(m.Class.Def.File().SourceFile(), "Unknown Source")
	if line := f.Line(); line == NativeLine {
		place = "Native Method"
	} else if line != UnknownLine {
		place += ":" + strconv.Itoa(line)
	}
	return fmt.Sprintf("%s.%s(%s)", m.Class, m.Def.Name(), place)
}

// Report describes the throwable, its frames and its causes, without running Java code.
func (e *Exception) Report() string {
	const maxCauses = 16 // a chain may be a cycle
	var text strings.Builder
	for i := 0; e != nil && i < maxCauses; e, i = e.Cause(), i+1 {
		if i > 0 {
			text.WriteString("\nCaused by: ")
		}
		text.WriteString(e.Error())
		for _, frame := range e.vm.BacktraceOf(e.Object) {
			text.WriteString("\n\tat " + frame.String())
		}
	}
	return text.String()
}
