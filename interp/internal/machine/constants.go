package machine

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/loader"
)

const (
	handleNatives = "java/lang/invoke/MethodHandleNatives"
	objectType    = "Ljava/lang/Object;"
)

// A constantKey names a dynamically computed constant or call site. A call site
// is keyed by its bytecode too, since each links by itself (JVMS §5.4.3).
type constantKey struct {
	pool   *loader.Pool
	index  int
	method *classfile.Member
	pc     int
}

type constant struct {
	value heap.Value
	err   error
}

// once resolves a constant so that all threads get the first result, or the first LinkageError.
func (t *Thread) once(key constantKey, compute func() (heap.Value, error)) (heap.Value, error) {
	state := stateOf(t.vm.Heap.ClassOf(key.pool.Holder()))
	state.Lock()
	known, ok := state.constants[key]
	state.Unlock()
	if ok {
		return known.value, t.throwAgain(known.err, key)
	}
	value, err := compute()
	if err = t.AsException(err); err != nil && !errors.Is(err, loader.ErrLinkage) {
		return value, err
	}
	state.Lock()
	defer state.Unlock()
	if known, ok := state.constants[key]; ok {
		return known.value, known.err
	}
	if state.constants == nil {
		state.constants = map[constantKey]constant{}
	}
	state.constants[key] = constant{value, err}
	return value, err
}

// name is what HotSpot calls a constant whose failure had no message.
func (k constantKey) name() string {
	switch constants := k.pool.File().Pool; constants.Tag(k.index) {
	case classfile.TagDynamic:
		return constants.Dynamic(k.index).Name
	case classfile.TagMethodHandle:
		return constants.MemberRef(constants.MethodHandle(k.index).RefIndex).Name
	default:
		return constants.MethodType(k.index)
	}
}

// throwAgain repeats a failure as a new throwable of the same class, message and cause.
func (t *Thread) throwAgain(err error, key constantKey) error {
	first, ok := errors.AsType[*Exception](err)
	if !ok || first.Object.Class().Def.Loader() != t.vm.System.Bootstrap() {
		return err
	}
	again := t.Throw(first.Object.Class().Def.Name(), cmp.Or(first.Message(), key.name()))
	if cause := first.Cause(); cause != nil {
		return t.withCause(again, cause)
	}
	return again
}

// loadConstant resolves a loadable constant (JVMS §5.1).
func (t *Thread) loadConstant(pool *loader.Pool, index int) (v heap.Value, k heap.Kind, err error) {
	constants, key := pool.File().Pool, constantKey{pool: pool, index: index}
	switch constants.Tag(index) {
	case classfile.TagInteger:
		return heap.Int(constants.Int(index)), heap.KindInt, nil
	case classfile.TagFloat:
		return heap.Float(constants.Float(index)), heap.KindFloat, nil
	case classfile.TagLong:
		return heap.Long(constants.Long(index)), heap.KindLong, nil
	case classfile.TagDouble:
		return heap.Double(constants.Double(index)), heap.KindDouble, nil
	case classfile.TagString:
		v.Ref = t.vm.Literal(t.vm.Heap.ClassOf(pool.Holder()), constants.String(index))
	case classfile.TagClass:
		var def *loader.Class
		def, err = pool.Class(t.Context, index)
		v.Ref = t.vm.MirrorOf(def)
	case classfile.TagMethodType:
		v, err = t.once(key, func() (heap.Value, error) { return t.methodType(pool.Holder(), constants.MethodType(index)) })
	case classfile.TagMethodHandle:
		v, err = t.once(key, func() (heap.Value, error) { return t.methodHandle(pool, index) })
	default:
		v, err = t.once(key, func() (heap.Value, error) { return t.dynamicConstant(pool, index) })
		return v, heap.KindOf(constants.Dynamic(index).Descriptor), err
	}
	return v, heap.KindRef, err
}

// methodType resolves a descriptor to a java.lang.invoke.MethodType (JVMS §5.4.3.5).
func (t *Thread) methodType(c *loader.Class, descriptor string) (heap.Value, error) {
	params, result, err := t.Signature(c, descriptor)
	if err != nil {
		return heap.Value{}, err
	}
	for _, mirror := range append([]*heap.Object{result}, params.Refs()...) {
		if def := definitionOf(mirror); !def.IsPrimitive() {
			if err := c.CheckAccess(def); err != nil {
				return heap.Value{}, err
			}
		}
	}
	return t.CallStatic(handleNatives, "findMethodHandleType", "(Ljava/lang/Class;[Ljava/lang/Class;)Ljava/lang/invoke/MethodType;",
		heap.Ref(result), heap.Ref(params))
}

// typeOfDescriptor gives a MethodType for a method descriptor, and a Class for a field's.
func (t *Thread) typeOfDescriptor(c *loader.Class, descriptor string) (heap.Value, error) {
	if descriptor[0] == '(' {
		return t.methodType(c, descriptor)
	}
	def, err := t.TypeIn(c, classfile.Type(descriptor))
	return heap.Ref(t.vm.MirrorOf(def)), err
}

