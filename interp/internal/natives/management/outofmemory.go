//go:build linux

package management

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gojvm/gojvm/interp/internal/machine"
)

// settings returns the values that the VM's arguments give a flag, in order. Those of a switch are "+" and "-".
func settings(vm *machine.VM, flag string) (values []string) {
	for _, argument := range vm.Options.Arguments {
		if value, ok := strings.CutPrefix(argument, "-XX:"+flag+"="); ok {
			values = append(values, value)
		} else if argument == "-XX:+"+flag || argument == "-XX:-"+flag {
			values = append(values, argument[len("-XX:"):][:1])
		}
	}
	return values
}

func setting(vm *machine.VM, flag string) string {
	values := slices.Insert(settings(vm, flag), 0, "")
	return values[len(values)-1]
}

type firstOutOfMemory struct{ sync.Once }

// OnOutOfMemory does what the VM's arguments ask for at the first OutOfMemoryError, in HotSpot's order and words.
// Other threads that run out meanwhile wait.
func OnOutOfMemory(t *machine.Thread, message string) {
	const statusAborted, statusTerminated = 128 + 6, 3
	vm, thrown := t.VM(), "java.lang.OutOfMemoryError: "+message
	act := func() {
		out := vm.Options.Stdout
		if setting(vm, "HeapDumpOnOutOfMemoryError") == "+" {
			fmt.Fprintln(out, thrown)
			DumpHeap(t, out, heapDumpPath(vm))
		}
		runOnOutOfMemoryCommands(vm, thrown)
		switch {
		case setting(vm, "CrashOnOutOfMemoryError") == "+":
			fmt.Fprintln(out, "Aborting due to", thrown)
			vm.Halt(&machine.ExitError{Code: statusAborted})
		case setting(vm, "ExitOnOutOfMemoryError") == "+":
			fmt.Fprintln(out, "Terminating due to", thrown)
			vm.Halt(&machine.ExitError{Code: statusTerminated})
		}
	}
	_ = t.Blocking(nil, func() { machine.Shared[firstOutOfMemory](vm).Do(act) }) // the caller looks whether the VM has ended
}

func heapDumpPath(vm *machine.VM) string {
	path := cmp.Or(setting(vm, "HeapDumpPath"), ".")
	if vm.Release.ExpandsPIDInDumpPath() {
		path = withPID(path)
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return filepath.Join(path, withPID("java_pid%p.hprof"))
	}
	return path
}

func withPID(text string) string {
	return strings.NewReplacer("%%", "%", "%p", strconv.Itoa(os.Getpid())).Replace(text)
}

func runOnOutOfMemoryCommands(vm *machine.VM, thrown string) {
	out, script := vm.Options.Stdout, strings.Join(settings(vm, "OnOutOfMemoryError"), "\n")
	if script == "" {
		return
	}
	fmt.Fprintf(out, "#\n# %s\n# -XX:OnOutOfMemoryError=\"%s\"\n", thrown, script)
	for line := range strings.SplitSeq(script, ";") {
		if line = withPID(strings.TrimLeft(line, " ")); line == "" {
			continue
		}
		fmt.Fprintf(out, "#   Executing /bin/sh -c \"%s\"...\n", line)
		command := exec.Command("/bin/sh", "-c", line)
		command.Stdout, command.Stderr = out, vm.Options.Stderr
		if err := command.Run(); command.ProcessState == nil {
			fmt.Fprintln(out, "#   It could not be started:", err)
		}
	}
}
