package instrument

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/lang"
	"github.com/gojvm/gojvm/loader"
)

// A change is a class with its new class file, or with nil to retransform it.
type change struct {
	class *heap.Class
	data  []byte
}

func isModifiable(c *heap.Class) bool {
	return c.Def.IsModifiable() && (c.Def.Name() != "jdk/internal/vm/Continuation" || c.Def.Loader().Parent() != nil)
}

func retransformClasses(t *machine.Thread, a machine.Args) (heap.Value, error) {
	var changes []change
	for _, mirror := range a.Ref(2).Refs() {
		if mirror == nil {
			return machine.Void(t.ThrowNull())
		}
		changes = append(changes, change{class: heap.ClassOfMirror(mirror)})
	}
	return machine.Void(apply(t, changes))
}

func redefineClasses(t *machine.Thread, a machine.Args) (heap.Value, error) {
	var changes []change
	for _, definition := range a.Ref(2).Refs() {
		if definition == nil {
			return machine.Void(t.ThrowNull())
		}
		class, file := definition.Class().Field("mClass").Ref(definition), definition.Class().Field("mClassFile").Ref(definition)
		changes = append(changes, change{heap.ClassOfMirror(class), append([]byte{}, file.Bytes()...)})
	}
	return machine.Void(apply(t, changes))
}

// apply makes all of the changes, or none.
func apply(t *machine.Thread, changes []change) error {
	var locks []*heap.Object
	for _, c := range changes {
		if !isModifiable(c.class) {
			return t.Throw("java/lang/instrument/UnmodifiableClassException", "")
		}
		locks = append(locks, lockOf(t.VM(), c.class))
	}
	slices.SortFunc(locks, func(a, b *heap.Object) int { return cmp.Compare(a.Address(), b.Address()) })
	return holding(t, locks, func() error {
		checked := make([]loader.Redefinition, len(changes))
		for i, c := range changes {
			var err error
			if checked[i], err = c.check(t); err != nil {
				return err
			}
		}
		t.VM().Redefine(checked)
		return nil
	})
}

type classHistory struct {
	// lock is held from when the class is offered until the outcome is committed,
	// so that the last change to be committed is also the last that transformers made.
	lock  atomic.Pointer[heap.Object]
	woven bool // it has at some time been other than its basis
}

func lockOf(vm *machine.VM, c *heap.Class) *heap.Object {
	lock := &machine.ClassData[classHistory](c).lock
	lock.CompareAndSwap(nil, vm.ObjectClass().Allocate())
	return lock.Load()
}

func holding(t *machine.Thread, locks []*heap.Object, body func() error) error {
	if len(locks) == 0 {
		return body()
	}
	return t.Synchronized(locks[0], func() error { return holding(t, locks[1:], body) })
}

// check runs the transformers, and has the loader judge what they make.
func (c change) check(t *machine.Thread) (loader.Redefinition, error) {
	def := c.class.Def
	if err := def.Link(t.Context); err != nil {
		return loader.Redefinition{}, throwInstead(t, err, machine.InternalError, invalidClass)
	} else if machine.FailedToInitialize(c.class) {
		return loader.Redefinition{}, t.Throw(machine.InternalError, invalidClass)
	}
	o := offer{
		loader: def.Loader(), name: def.Name(), module: def.Module(), redefined: t.VM().Mirror(c.class),
		domain: func(t *machine.Thread) (*heap.Object, error) { return lang.ProtectionDomain(t, c.class) },
	}
	basis := def.Basis()
	if c.data != nil {
		changed, err := lasting.run(t, o, c.data)
		if err != nil {
			return loader.Redefinition{}, err
		}
		basis = orElse(changed, c.data)
	}
	changed, err := undoable.run(t, o, basis)
	if err != nil {
		return loader.Redefinition{}, err
	}
	data, history := orElse(changed, basis), machine.ClassData[classHistory](c.class)
	history.woven = history.woven || !bytes.Equal(def.Basis(), def.File().Bytes())
	if history.woven && t.VM().Release.KeepsFirstBasis() {
		basis = def.Basis()
	}
	redefinition, err := def.Redefine(t.Context, data, basis)
	return redefinition, refusal(t, err)
}

func orElse(data, otherwise []byte) []byte {
	if data == nil {
		return otherwise
	}
	return data
}

const invalidClass = "class redefinition failed: invalid class"

// refusal throws what HotSpot does for a class file that the loader has refused.
func refusal(t *machine.Thread, err error) error {
	switch failure, _ := errors.AsType[*loader.Error](err); {
	case failure == nil:
	case failure.Kind == loader.UnsupportedOperationException:
		return err
	case failure.Kind == loader.NoClassDefFoundError && failure.Target == "":
		return throwInstead(t, err, classfile.InternalName(failure.Kind), "class names don't match")
	case failure.Kind == loader.ClassFormatError || failure.Kind == loader.UnsupportedClassVersionError:
		return throwInstead(t, err, classfile.InternalName(failure.Kind), "")
	}
	return throwInstead(t, err, classfile.InternalName(loader.VerifyError), "")
}

// throwInstead keeps the reason, which HotSpot drops, as the cause. Nil stays nil.
func throwInstead(t *machine.Thread, err error, class, message string) error {
	err = t.AsException(err)
	reason, isJava := errors.AsType[*machine.Exception](err)
	if !isJava || reason.IsA("java/lang/VirtualMachineError") {
		return err
	}
	err = t.Throw(class, message)
	if thrown, ok := errors.AsType[*machine.Exception](err); ok {
		t.VM().JDKClass("java/lang/Throwable").Field("cause").SetRef(thrown.Object, reason.Object)
	}
	return err
}