func (t *Thread) methodHandle(pool *loader.Pool, index int) (heap.Value, error) {
	handle := pool.File().Pool.MethodHandle(index)
	ref, holder := pool.File().Pool.MemberRef(handle.RefIndex), pool.Holder()
	owner, err := pool.Owner(t.Context, handle.RefIndex)
	if err == nil {
		err = t.resolveHandleMember(pool, owner, index)
	}
	if err != nil {
		return heap.Value{}, err
	}
	memberType, err := t.typeOfDescriptor(holder, ref.Descriptor)
	if err != nil {
		return heap.Value{}, err
	}
	return t.CallStatic(handleNatives, "linkMethodHandleConstant",
		"(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;)Ljava/lang/invoke/MethodHandle;",
		heap.Ref(t.vm.MirrorOf(holder)), heap.Int(int(handle.Kind)), heap.Ref(t.vm.MirrorOf(owner)),
		heap.Ref(t.vm.Literal(t.vm.Heap.ClassOf(holder), ref.Name)), memberType)
}

// resolveHandleMember comes before the classes of the member's descriptor are loaded (JVMS §5.4.3.5).
func (t *Thread) resolveHandleMember(pool *loader.Pool, owner *loader.Class, index int) (err error) {
	handle := pool.File().Pool.MethodHandle(index)
	ref, holder := pool.File().Pool.MemberRef(handle.RefIndex), pool.Holder()
	switch isInterface := ref.Tag == classfile.TagInterfaceMethodref; {
	case ref.Tag == classfile.TagFieldref:
		_, err = loader.ResolveField(t.Context, holder, owner, ref.Name, ref.Descriptor, handle.Kind)
	case isInterface != owner.IsInterface():
		is, should := "CONSTANT_MethodRef", "CONSTANT_InterfaceMethodRef"
		if isInterface {
			is, should = should, is
		}
		var params []string
		for param := range classfile.ParamTypes(ref.Descriptor) {
			params = append(params, param.String())
		}
		err = &loader.Error{Kind: loader.IncompatibleClassChangeError, Message: fmt.Sprintf(
			"Inconsistent constant pool data in classfile for class %s. Method '%s %s(%s)' at index %d is %s and should be %s",
			owner.Name(), classfile.ReturnType(ref.Descriptor), ref.Name, strings.Join(params, ", "), index, is, should)}
	default:
		_, err = loader.ResolveMethod(t.Context, holder, owner, ref.Name, ref.Descriptor, handle.Kind)
	}
	return err
}

func (t *Thread) dynamicConstant(pool *loader.Pool, index int) (heap.Value, error) {
	// A constant may be its own bootstrap argument, with no Java frame in between.
	t.reentries++
	defer func() { t.reentries-- }()
	if t.reentries >= t.maxReentries() {
		return heap.Value{}, t.ThrowStackOverflow()
	}
	boxed, err := t.bootstrap(pool, index, "linkDynamicConstant", ")"+objectType)
	if k := heap.KindOf(pool.File().Pool.Dynamic(index).Descriptor); err == nil && k != heap.KindRef {
		v, _ := t.vm.Unbox(boxed.Ref)
		return v, nil
	}
	return boxed, err
}

// bootstrap has the JDK run the bootstrap method of a constant or call site
// (JVMS §5.4.3.6). The linker's descriptor ends in rest, for the arguments in more.
func (t *Thread) bootstrap(pool *loader.Pool, index int, linker, rest string, more ...heap.Value) (heap.Value, error) {
	dynamic, holder := pool.File().Pool.Dynamic(index), t.vm.Heap.ClassOf(pool.Holder())
	specifier := bootstrapSpecifier(pool, dynamic)
	method, _, err := t.loadConstant(pool, specifier.Handle)
	if err != nil {
		return heap.Value{}, err
	}
	siteType, err := t.typeOfDescriptor(holder.Def, dynamic.Descriptor)
	if err != nil {
		return heap.Value{}, err
	}
	static, err := t.staticArguments(pool, specifier.Args)
	if err != nil {
		return heap.Value{}, err
	}
	args, descriptor := []heap.Value{heap.Ref(t.vm.Mirror(holder))}, "("+objectType
	if t.vm.Release.PassesPoolIndexToLinker() {
		args, descriptor = append(args, heap.Int(index)), descriptor+"I"
	}
	args = append(args, method, heap.Ref(t.vm.Literal(holder, dynamic.Name)), siteType, heap.Ref(static))
	return t.CallStatic(handleNatives, linker, descriptor+strings.Repeat(objectType, 4)+rest, append(args, more...)...)
}

func bootstrapSpecifier(pool *loader.Pool, dynamic classfile.Dynamic) classfile.BootstrapMethod {
	state := stateOf(pool.Holder().Peer().(*heap.Class))
	state.Lock()
	defer state.Unlock()
	if state.bootstrapsOf != pool {
		state.bootstraps, _ = pool.File().BootstrapMethods() // the format check has read them
		state.bootstrapsOf = pool
	}
	return state.bootstraps[dynamic.Bootstrap]
}

// staticArguments resolves a bootstrap method's arguments to an Object array, or to null if there are none.
func (t *Thread) staticArguments(pool *loader.Pool, indexes []int) (*heap.Object, error) {
	if len(indexes) == 0 {
		return nil, nil
	}
	array := t.vm.ArrayOf(heap.KindRef).AllocateArray(len(indexes))
	for i, index := range indexes {
		v, k, err := t.loadConstant(pool, index)
		if err == nil {
			array.Refs()[i], err = t.Box(k, v)
		}
		if err != nil {
			return nil, err
		}
	}
	return array, nil
}
