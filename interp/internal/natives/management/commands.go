//go:build linux

package management

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

const (
	commandInfoClass = "com/sun/management/internal/DiagnosticCommandInfo"
	unknownCommand   = "Unknown diagnostic command"
)

// A command is one of jcmd's, which the DiagnosticCommand MBean offers too. Most ignore their options.
type command struct {
	description, impact string
	hasOptions          bool
	run                 func(t *machine.Thread, out *strings.Builder) error
}

func commands(options ...string) map[string]command {
	return map[string]command{
		"GC.run": {"Collect garbage.", "Medium", false, func(t *machine.Thread, _ *strings.Builder) error {
			t.Collect()
			return nil
		}},
		"Thread.print": {"Print all threads with their stacks.", "Medium", true, func(t *machine.Thread, out *strings.Builder) error {
			return t.Blocking(nil, func() { _ = WriteThreadDump(out, t.VM(), options...) }) // a Builder does not fail
		}},
		"GC.run_finalization": {"Call System.runFinalization.", "Medium", false, func(t *machine.Thread, _ *strings.Builder) error {
			_, err := t.CallStatic("java/lang/System", "runFinalization", "()V")
			return err
		}},
		"GC.class_histogram": {"Count the reachable objects of each class.", "High", true, WriteHistogram},
		"GC.heap_info": {"Print the size of the heap.", "Low", false, func(t *machine.Thread, out *strings.Builder) error {
			vm := t.VM()
			fmt.Fprintf(out, " Go heap   total %dK, used %dK, limit %dK\n", vm.HeapCommitted()>>10, vm.HeapUsed()>>10, vm.Options.MaxHeap>>10)
			return nil
		}},
		"ManagementAgent.start_local": {"Start the JMX connector that tools on this machine use.", "Low", false, func(t *machine.Thread, _ *strings.Builder) error {
			_, err := t.CallStatic("jdk/internal/module/Modules", "loadModule", "(Ljava/lang/String;)Ljava/lang/Module;", heap.Ref(t.VM().NewString(AgentModule)))
			if err == nil {
				_, err = t.CallStatic("jdk/internal/agent/Agent", "startLocalManagementAgent", "()V")
			}
			return err
		}},
		"VM.command_line": {"Print the options and the program that the VM was started with.", "Low", false, func(t *machine.Thread, out *strings.Builder) error {
			given := &t.VM().Options
			fmt.Fprintf(out, "VM Arguments:\njvm_args: %s\njava_command: %s\njava_class_path (initial): %s\n",
				strings.Join(given.Arguments, " "), given.Properties["sun.java.command"], given.Properties["java.class.path"])
			return nil
		}},
		"VM.flags": {"Print the options of HotSpot that have a value here.", "Low", true, func(t *machine.Thread, out *strings.Builder) error {
			var options []string
			for _, f := range flagsOf(t.VM()) {
				options = append(options, f.String())
			}
			fmt.Fprintln(out, strings.Join(options, " "))
			return nil
		}},
		"VM.system_properties": {"Print the system properties.", "Low", false, func(t *machine.Thread, out *strings.Builder) error {
			return WriteProperties(t, out, "serializePropertiesToByteArray")
		}},
		"VM.version": {"Print the versions of the VM and its class library.", "Low", false, func(t *machine.Thread, out *strings.Builder) error {
			fmt.Fprintf(out, "gojvm 64-Bit VM version %s\nJDK %[1]s\n", cmp.Or(t.VM().System.JDK().Version, strconv.Itoa(int(t.VM().Release))))
			return nil
		}},
		"VM.uptime": {"Print how long the VM has run.", "Low", true, func(t *machine.Thread, out *strings.Builder) error {
			fmt.Fprintf(out, "%.3f s\n", time.Since(t.VM().Started).Seconds())
			return nil
		}},
	}
}

// WriteProperties writes what a method of the JDK's VMSupport makes: the text of a properties file.
func WriteProperties(t *machine.Thread, out *strings.Builder, method string) error {
	text, err := t.CallStatic("jdk/internal/vm/VMSupport", method, "()[B")
	if err == nil {
		out.Write(text.Ref.Bytes())
	}
	return err
}

// Execute runs one line of jcmd's.
func Execute(t *machine.Thread, out *strings.Builder, line string) error {
	known, words := commands(strings.Fields(line)...), append(strings.Fields(line), "", "")
	wantsHelp := words[0] == "help"
	if wantsHelp {
		words = words[1:]
	}
	switch c, ok := known[words[0]]; {
	case wantsHelp && words[0] == "":
		fmt.Fprintf(out, "The following commands are available:\n%s\nhelp\n", strings.Join(slices.Sorted(maps.Keys(known)), "\n"))
	case !ok:
		return t.Throw(machine.IllegalArgumentException, unknownCommand)
	case wantsHelp:
		fmt.Fprintf(out, "%s\n%s\n", words[0], c.description)
	default:
		return c.run(t, out)
	}
	return nil
}

func bindCommands(b *machine.Bindings) {
	vm, known := b.VM, commands()
	b.Nothing("setNotificationEnabled") // the set of commands never changes
	b.Leaf("getDiagnosticCommands", func(*machine.Thread, machine.Args) heap.Value {
		return heap.Ref(vm.NewStrings(slices.Sorted(maps.Keys(known))))
	})
	b.Native("getDiagnosticCommandInfo", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		var infos []*heap.Object
		for _, name := range a.Ref(1).Refs() {
			c, ok := known[vm.GoString(name)]
			if !ok {
				return machine.Void(t.Throw(machine.IllegalArgumentException, unknownCommand))
			}
			info, err := c.newInfo(t, name)
			if err != nil {
				return machine.Void(err)
			}
			infos = append(infos, info)
		}
		return heap.Ref(arrayOf(vm, commandInfoClass, infos)), nil
	})
	b.Native("executeDiagnosticCommand", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		var out strings.Builder
		err := Execute(t, &out, vm.GoString(a.Ref(1)))
		return machine.Result(vm.NewString(out.String()), err)
	})
}

// newInfo sets fields, since the constructor differs by release. A command with
// options lists one, which makes its operation take a String array as on HotSpot.
func (c command) newInfo(t *machine.Thread, name *heap.Object) (*heap.Object, error) {
	vm := t.VM()
	text := func(s string) heap.Value { return heap.Ref(vm.NewString(s)) }
	var options []*heap.Object
	if c.hasOptions {
		option, err := t.Construct("com/sun/management/internal/DiagnosticCommandArgumentInfo",
			"(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;ZZZI)V",
			text("options"), text("Accepted and ignored."), text("STRING SET"), heap.Ref(nil),
			heap.Bool(false), heap.Bool(false), heap.Bool(true), heap.Int(0))
		if err != nil {
			return nil, err
		}
		options = append(options, option)
	}
	list, err := t.CallStatic("java/util/Arrays", "asList", "([Ljava/lang/Object;)Ljava/util/List;", heap.Ref(arrayOf(vm, "java/lang/Object", options)))
	if err != nil {
		return nil, err
	}
	return newFilled(t, commandInfoClass, fields{
		"name": heap.Ref(name), "description": text(c.description), "impact": text(c.impact), "enabled": heap.Bool(true), "arguments": list,
	})
}
