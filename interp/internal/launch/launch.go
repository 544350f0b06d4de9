// Package launch finds a program's main method and calls it.
package launch

import (
	"errors"
	"fmt"
	"strings"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/lang"
	"github.com/gojvm/gojvm/loader"
)

const (
	launcherHelper    = "sun/launcher/LauncherHelper"
	mainWithArguments = "([Ljava/lang/String;)V"
)

// The modes of LauncherHelper.checkAndLoadMain.
const (
	byClass = iota + 1
	byJar
	byModule
)

// A Program is a class, a jar, a module or a source file, and arguments.
type Program struct {
	Class, Jar, Module, Source string
	Args                       []string
	Loader                     *loader.Loader
}

// Main runs a program's main method. If it cannot find one, it says why and
// returns ErrReported, or the JDK's launcher says why and ends the VM.
func Main(t *machine.Thread, p Program) error {
	if p.Source != "" {
		p = Program{Module: t.VM().Release.SourceLauncher(), Args: append([]string{p.Source}, p.Args...)}
	}
	c, err := mainClass(t, p)
	if err != nil {
		return err
	}
	return CallMain(t, c, p.Args)
}

func mainClass(t *machine.Thread, p Program) (*heap.Class, error) {
	if p.Loader != nil {
		return mainClassOf(t, p)
	}
	if c := plainMainClass(t, p); c != nil {
		return c, nil
	}
	mode, name := byClass, p.Class
	if p.Jar != "" {
		mode, name = byJar, p.Jar
	} else if p.Module != "" {
		mode, name = byModule, p.Module
	}
	const printToStderr = true
	mirror, err := t.CallStatic(launcherHelper, "checkAndLoadMain", "(ZILjava/lang/String;)Ljava/lang/Class;",
		heap.Bool(printToStderr), heap.Int(mode), heap.Ref(t.VM().NewString(name)))
	if _, thrown := errors.AsType[*machine.Exception](err); thrown { // as for a tampered jar
		fmt.Fprintln(t.VM().Options.Stderr, "Error: A JNI error has occurred, please check your installation and try again")
	}
	return heap.ClassOfMirror(mirror.Ref), err
}

// plainMainClass loads the main class if it has the classic main method and the
// JDK's launcher would have nothing else to do, which saves loading that.
func plainMainClass(t *machine.Thread, p Program) *heap.Class {
	vm, name := t.VM(), p.Class
	if sources := vm.System.ClassPath().Sources(); p.Jar != "" && len(sources) > 0 {
		manifest, _ := sources[0].Manifest()
		for _, header := range []string{"Add-Opens", "Add-Exports", "Launcher-Agent-Class", "Enable-Native-Access", "JavaFX-Application-Class"} {
			if manifest.Get(header) != "" {
				return nil
			}
		}
		name = strings.TrimSpace(manifest.Get("Main-Class"))
	}
	if name == "" || vm.Options.Properties["java.system.class.loader"] != "" {
		return nil
	}
	def, err := vm.System.App().Load(t.Context, classfile.EncodeString(classfile.InternalName(name)))
	if err != nil || def.Link(t.Context) != nil {
		return nil
	}
	if main := def.DeclaredMethod("main", mainWithArguments); main == nil || !main.IsStatic() || !main.Flags().Has(classfile.AccPublic) {
		return nil
	}
	// The JDK's launcher finds main by reflection, which needs the types of every public method.
	for _, m := range def.Methods() {
		if m.Flags().Has(classfile.AccPublic) && m.Name() != "<init>" {
			if _, _, err := t.Signature(def, m.Descriptor()); err != nil {
				return nil
			}
		}
	}
	return vm.Heap.ClassOf(def)
}

// findMain chooses among the methods named main (JLS §12.1.4).
func findMain(vm *machine.VM, c *heap.Class) (*heap.Method, error) {
	main := c.Method("main", mainWithArguments)
	flexible := vm.Release.HasInstanceMain(vm.Options.Loading.Preview)
	if flexible && (main == nil || main.Def.Flags().Has(classfile.AccPrivate)) {
		main = c.Method("main", "()V")
	}
	if main == nil || !flexible && !main.Def.IsStatic() {
		return nil, &loader.Error{Kind: loader.NoSuchMethodError, Message: c.String() + " has no method 'static void main(String[])'"}
	}
	return main, nil
}

// CallMain initializes a class and calls its main method, on a new instance if that is not static.
func CallMain(t *machine.Thread, c *heap.Class, args []string) error {
	vm := t.VM()
	main, err := findMain(vm, c)
	if err != nil {
		return err
	}
	var values []heap.Value
	if main.Def.Descriptor() == mainWithArguments {
		values = append(values, heap.Ref(vm.NewStrings(args)))
	}
	if err := t.Initialize(c); err != nil {
		return err
	}
	if !main.Def.IsStatic() {
		constructor := c.Def.DeclaredMethod("<init>", "()V")
		if constructor == nil {
			return &loader.Error{Kind: loader.NoSuchMethodError, Message: c.String() + " has no constructor without parameters"}
		}
		instance, err := lang.Instantiate(t, c)
		if err == nil {
			_, err = t.Call(vm.Heap.MethodOf(constructor), heap.Ref(instance))
		}
		if err != nil {
			return err
		}
		values = append([]heap.Value{heap.Ref(instance)}, values...)
	}
	_, err = t.Call(main, values...)
	return err
}
