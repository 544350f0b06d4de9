package launch

import (
	"context"
	"errors"
	"fmt"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/internal/printable"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/loader"
)

// ErrReported says that a program could not be started, and that standard error says why.
var ErrReported = errors.New("the program could not be started")

// mainClassOf loads the main class through the program's own loader. The JDK's
// launcher knows only the system class loader, so failures are worded here, as it would.
func mainClassOf(t *machine.Thread, p Program) (*heap.Class, error) {
	vm := t.VM()
	object, err := t.Mount(p.Loader)
	if err != nil {
		return nil, err
	}
	contextLoaderField(vm).SetRef(t.Object, object)

	name := printable.String(p.Class)
	def, err := p.Loader.Load(t.Context, classfile.EncodeString(classfile.InternalName(p.Class)))
	if failure, ok := errors.AsType[*loader.Error](err); ok && failure.Kind != loader.NoClassDefFoundError && errors.Is(err, loader.ErrLinkage) {
		return nil, report(t, "LinkageError occurred while loading main class "+name+"\n\t", err)
	} else if err != nil {
		return nil, report(t, "Could not find or load main class "+name+"\nCaused by: ", err)
	}
	if err := def.Link(t.Context); err != nil {
		return nil, report(t, "Unable to initialize main class "+name+"\nCaused by: ", err)
	}
	c := vm.Heap.ClassOf(def)
	if _, err := findMain(vm, c); err != nil {
		fmt.Fprintf(vm.Options.Stderr, "Error: Main method not found in class %s, please define the main method as:\n"+
			"   public static void main(String[] args)\n", name)
		return nil, ErrReported
	}
	return c, nil
}

func report(t *machine.Thread, headline string, err error) error {
	thrown, isJava := errors.AsType[*machine.Exception](t.AsException(err))
	if !isJava {
		return err
	}
	fmt.Fprintln(t.VM().Options.Stderr, "Error: "+headline+thrown.Error())
	return ErrReported
}

func contextLoaderField(vm *machine.VM) *heap.Field {
	return vm.JDKClass("java/lang/Thread").Field("contextClassLoader")
}

// HasContextLoader reports whether l is the context loader of a live thread.
func HasContextLoader(t *machine.Thread, l *loader.Loader) bool {
	return t.VM().LoaderOf(contextLoaderField(t.VM()).Ref(t.Object)) == l
}

// Interrupt interrupts the live threads that are chosen.
func Interrupt(vm *machine.VM, chosen func(*machine.Thread) bool) error {
	return vm.OnBehalfOf(context.Background(), func(t *machine.Thread) error {
		for _, object := range vm.PlatformThreads() {
			if target := machine.ThreadOfObject(object); target != nil && target != t && chosen(target) {
				if _, err := t.CallMethod("java/lang/Thread", "interrupt", "()V", heap.Ref(object)); errors.Is(err, machine.ErrHalted) {
					return err // what an overriding method throws is its own affair
				}
			}
		}
		return nil
	})
}
