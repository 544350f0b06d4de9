// Package bootstraps links in Go the three kinds of invokedynamic that javac
// emits everywhere: lambdas, string concatenation and record methods. That spares
// a program the start-up of java.lang.invoke.
//
// It takes on only what is plainly valid. Everything else, every error included,
// is left to the JDK's own bootstrap methods, so that programs cannot tell.
package bootstraps

import (
	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/instrument"
	"github.com/gojvm/gojvm/loader"
)

// Register adds the package's linker to a registry.
func Register(r *machine.Registry) { r.Linker = link }

// A site is an invokedynamic instruction that is being linked.
type site struct {
	*machine.Thread
	classfile.Dynamic
	pool      *loader.Pool
	constants *classfile.Pool
	args      []int // the bootstrap arguments not yet taken
	declined  bool
}

func link(t *machine.Thread, pool *loader.Pool, dynamic classfile.Dynamic, bootstrap classfile.BootstrapMethod) machine.Link {
	s := &site{Thread: t, Dynamic: dynamic, pool: pool, constants: pool.File().Pool, args: bootstrap.Args}
	handle := s.constants.MethodHandle(bootstrap.Handle)
	var linker func() machine.Link
	ref := s.constants.MemberRef(handle.RefIndex)
	switch ref.Class + "." + ref.Name {
	case "java/lang/invoke/LambdaMetafactory.metafactory":
		linker = func() machine.Link { return s.lambda(false) }
	case "java/lang/invoke/LambdaMetafactory.altMetafactory":
		linker = func() machine.Link { return s.lambda(true) }
	case "java/lang/invoke/StringConcatFactory.makeConcatWithConstants":
		linker = s.concatenation
	case "java/lang/runtime/ObjectMethods.bootstrap":
		linker = s.recordMethod
	}
	if linker == nil || handle.Kind != classfile.RefInvokeStatic || pool.Holder().IsHidden() {
		return machine.Link{}
	}
	// An agent that has woven a bootstrap method means it to run.
	if instrument.HasChanged(t, ref.Class) ||
		ref.Class == "java/lang/invoke/LambdaMetafactory" && instrument.HasChanged(t, "java/lang/invoke/InnerClassLambdaMetafactory") {
		return machine.Link{}
	}
	if linked := linker(); !s.declined && len(s.args) == 0 {
		return linked
	}
	return machine.Link{}
}

// require declines the site unless a condition holds.
func (s *site) require(condition bool) bool {
	s.declined = s.declined || !condition
	return !s.declined
}

// take returns the pool index of the next bootstrap argument, which must have that tag.
func (s *site) take(tag classfile.Tag) (index int) {
	if s.require(len(s.args) > 0 && s.constants.Tag(s.args[0]) == tag) {
		index, s.args = s.args[0], s.args[1:]
	}
	return index
}

// A signature is a resolved method type.
type signature struct {
	params []*loader.Class
	result *loader.Class
}

// resolve loads the classes of a descriptor, as resolving its method type would (JVMS §5.4.3.5).
func (s *site) resolve(descriptor string) (resolved signature) {
	class := func(t classfile.Type) *loader.Class {
		if !s.require(t != "") {
			return nil
		}
		c, err := s.TypeIn(s.pool.Holder(), t)
		s.require(err == nil && (c.IsPrimitive() || s.pool.Holder().CheckAccess(c) == nil))
		return c
	}
	for param := range classfile.ParamTypes(descriptor) {
		resolved.params = append(resolved.params, class(param))
	}
	resolved.result = class(classfile.ReturnType(descriptor))
	return resolved
}
