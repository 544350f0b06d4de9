package front

import (
	"strings"
	"sync"

	"github.com/gojvm/gojvm/interp/internal/code"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/jit/ssa"
)

// An intrinsic builds the work of a method of the JDK. If it declines, it has built nothing that matters.
type intrinsic func(b *builder, m *heap.Method, args []*ssa.Value) (result *ssa.Value, ok bool)

// intrinsics are found by class, and then by a method's name with or without its descriptor.
var intrinsics map[string]map[string]intrinsic

// define takes several classes and methods, with spaces between them.
func define(classes, methods string, build intrinsic) {
	for class := range strings.FieldsSeq(classes) {
		if intrinsics[class] == nil {
			intrinsics[class] = map[string]intrinsic{}
		}
		for method := range strings.FieldsSeq(methods) {
			intrinsics[class][method] = build
		}
	}
}

var definedIntrinsics sync.Once

func intrinsicFor(m *heap.Method) intrinsic {
	definedIntrinsics.Do(func() {
		intrinsics = map[string]map[string]intrinsic{}
		defineNumbers()
		defineObjects()
		defineClasses()
		defineStrings()
		defineArrays()
		defineUnsafe()
	})
	methods := intrinsics[m.Class.Def.Name()]
	if methods == nil || m.Class.Def.Loader().Parent() != nil {
		return nil
	}
	if build := methods[m.Def.Name()+m.Def.Descriptor()]; build != nil {
		return build
	}
	return methods[m.Def.Name()]
}

// always is an intrinsic that does not decline.
func always(build func(b *builder, m *heap.Method, args []*ssa.Value) *ssa.Value) intrinsic {
	return func(b *builder, m *heap.Method, args []*ssa.Value) (*ssa.Value, bool) { return build(b, m, args), true }
}

// expect leaves the call to the interpreter unless a condition holds. After that the intrinsic is not used there.
func (b *builder) expect(c condition) { b.guard(c, code.UnusualInput) }

// An attempt is an intrinsic's usual way, with the paths on which the method is called instead.
type attempt struct {
	*builder
	results  choice
	declined []path
}

func (a *attempt) require(c condition) {
	if otherwise := a.fork(c, 1-rare); !otherwise.ended {
		a.declined = append(a.declined, otherwise)
	}
}

func (a *attempt) finish(result *ssa.Value, m *heap.Method, args []*ssa.Value) *ssa.Value {
	a.offer(&a.results, a.typed(result))
	if a.join(a.declined); !a.ended {
		a.offer(&a.results, a.typed(a.callAsLoaded(m, args)))
	}
	return a.choose(&a.results)
}
