//go:build linux && (amd64 || arm64)

package main

import (
	"bytes"
	"encoding/binary"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
)

func TestLimits(t *testing.T) {
	jdk := testjdk.Default(t)
	classes := jdk.CompileDir(t, testjdk.Testdata("limits"))
	for name, test := range map[string]func(*testing.T, testjdk.JDK, string){
		"of the system": testSystemLimits, "on threads": testThreadLimit, "flags": testOutOfMemoryFlags, "signals": testFatalSignals, "leak": testChasingALeak,
	} {
		t.Run(name, func(t *testing.T) { test(t, jdk, classes) })
	}
}

func testSystemLimits(t *testing.T, _ testjdk.JDK, classes string) {
	for _, c := range []struct{ shell, arguments, want string }{
		{"ulimit -v 2500000", "-Xmx8g Limits heap", "OutOfMemoryError OutOfMemoryError\n"},
		{"ulimit -d 250000", "Limits heap", "OutOfMemoryError OutOfMemoryError\n"},
		{"ulimit -d 250000", "-XX:MaxDirectMemorySize=8g Limits direct", "OutOfMemoryError\n"},
		{"ulimit -d 250000", "-Xss1g Limits stack", "StackOverflowError\n"},
		{"ulimit -n 450", "Limits readers", "cheap: true true\n400\n"},
		{"exec 7</dev/null 300</dev/null; ulimit -n 256", "Limits child", "0\n1\n2\n3\n"},
	} {
		got := testjdk.Exec(t, "bash", "-c", c.shell+`; exec "$0" -cp "$1" `+c.arguments, gojvmBinary(t), classes)
		assert.Equal(t, testjdk.Result{Stdout: c.want}, got, c.shell)
	}
}

// The limit is on all of a user's threads, and does not hold for root. So the test takes a user that has none.
func testThreadLimit(t *testing.T, _ testjdk.JDK, classes string) {
	if os.Getuid() != 0 {
		t.Skip("it takes root to change the user")
	}
	self, err := os.ReadFile(gojvmBinary(t))
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "gojvm"), self, 0o755))
	require.NoError(t, os.Chmod(filepath.Dir(dir), 0o755))
	require.NoError(t, os.CopyFS(dir, os.DirFS(classes)))

	command := exec.CommandContext(t.Context(), "bash", "-c", "ulimit -u 40; GOMAXPROCS=2 exec ./gojvm Limits threads")
	command.Dir, command.SysProcAttr = dir, &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 60123, Gid: 60123}}
	_, err = command.StdinPipe()
	require.NoError(t, err)
	output, err := command.CombinedOutput()
	assert.NoError(t, err)
	assert.Equal(t, "OutOfMemoryError\n", string(output))
}

func testOutOfMemoryFlags(t *testing.T, jdk testjdk.JDK, classes string) {
	t.Chdir(t.TempDir())
	numbers := regexp.MustCompile(`[\d.]+`)
	for _, arguments := range [][]string{
		{"-XX:+ExitOnOutOfMemoryError", "Limits", "heap"},
		{"-XX:+ExitOnOutOfMemoryError", "Limits", "array"},
		{"-XX:+ExitOnOutOfMemoryError", "Limits", "direct"},
		{"-XX:+ExitOnOutOfMemoryError", "-XX:-ExitOnOutOfMemoryError", "Limits", "heap"},
		{"-XX:OnOutOfMemoryError=echo a %p; echo b", "Limits", "heap"},
		{"-XX:+HeapDumpOnOutOfMemoryError", "-XX:HeapDumpPath=absent/x", "Limits", "heap"},
		{"-XX:+HeapDumpOnOutOfMemoryError", "-XX:HeapDumpPath=" + t.TempDir(), "-XX:+ExitOnOutOfMemoryError", "Limits", "heap"},
	} {
		arguments = append([]string{"-Xmx16m", "-cp", classes}, arguments...)
		want, got := jdk.Java(t, arguments...), runGojvm(t, arguments...)
		assert.Equal(t, want.ExitCode, got.ExitCode, arguments)
		assert.Equal(t, numbers.ReplaceAllString(want.Stdout, "N"), numbers.ReplaceAllString(got.Stdout, "N"), arguments)
	}
	assert.Equal(t, testjdk.Result{Stdout: "Aborting due to java.lang.OutOfMemoryError: Java heap space\n", ExitCode: 134},
		runGojvm(t, "-Xmx16m", "-XX:+CrashOnOutOfMemoryError", "-cp", classes, "Limits", "heap"))
}

