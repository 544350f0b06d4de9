package bootstraps

import (
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/loader"
)

// The flags of LambdaMetafactory.altMetafactory.
const (
	flagSerializable = 1 << iota
	flagMarkers
	flagBridges
)

// lambdaNumbers counts a VM's lambda classes, for their names.
type lambdaNumbers struct{ atomic.Int64 }

// A lambda is what the metafactory is asked for.
type lambda struct {
	*site
	factory      signature // from the captured values to the interface
	erased       []string  // the descriptors of the interface method and its bridges
	instantiated string
	interfaces   []string
	serializable bool

	kind   classfile.RefKind
	ref    classfile.MemberRef
	target *loader.Method
	callee signature // of the target, as a method handle has it
}

func (s *site) lambda(alternative bool) machine.Link {
	// Only the JDK's metafactory knows the properties by which it dumps its classes, or delays their initialization.
	for _, property := range [...]string{
		"jdk.internal.lambda.dumpProxyClasses", "jdk.invoke.LambdaMetafactory.dumpProxyClassFiles",
		"jdk.internal.lambda.disableEagerInitialization", "jdk.invoke.MethodHandle.dumpClassFiles",
	} {
		if _, isSet := s.VM().Options.Properties[property]; isSet {
			return machine.Link{}
		}
	}
	l := &lambda{site: s, factory: s.resolve(s.Descriptor), erased: []string{s.constants.MethodType(s.take(classfile.TagMethodType))}}
	l.resolveTarget(s.constants.MethodHandle(s.take(classfile.TagMethodHandle)))
	l.instantiated = s.constants.MethodType(s.take(classfile.TagMethodType))
	if s.declined || !s.require(l.factory.result.IsInterface()) {
		return machine.Link{}
	}
	l.interfaces = []string{l.factory.result.Name()}
	if alternative {
		l.readOptions()
	}
	l.settleSerializable()
	c := l.define()
	if c == nil {
		return machine.Link{}
	}
	if len(c.Fields) == 0 {
		return machine.Link{Constant: c.Allocate()}
	}
	return machine.Link{Captures: c, Body: func(t *machine.Thread, captured machine.Args) (heap.Value, error) {
		o, err := t.NewObject(c)
		for i := 0; i < len(captured) && err == nil; i++ {
			c.Fields[i].Set(o, captured[i])
		}
		return heap.Ref(o), err
	}}
}

func (l *lambda) resolveTarget(handle classfile.MethodHandle) {
	if !l.require(handle.Kind >= classfile.RefInvokeVirtual) {
		return
	}
	host := l.pool.Holder()
	l.kind, l.ref = handle.Kind, l.constants.MemberRef(handle.RefIndex)
	owner, err := l.pool.Owner(l.Context, handle.RefIndex)
	if err == nil {
		l.target, err = loader.ResolveMethod(l.Context, host, owner, l.ref.Name, l.ref.Descriptor, l.kind)
	}
	if !l.require(err == nil && !owner.IsArray()) {
		return
	}
	// The new class is the host's nestmate but not its subclass.
	flags, declarer := l.target.Flags(), l.target.Class()
	l.require(!l.target.IsSignaturePolymorphic() && (l.ref.Tag == classfile.TagInterfaceMethodref) == owner.IsInterface() &&
		(!flags.Has(classfile.AccProtected) || declarer.Package() == host.Package() && declarer.Loader() == host.Loader()) &&
		(l.kind != classfile.RefInvokeSpecial || declarer == host && flags.Has(classfile.AccPrivate)))
	switch l.callee = l.resolve(l.ref.Descriptor); l.kind {
	case classfile.RefInvokeStatic:
	case classfile.RefNewInvokeSpecial:
		l.callee.result = owner
	default:
		l.callee.params = slices.Insert(l.callee.params, 0, owner)
	}
}

func (l *lambda) readOptions() {
	number := func() int { return int(l.constants.Int(l.take(classfile.TagInteger))) }
	flags := number()
	l.serializable = flags&flagSerializable != 0
	if flags&flagMarkers != 0 {
		for n := number(); n > 0 && !l.declined; n-- {
			l.addInterface(l.constants.ClassName(l.take(classfile.TagClass)))
		}
	}
	if flags&flagBridges != 0 {
		for n := number(); n > 0 && !l.declined; n-- {
			l.erased = append(l.erased, l.constants.MethodType(l.take(classfile.TagMethodType)))
		}
	}
}

func (l *lambda) addInterface(name string) {
	if !slices.Contains(l.interfaces, name) {
		l.interfaces = append(l.interfaces, name)
	}
}

// settleSerializable declines a lambda that is serializable only by accident of its interfaces.
func (l *lambda) settleSerializable() {
	serializable := l.VM().JDKClass("java/io/Serializable").Def
	inherits := slices.ContainsFunc(l.interfaces, func(name string) bool {
		c, err := l.pool.Holder().Need(l.Context, name)
		return l.require(err == nil) && c.IsSubtypeOf(serializable)
	})
	if l.require(l.serializable || !inherits) && l.serializable && !inherits {
		l.addInterface(serializable.Name())
	}
}

// define spins, defines and initializes the lambda's class, or returns nil.
func (l *lambda) define() *heap.Class {
	if l.declined {
		return nil
	}
	vm, host := l.VM(), l.pool.Holder()
	name := host.Name() + "$$Lambda"
	if vm.Release.NumbersLambdas() {
		name += "$" + strconv.FormatInt(machine.Shared[lambdaNumbers](vm).Add(1), 10)
	}
	data, err := l.spin(name)
	if !l.require(err == nil) {
		return nil
	}
	def, err := host.Loader().Define(l.Context, name, data, loader.DefineOptions{
		Source: loader.Origin{Location: host.String()}, Domain: vm.Heap.ClassOf(host),
		Hidden: true, Host: host, Nestmate: true, Strong: true, Trusted: host.IsTrusted(),
	})
	if !l.require(err == nil) {
		return nil
	}
	c := vm.Heap.ClassOf(def)
	if c.Strong = true; !l.require(l.Initialize(c) == nil) {
		return nil
	}
	return c
}
