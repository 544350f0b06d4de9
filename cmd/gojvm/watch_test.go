//go:build linux && (amd64 || arm64)

package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/remote"
	"github.com/gojvm/gojvm/internal/test/testjdk"
)

// A background is a gojvm that a test talks to while it runs.
type background struct {
	t           *testing.T
	cmd         *exec.Cmd
	in          io.WriteCloser
	out, errors *bufio.Reader
}

func inBackground(t *testing.T, args ...string) *background {
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	cmd := exec.CommandContext(ctx, gojvmBinary(t), args...)
	in, _ := cmd.StdinPipe() // Start fails too if there are no descriptors
	out, _ := cmd.StdoutPipe()
	errors, _ := cmd.StderrPipe()
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { cancel(); _ = cmd.Wait() })
	return &background{t, cmd, in, bufio.NewReader(out), bufio.NewReader(errors)}
}

func (b *background) pid() string { return strconv.Itoa(b.cmd.Process.Pid) }

var varying = regexp.MustCompile(`\d\d:\d\d:\d\d\.\d{3}|\d+\.\d{3} ms|@[0-9a-f]+`)

// next reads a line, with ~ for each time and hash.
func (b *background) next(from *bufio.Reader) string {
	b.t.Helper()
	line, err := from.ReadString('\n')
	require.NoError(b.t, err)
	return varying.ReplaceAllString(strings.TrimSuffix(line, "\n"), "~")
}

func (b *background) ask(question string) string {
	b.t.Helper()
	fmt.Fprintln(b.in, question)
	return b.next(b.out)
}

func (b *background) status() int {
	_ = b.cmd.Wait()
	return b.cmd.ProcessState.ExitCode()
}

// watch returns once the watch is in effect.
func (b *background) watch(t *testing.T, args ...string) *background {
	w := inBackground(t, append([]string{"watch", b.pid()}, args...)...)
	require.Contains(t, w.next(w.errors), "gojvm: watching ")
	return w
}

func (b *background) modules(t *testing.T, args ...string) string {
	return runGojvm(t, append([]string{"modules", b.pid()}, args...)...).Stdout
}

func TestWatchingAProcess(t *testing.T) {
	service := inBackground(t, "-cp", testjdk.Default(t).CompileDir(t, testjdk.Testdata("watched")), "Service")
	require.Equal(t, "ready", service.next(service.out))
	socket := remote.SocketPath(service.cmd.Process.Pid)
	for name, test := range map[string]func(*testing.T, *background){
		"text": testWatchText, "json": testWatchJSON, "values": testWatchValues, "injection": testInjection,
		"modules": testModules, "slow reader": testSlowReader, "refusals": testWatchRefusals,
	} {
		t.Run(name, func(t *testing.T) {
			service.t = t
			test(t, service)
		})
		require.Eventually(t, func() bool { return service.modules(t) == "" }, time.Minute, 10*time.Millisecond, "a killed watch goes")
	}

	service.t = t
	require.NoError(t, os.Remove(socket))
	last := service.watch(t, "Service.share")
	info, err := os.Stat(socket)
	require.NoError(t, err)
	assert.Equal(t, os.ModeSocket|0o600, info.Mode())
	require.NoError(t, service.in.Close())
	assert.Contains(t, last.next(last.errors), "the process has ended")
	assert.Zero(t, last.status())
	assert.Zero(t, service.status())
	assert.NoFileExists(t, socket)
	assert.Contains(t, runGojvm(t, "modules", service.pid()).Stderr, "there is no such process")
}

func testWatchText(t *testing.T, service *background) {
	w := service.watch(t, "Service.share", "--calls")
	service.watch(t, "Service.share", "--for", "1h")
	service.ask("share ann 3")
	service.ask("share bob 0")
	for _, want := range []string{
		`~ [main] Service.share("ann", 3) = 2 (~)`, "    line 23: Service.half (~, 2 calls)",
		`~ [main] Service.share("bob", 0) threw java.lang.ArithmeticException: / by zero (~)`, "    line 23: Service.half (~)",
	} {
		assert.Equal(t, want, w.next(w.out))
	}
	require.NoError(t, w.cmd.Process.Signal(os.Interrupt))
	assert.Zero(t, w.status())

	slow := service.watch(t, "Service.share", "--slower-than", "1h", "--for", "200ms")
	service.ask("share ann 3")
	rest, _ := io.ReadAll(slow.out)
	assert.Empty(t, string(rest))
	assert.Zero(t, slow.status())
}

func testWatchJSON(t *testing.T, service *background) {
	w := service.watch(t, "*$Late.greet", "--format", "json", "-n", "1", "--return", "bye", "--delay", "20ms")
	assert.Contains(t, w.next(w.errors), "no loaded class")
	assert.Equal(t, "bye", service.ask("late"))
	assert.Equal(t, "hello", service.ask("late"))
	line, _ := io.ReadAll(w.out)
	var call map[string]any
	require.NoError(t, json.Unmarshal(line, &call))
	assert.GreaterOrEqual(t, call["nanos"], 20e6)
	assert.Equal(t, map[string]any{
		"time": call["time"], "nanos": call["nanos"], "thread": "main", "class": "Service$Late", "method": "greet", "descriptor": "()Ljava/lang/String;",
		"args": []any{}, "result": map[string]any{"type": "java.lang.String", "value": "bye"},
	}, call)
	assert.Zero(t, w.status())
}