func testFatalSignals(t *testing.T, _ testjdk.JDK, classes string) {
	assertKilledBy := func(p *attachTarget, s syscall.Signal) {
		require.NoError(t, p.Process.Signal(s))
		require.Error(t, p.Wait())
		assert.Equal(t, s, p.ProcessState.Sys().(syscall.WaitStatus).Signal())
		assert.Empty(t, p.errors.String())
	}
	for _, s := range []syscall.Signal{syscall.SIGABRT, syscall.SIGUSR1, syscall.SIGALRM} {
		assertKilledBy(startTarget(t, "-cp", classes, "Limits", "leak"), s)
	}

	p := startTarget(t, "-cp", classes, "Limits", "signal")
	require.NoError(t, p.Process.Signal(syscall.SIGUSR1))
	p.await(t, "handled")
	assertKilledBy(p, syscall.SIGUSR1)

	p = startTarget(t, "-Xmx16m", "-XX:+StartAttachListener", "-cp", classes, "Limits", "full")
	assert.Contains(t, p.ask(t, "1\x00inspectheap\x00\x00\x00\x00"), "Limits$Leak")
	require.NoError(t, p.Process.Signal(syscall.SIGTERM))
	p.await(t, "hook 100000")
	require.Error(t, p.Wait())
	assert.Equal(t, 128+int(syscall.SIGTERM), p.ProcessState.ExitCode())
}

func testChasingALeak(t *testing.T, jdk testjdk.JDK, classes string) {
	p := startTarget(t, "-cp", classes, "Limits", "leak")
	for _, histogram := range []string{jdk.Run(t, "jmap", "-histo:live", p.pid), jdk.Run(t, "jcmd", p.pid, "GC.class_histogram")} {
		assert.Regexp(t, `\n +1: +\d+ +3\d{6}  \[J \(java\.base@`, histogram)
		assert.Regexp(t, `\n +\d+: +1234 +39488  Limits\$Leak\n`, histogram)
		assert.Regexp(t, `\nTotal +\d+ +\d+\n`, histogram)
	}

	file := filepath.Join(t.TempDir(), "a b.hprof")
	assert.Contains(t, jdk.Run(t, "jmap", "-dump:file="+file, p.pid), "Heap dump file created")
	assert.Contains(t, p.ask(t, "1\x00jcmd\x00GC.heap_dump -all '"+file+"'\x00\x00\x00"), "File exists")
	dump, err := os.ReadFile(file)
	require.NoError(t, err)
	records := recordsOfDump(t, dump)
	const text, loadClass, segment, idSize = 0x01, 0x02, 0x1c, 8
	var name, class []byte
	for _, record := range records[text] {
		if string(record[idSize:]) == "Limits$Leak" {
			name = record[:idSize]
		}
	}
	for _, record := range records[loadClass] {
		if name != nil && bytes.HasSuffix(record, name) {
			class = record[4:][:idSize]
		}
	}
	objects := bytes.Join(records[segment], nil)
	assert.Equal(t, 1234, bytes.Count(objects, binary.BigEndian.AppendUint32(bytes.Clone(class), 2*idSize)), "a class's id, and the size of its fields")
	assert.True(t, bytes.Contains(objects, []byte("\x01\x23\x45\x67\x89\xab\xcd\xef")), "what only a frame refers to")
	assert.Equal(t, "300000\n", p.finish(t))
}

// recordsOfDump returns the bodies by tag.
func recordsOfDump(t *testing.T, dump []byte) map[byte][][]byte {
	const header, recordHeader, end = "JAVA PROFILE 1.0.2\x00\x00\x00\x00\x08", 9, 0x2c
	require.True(t, bytes.HasPrefix(dump, []byte(header)))
	records := map[byte][][]byte{}
	for dump = dump[len(header)+8:]; len(dump) > 0; {
		size := recordHeader + binary.BigEndian.Uint32(dump[5:])
		records[dump[0]], dump = append(records[dump[0]], dump[recordHeader:size]), dump[size:]
	}
	require.Len(t, records[end], 1)
	return records
}

func TestScriptWithShebang(t *testing.T) {
	script := filepath.Join(t.TempDir(), "script")
	source := `class S { public static void main(String[] a) { System.out.print(System.getProperty("x") + a[0]); } }`
	line := strings.Join([]string{"#!" + gojvmBinary(t), "--source", strconv.Itoa(testjdk.Default(t).Release), " -Dx=1\n"}, " ")
	require.NoError(t, os.WriteFile(script, []byte(line+source), 0o755))
	assert.Equal(t, testjdk.Result{Stdout: "1a b"}, testjdk.Exec(t, script, "a b"))
}
