package instrument

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/internal/printable"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// Module is the one that agents need in the boot layer.
const Module = "java.instrument"

// Premain starts the agents of -javaagent, whose boot paths the VM already has. What one throws is printed.
func Premain(t *machine.Thread, jars []Jar) error {
	for _, jar := range jars {
		err := appendToSystemLoader(t, jar.Path)
		if err == nil {
			err = jar.start(t, "loadClassAndCallPremain", false)
		}
		if printed(t, err) {
			return fmt.Errorf("processing of -javaagent failed: the agent in %s did not start", jar.Path)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// A Status is the answer to a tool that has asked for an agent to be loaded.
type Status int

// The statuses, numbered as the attach protocol has them.
const (
	Started Status = 0
	BadJar  Status = 100
	NoPath  Status = 101
	Failed  Status = 102
)

// errDisabled reports that the VM's options forbid Agentmain.
var errDisabled = errors.New("Dynamic agent loading is not enabled. Use -XX:+EnableDynamicAgentLoading to launch target VM.") //nolint:staticcheck,revive // HotSpot's words

// Agentmain starts the agent of "JAR" or "JAR=OPTIONS" in a running VM. Unless that
// succeeds, standard error says why not.
func Agentmain(t *machine.Thread, argument string) (Status, error) {
	vm, choice := t.VM(), dynamicLoadingOption(t.VM())
	if strings.HasPrefix(choice, "-XX:-") {
		return Failed, errDisabled
	}
	jar, err := OpenJar(argument, attachHeader)
	if err != nil {
		for line := range strings.SplitSeq(err.Error(), "\n") {
			fmt.Fprintln(vm.Options.Stderr, printable.String(line))
		}
		return BadJar, nil
	}
	if err = appendToSystemLoader(t, jar.Path); printed(t, err) {
		return NoPath, nil
	}
	if err == nil && vm.JDKClass(implClass) == nil {
		_, err = t.CallStatic("jdk/internal/module/Modules", "loadModule", "(Ljava/lang/String;)Ljava/lang/Module;", heap.Ref(vm.NewString(Module)))
	}
	if err == nil {
		jar.extendBootPath(vm)
		err = jar.start(t, "loadClassAndCallAgentmain", choice == "")
	}
	if printed(t, err) {
		fmt.Fprintln(vm.Options.Stderr, "Agent failed to start!")
		return Failed, nil
	}
	return Started, err
}

// dynamicLoadingOption returns the last option that allows or forbids agents to attach, or "".
func dynamicLoadingOption(vm *machine.VM) string {
	for _, option := range slices.Backward(vm.Options.Arguments) {
		if option == "-XX:+EnableDynamicAgentLoading" || option == "-XX:-EnableDynamicAgentLoading" {
			return option
		}
	}
	return ""
}

// startLauncherAgent starts the agent of an executable jar, which is on the class path already.
func startLauncherAgent(t *machine.Thread, path string) error {
	jar, err := openJar(path, new(""), launcherHeader)
	if err != nil {
		return t.Throw(machine.InternalError, "agent load/agentmain failed: "+err.Error())
	}
	jar.extendBootPath(t.VM())
	if err = jar.start(t, "loadClassAndCallAgentmain", false); printed(t, err) { // the launcher would not say why
		return t.Throw(machine.InternalError, "agent load/agentmain failed")
	}
	return err
}

func (j Jar) extendBootPath(vm *machine.VM) {
	for _, file := range j.BootPath {
		_ = vm.System.BootPath().AppendFile(file) // java skips what it cannot open
	}
}

// start gives the agent its Instrumentation, and has that call the agent's class.
func (j Jar) start(t *machine.Thread, method string, unannounced bool) error {
	vm, a := t.VM(), &agent{Jar: j}
	descriptor, args := "(JZZ)V", []heap.Value{heap.Long(enlist(vm, a)), heap.Bool(j.canRedefine), heap.Bool(j.canPrefix)}
	if vm.Release.WarnsOfAttachedAgents() {
		descriptor, args = "(JZZZ)V", append(args, heap.Bool(unannounced))
	}
	object, err := t.Construct(implClass, descriptor, args...)
	if err != nil {
		return err
	}
	a.object.Store(object)
	var options *heap.Object
	if j.options != nil {
		options = vm.NewString(*j.options)
	}
	_, err = t.CallMethod(implClass, method, "(Ljava/lang/String;Ljava/lang/String;)V", heap.Ref(object), heap.Ref(vm.NewString(j.class)), heap.Ref(options))
	return err
}

// appendToSystemLoader uses the method that Instrumentation's specification asks of a system class loader.
func appendToSystemLoader(t *machine.Thread, path string) error {
	system, err := t.CallStatic("java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;")
	if err != nil {
		return err
	}
	m := system.Ref.Class().Method("appendToClassPathForInstrumentation", "(Ljava/lang/String;)V")
	if m == nil || m.Def.IsStatic() {
		return t.Throw(machine.UnsupportedOperationException,
			fmt.Sprintf("the system class loader, a %s, has no method appendToClassPathForInstrumentation(String)", system.Ref.Class()))
	}
	_, err = t.Call(m, system, heap.Ref(t.VM().NewString(path)))
	return err
}

// printed prints an error with its stack trace, and reports true, if it is a Java exception.
func printed(t *machine.Thread, err error) bool {
	thrown, isJava := errors.AsType[*machine.Exception](t.AsException(err))
	if isJava {
		fmt.Fprintf(t.VM().Options.Stderr, "Exception in thread \"%s\" ", t.Name())
		_, _ = t.CallMethod("java/lang/Throwable", "printStackTrace", "()V", heap.Ref(thrown.Object)) // there is nobody left to tell
	}
	return isJava
}
