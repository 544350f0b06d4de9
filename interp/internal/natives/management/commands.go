package management

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

const commandInfoClass = "com/sun/management/internal/DiagnosticCommandInfo"

// A command is one of jcmd's that the DiagnosticCommand MBean offers. Its options are ignored.
type command struct {
	description, impact string
	hasOptions          bool
	run                 func(t *machine.Thread, out *strings.Builder) error
}

func commands() map[string]command {
	return map[string]command{
		"GC.run": {"Collect garbage.", "Medium", false, func(t *machine.Thread, _ *strings.Builder) error {
			t.Collect()
			return nil
		}},
		"Thread.print": {"Print all threads with their stacks.", "Medium", true, func(t *machine.Thread, out *strings.Builder) error {
			return t.Blocking(nil, func() { _ = WriteThreadDump(out, t.VM()) }) // a Builder does not fail
		}},
		"VM.uptime": {"Print how long the VM has run.", "Low", true, func(t *machine.Thread, out *strings.Builder) error {
			fmt.Fprintf(out, "%.3f s\n", time.Since(t.VM().Started).Seconds())
			return nil
		}},
	}
}

func bindCommands(b *machine.Bindings) {
	vm, known := b.VM, commands()
	unknown := func(t *machine.Thread) (heap.Value, error) {
		return machine.Void(t.Throw(machine.IllegalArgumentException, "Unknown diagnostic command"))
	}
	b.Nothing("setNotificationEnabled") // the set of commands never changes
	b.Leaf("getDiagnosticCommands", func(*machine.Thread, machine.Args) heap.Value {
		return heap.Ref(vm.NewStrings(slices.Sorted(maps.Keys(known))))
	})
	b.Native("getDiagnosticCommandInfo", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
		var infos []*heap.Object
		for _, name := range a.Ref(1).Refs() {
			c, ok := known[vm.GoString(name)]
			if !ok {
				return unknown(t)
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
		line, wantsHelp := strings.CutPrefix(vm.GoString(a.Ref(1)), "help ")
		name, _, _ := strings.Cut(line, " ")
		c, ok := known[name]
		if !ok {
			return unknown(t)
		}
		if wantsHelp {
			return heap.Ref(vm.NewString(name + "\n" + c.description + "\n")), nil
		}
		var out strings.Builder
		err := c.run(t, &out)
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
	class, err := t.InitializedClass(commandInfoClass)
	if err != nil {
		return nil, err
	}
	info := class.Allocate()
	for field, value := range map[string]heap.Value{
		"name": heap.Ref(name), "description": text(c.description), "impact": text(c.impact), "enabled": heap.Bool(true), "arguments": list,
	} {
		class.Field(field).Set(info, value)
	}
	return info, nil
}
