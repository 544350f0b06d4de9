//go:build linux && (amd64 || arm64)

package main

import (
	"bufio"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
)

// An attachTarget is a gojvm process that runs until its input ends.
type attachTarget struct {
	*exec.Cmd
	pid, socket string
	input       io.WriteCloser
	output      *bufio.Reader
	errors      strings.Builder
}

// startTarget returns when the program has printed "ready".
func startTarget(t *testing.T, args ...string) *attachTarget {
	p := launchTarget(t, args...)
	p.await(t, "ready")
	return p
}

func launchTarget(t *testing.T, args ...string) *attachTarget {
	p := &attachTarget{Cmd: exec.CommandContext(t.Context(), gojvmBinary(t), args...)}
	p.Dir, p.Stderr = t.TempDir(), &p.errors
	var err error
	p.input, err = p.StdinPipe()
	require.NoError(t, err)
	output, err := p.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, p.Start())
	p.pid, p.output = strconv.Itoa(p.Process.Pid), bufio.NewReader(output)
	p.socket = "/tmp/.java_pid" + p.pid
	return p
}

// await returns the next line of output that holds some text.
func (p *attachTarget) await(t *testing.T, text string) string {
	for {
		line, err := p.output.ReadString('\n')
		if err != nil {
			require.Failf(t, "the output has ended", "wanted %q; %v\n%s", text, p.Wait(), &p.errors)
		}
		if strings.Contains(line, text) {
			return strings.TrimSpace(line)
		}
	}
}

// finish returns the rest of the output.
func (p *attachTarget) finish(t *testing.T) string {
	require.NoError(t, p.input.Close())
	rest, err := io.ReadAll(p.output)
	require.NoError(t, err)
	require.NoError(t, p.Wait(), &p.errors)
	assert.NoFileExists(t, p.socket)
	return string(rest)
}

func (p *attachTarget) ask(t *testing.T, request string) string {
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: p.socket})
	require.NoError(t, err)
	defer conn.Close()
	_, _ = io.WriteString(conn, request) // the target hangs up on one that is too long
	require.NoError(t, conn.CloseWrite())
	reply, _ := io.ReadAll(conn)
	return string(reply)
}

func testAttach(t *testing.T, jdk testjdk.JDK, folder string) {
	tools, probe := jdk.CompileDir(t, "../../testdata/agents/tools"), filepath.Join(folder, "probe.jar")
	const answers = "tëst Target\nloaded\n" +
		"com.sun.tools.attach.AgentInitializationException: Agent JAR loaded but agent failed to initialize\n" +
		"com.sun.tools.attach.AgentLoadException: Agent JAR not found or no Agent-Class attribute\n"

	t.Run("tools", func(t *testing.T) {
		p := startTarget(t, "-Drole=tëst", "-Xmx64m", "--limit-modules", "java.base", "-cp", tools, "Target")
		assert.NoFileExists(t, p.socket)
		require.NoError(t, p.Process.Signal(syscall.SIGQUIT))
		p.await(t, "at Target.main(Target.java:")
		assert.NoFileExists(t, p.socket)

		assert.Contains(t, jdk.Run(t, "jstack", p.pid), "(a java.lang.Class for Target)")
		info, err := os.Stat(p.socket)
		require.NoError(t, err)
		assert.Equal(t, os.ModeSocket|0o600, info.Mode())
		assert.Contains(t, jdk.Run(t, "jcmd", p.pid, "VM.flags"), "-XX:MaxHeapSize=67108864")

		for request, reply := range map[string]string{
			"jcmd\x00help":                            "\nThread.print\n",
			"jcmd\x00Thread.print -l":                 "at Target.main",
			"jcmd\x00GC.run\nVM.command_line":         "java_command: Target\n",
			"jcmd\x00VM.system_properties":            "\njava.class.path=",
			"jcmd\x00VM.version":                      "JDK " + strconv.Itoa(jdk.Release),
			"jcmd\x00VM.nonsense":                     "-1\njava.lang.IllegalArgumentException: Unknown diagnostic command",
			"printflag\x00UseCompressedOops":          "0\n-XX:-UseCompressedOops\n",
			"load\x00jdwp":                            "-1\ngojvm cannot load native agents",
			"nonsense\x00":                            "-1\nOperation nonsense not recognized!",
			"jcmd\x00JVMTI.agent_load absent.jar 'x'": "0\nreturn code: 100\n",
		} {
			assert.Contains(t, p.ask(t, "1\x00"+request+"\x00\x00\x00"), reply)
		}
		assert.Equal(t, "101\n", p.ask(t, "9\x00threaddump\x00\x00\x00\x00"))
		assert.Empty(t, p.ask(t, "1\x00threaddump"))
		assert.Empty(t, p.ask(t, strings.Repeat("1", 1<<20)))

		require.NoError(t, os.Remove(p.socket)) // it comes back
		attacher := []string{"-cp", tools, "Attacher", p.pid, probe + "=late", probe + "=throw", filepath.Join(folder, "plain.jar")}
		assert.Equal(t, answers, jdk.Run(t, "java", attacher...))
		assert.Equal(t, testjdk.Result{Stdout: answers}, runGojvm(t, attacher...))
		assert.Equal(t, 2, strings.Count(p.finish(t), "premain [late] on Attach Listener: true true true\n"))
		assert.Contains(t, p.errors.String(), "IllegalStateException: no start")
		assert.Equal(t, jdk.Release >= 21, strings.Contains(p.errors.String(), "WARNING: A Java agent has been loaded dynamically ("+probe))
	})

	t.Run("self", func(t *testing.T) {
		r := runGojvm(t, "-Djdk.attach.allowAttachSelf", "-XX:+EnableDynamicAgentLoading", "-cp", tools, "Attacher", "self", probe)
		assert.Equal(t, testjdk.Result{Stdout: "null Attacher\npremain [null] on Attach Listener: true true true\nloaded\n"}, r)
	})

	t.Run("agents forbidden", func(t *testing.T) {
		p := startTarget(t, "-XX:+StartAttachListener", "-XX:-EnableDynamicAgentLoading", "-cp", tools, "Target")
		assert.Contains(t, p.ask(t, "1\x00load\x00instrument\x00false\x00"+probe+"\x00"), "Dynamic agent loading is not enabled")
		assert.Empty(t, p.finish(t))
	})

	t.Run("attach forbidden", func(t *testing.T) {
		p := startTarget(t, "-XX:+DisableAttachMechanism", "-XX:+StartAttachListener", "-cp", tools, "Target")
		testjdk.Write(t, p.Dir, testjdk.Files{".attach_pid" + p.pid: ""})
		require.NoError(t, p.Process.Signal(syscall.SIGQUIT))
		p.await(t, "Full thread dump")
		assert.NoFileExists(t, p.socket)
		p.finish(t)
	})
}
