//go:build linux

// Package attach speaks HotSpot's attach protocol: as the target of tools such as
// jstack and jcmd, and in the natives with which Java code is such a tool.
package attach

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/instrument"
	"github.com/gojvm/gojvm/interp/internal/natives/management"
)

// The first line of a reply.
const (
	statusOK         = 0
	statusFailed     = -1
	statusBadVersion = 101
)

// maxRequest is far above HotSpot's limit, which is 1,024 bytes for an argument.
const maxRequest = 256 << 10

// A request is five strings, each ending in a NUL: the version, a command and three arguments.
type request struct {
	command string
	args    [3]string
}

var errVersion = errors.New("the request is not in version 1 of the attach protocol")

func readRequest(r io.Reader) (request, error) {
	var q request
	var version string
	in := bufio.NewReader(io.LimitReader(r, maxRequest))
	for _, field := range []*string{&version, &q.command, &q.args[0], &q.args[1], &q.args[2]} {
		text, err := in.ReadString(0)
		if err != nil {
			return q, fmt.Errorf("the attach request is cut short, or longer than %d bytes: %w", maxRequest, err)
		}
		if *field = text[:len(text)-1]; version != "1" {
			return q, errVersion
		}
	}
	return q, nil
}

// Serve answers one request. The error is that of a request which cannot be read or a reply which cannot be written.
func Serve(vm *machine.VM, tool io.ReadWriter) error {
	q, err := readRequest(tool)
	if errors.Is(err, errVersion) {
		_, _ = fmt.Fprintln(tool, statusBadVersion) // the first error says more
	}
	if err != nil {
		return err
	}
	var out strings.Builder
	if err = q.runOn(vm, &out); err != nil {
		_, err = fmt.Fprintf(tool, "%d\n%v\n", statusFailed, err)
	} else {
		_, err = fmt.Fprintf(tool, "%d\n%s", statusOK, &out)
	}
	return err
}

func (q request) runOn(vm *machine.VM, out *strings.Builder) error {
	switch q.command { // these two must work even if Java code no longer does
	case "threaddump":
		return management.WriteThreadDump(out, vm, strings.Fields(q.args[0])...)
	case "datadump":
		return management.WriteThreadDump(vm.Options.Stdout, vm)
	}
	t, err := vm.AttachUrgent("Attach Listener")
	if err != nil {
		return err
	}
	defer t.End(nil)
	switch q.command {
	case "properties":
		return management.WriteProperties(t, out, "serializePropertiesToByteArray")
	case "agentProperties":
		return management.WriteProperties(t, out, "serializeAgentPropertiesToByteArray")
	case "printflag":
		management.WriteFlag(vm, out, q.args[0])
		return nil
	case "inspectheap":
		return inspectHeap(t, out, q.args[1])
	case "dumpheap":
		management.DumpHeap(t, out, q.args[0])
		return nil
	case "jcmd":
		return runCommands(t, out, q.args[0])
	case "load":
		if q.args[0] != "instrument" {
			return errNativeAgent
		}
		return loadAgent(t, out, q.args[2])
	}
	return fmt.Errorf("Operation %s not recognized!", q.command) //nolint:staticcheck,revive // HotSpot's words
}

// inspectHeap serves jmap -histo, which may name a file.
func inspectHeap(t *machine.Thread, out *strings.Builder, file string) error {
	if err := management.WriteHistogram(t, out); err != nil || file == "" {
		return err
	}
	err := os.WriteFile(file, []byte(out.String()), 0o666)
	out.Reset()
	fmt.Fprintln(out, "Heap inspection file created:", file)
	return err
}

var errNativeAgent = errors.New("gojvm cannot load native agents")

func loadAgent(t *machine.Thread, out io.Writer, argument string) error {
	status, err := instrument.Agentmain(t, argument)
	if err == nil {
		_, err = fmt.Fprintf(out, "return code: %d\n", status)
	}
	return err
}

// runCommands runs jcmd's commands, one to a line.
func runCommands(t *machine.Thread, out *strings.Builder, lines string) (err error) {
	for line := range strings.Lines(lines) {
		line = strings.TrimSpace(line)
		switch name, rest, _ := strings.Cut(line, " "); {
		case line == "":
		case name == "GC.heap_dump":
			files := slices.DeleteFunc(wordsOf(rest), func(word string) bool { return strings.HasPrefix(word, "-") })
			if len(files) != 1 {
				return errors.New("GC.heap_dump takes the name of a file")
			}
			management.DumpHeap(t, out, strings.TrimPrefix(files[0], "filename="))
		case name != "JVMTI.agent_load":
			err = management.Execute(t, out, line)
		case !strings.Contains(rest, ".jar"):
			err = errNativeAgent
		default:
			err = loadAgent(t, out, agentArgument(rest))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// agentArgument turns jcmd's "JAR [OPTIONS]", either of which may be quoted, into "JAR[=OPTIONS]".
func agentArgument(text string) string {
	words := wordsOf(text)
	return strings.Join(words[:min(len(words), 2)], "=")
}

func wordsOf(text string) (words []string) {
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		end := " "
		if text[0] == '"' || text[0] == '\'' {
			end, text = text[:1], text[1:]
		}
		var word string
		word, text, _ = strings.Cut(text, end)
		words = append(words, word)
	}
	return words
}