func testWatchValues(t *testing.T, service *background) {
	w, shallow := service.watch(t, "Service.take"), service.watch(t, "Service.take", "--no-tostring")
	assert.Equal(t, "survived", service.ask("awkward"))
	plain := `~ [main] Service.take(9223372036854775807, NaN, '\n', "\u001b[2J\"", null, [` + strings.Repeat("0, ", 16) + "... 1048560 more], [[[... 1 more]]], "
	assert.Equal(t, plain+"Point[x=1, y=2], java.util.Collections$CopiesList(size=1073741824), "+
		"Service$Hostile~ (toString threw java.lang.IllegalStateException), Service$Hostile~ (toString: context deadline exceeded)) (~)", w.next(w.out))
	assert.Equal(t, plain+"Service$Point~, java.util.Collections$CopiesList~, Service$Hostile~, Service$Hostile~) (~)", shallow.next(shallow.out))
}

func testInjection(t *testing.T, service *background) {
	w := service.watch(t, "Service.half", "--throw", "java.io.IOException: disk: full", "--count", "2")
	for _, want := range []string{"java.io.IOException: disk: full", "java.io.IOException: disk: full", "2"} {
		assert.Equal(t, want, service.ask("share ann 3"))
	}
	assert.Zero(t, w.status())
	for flag, want := range map[string]string{
		"--return=many": `"many" cannot be returned as int`, "--return=3000000000": "3000000000 does not fit int", "--throw=Absent": "NoClassDefFoundError: Absent",
	} {
		w := service.watch(t, "Service.share", flag, "-n1")
		assert.Equal(t, "2", service.ask("share ann 3"))
		assert.Contains(t, w.next(w.errors), want)
		assert.Equal(t, exitFound, w.status())
	}

	w = service.watch(t, "Service.share", "--delay", "1h")
	fmt.Fprintln(service.in, "share ann 3")
	require.NoError(t, w.cmd.Process.Kill())
	assert.Equal(t, "2", service.next(service.out), "a delay ends with its watch")
}

func testModules(t *testing.T, service *background) {
	w := service.watch(t, "Service.share", "--return", "-1", "--name", "x")
	other := service.watch(t, "Service.h*", "--namespace", "chaos", "--name", "x")
	assert.Equal(t, "chaos/x    active  Service.h* (1 method)\ndefault/x  active  Service.share (1 method)\n", service.modules(t))
	assert.Equal(t, "-1", service.ask("share ann 3"))
	assert.JSONEq(t, `{"namespace":"default","name":"x","state":"frozen","watches":[{"pattern":"Service.share","methods":1}]}`,
		service.modules(t, "freeze", "x", "--format", "json"))
	assert.Equal(t, "2", service.ask("share ann 3"))
	assert.Contains(t, other.next(other.out), "half(12) = 6")
	service.modules(t, "activate", "default/x")
	assert.Equal(t, "chaos/x  unloaded\n", service.modules(t, "unload", "chaos/*"))
	assert.Equal(t, "gojvm: the module is unloaded", other.next(other.errors))
	assert.Equal(t, "-1", service.ask("share ann 3"))
	assert.Contains(t, runGojvm(t, "watch", service.pid(), "A.b", "--name", "x").Stderr, "default/x: the name is in use")
	require.NoError(t, w.cmd.Process.Kill())
}

func testSlowReader(t *testing.T, service *background) {
	w := service.watch(t, "Service.half")
	require.NoError(t, w.cmd.Process.Signal(syscall.SIGSTOP))
	assert.Equal(t, "flooded", service.ask("flood"))
	require.NoError(t, w.cmd.Process.Signal(syscall.SIGCONT))
	go io.Copy(io.Discard, w.out) //nolint:errcheck // it ends with the process
	assert.Contains(t, w.next(w.errors), "calls were left out")
}

func testWatchRefusals(t *testing.T, service *background) {
	bystander := exec.CommandContext(t.Context(), "cat")
	in, _ := bystander.StdinPipe()
	require.NoError(t, bystander.Start())
	for line, want := range map[string]string{
		"watch PID": "takes a process ID and a pattern", "watch 0 A.b": "not a process ID", "watch PID a..b": "is not a pattern",
		"watch PID A.b --throw X --return 1": "both", "watch PID A.b --throw :": "name the class", "watch PID A.b --delay -1s": "negative",
		"watch PID A.b --format xml": "unknown format", "modules PID melt x": "use gojvm modules", "modules PID freeze x": "no module default/x",
		"modules PID unload default/": "names no module", fmt.Sprint("modules ", bystander.Process.Pid): "it is not gojvm",
	} {
		got := runGojvm(t, strings.Fields(strings.Replace(line, "PID", service.pid(), 1))...)
		assert.Contains(t, got.Stderr, want, line)
		assert.Equal(t, exitUsage, got.ExitCode, line)
	}
	require.NoError(t, in.Close())
	assert.NoError(t, bystander.Wait(), "another program gets no signal")
}
