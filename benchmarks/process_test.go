//go:build e2e && linux

package benchmarks

import (
	"archive/zip"
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
)

// These benchmarks run gojvm and java in turn, as whole processes, and report
// the median of each: as ns/op and peer-ns/op.

const debianJars = "/usr/share/java/"

type race struct {
	gojvm, java, probes string
}

func newRace(b *testing.B) race {
	jdk := testjdk.Default(b)
	r := race{filepath.Join(b.TempDir(), "gojvm"), jdk.Tool("java"), jdk.CompileDir(b, "testdata/probes")}
	built := testjdk.Exec(b, "go", "build", "-o", r.gojvm, "../cmd/gojvm")
	require.Zero(b, built.ExitCode, built.Stderr)
	return r
}

// inTurn reports the median that measure gives for each unit. A round takes each once.
func inTurn(b *testing.B, rounds int, units []string, measure func(contestant int) float64) {
	samples := make([][]float64, len(units))
	for range rounds {
		for i := range units {
			samples[i] = append(samples[i], measure(i))
		}
	}
	b.ReportMetric(0, "ns/op")
	for i, unit := range units {
		slices.Sort(samples[i])
		b.ReportMetric(samples[i][rounds/2], unit)
	}
}

var timeUnits = []string{"ns/op", "peer-ns/op"}

// timeCommands times one command of ours beside one of the peer's. check sees the result of every run.
func timeCommands(b *testing.B, ours, peer []string, check func(*testing.B, testjdk.Result)) {
	inTurn(b, 3, timeUnits, func(contestant int) float64 {
		command := [...][]string{ours, peer}[contestant]
		start := time.Now()
		got := testjdk.Exec(b, command[0], command[1:]...)
		elapsed := time.Since(start)
		check(b, got)
		return float64(elapsed)
	})
}

func requireSuccess(b *testing.B, got testjdk.Result) {
	require.Zero(b, got.ExitCode, got.Stdout+got.Stderr)
}

// compare times a command line on gojvm and on java. Both must print the same.
func (r race) compare(b *testing.B, rounds int, args []string) {
	want := testjdk.Exec(b, r.java, args...)
	require.Zero(b, want.ExitCode, want.Stderr)
	inTurn(b, rounds, timeUnits, func(contestant int) float64 {
		command := r.command(contestant, args)
		start := time.Now()
		got := testjdk.Exec(b, command[0], command[1:]...)
		elapsed := time.Since(start)
		require.Equal(b, want.Stdout, got.Stdout, got.Stderr)
		require.Zero(b, got.ExitCode, got.Stderr)
		return float64(elapsed)
	})
}

func (r race) command(contestant int, args []string) []string {
	return append([]string{[...]string{r.gojvm, r.java}[contestant]}, args...)
}

func BenchmarkProcess(b *testing.B) {
	r := newRace(b)
	for _, name := range []string{"Hello", "FirstLambda"} {
		b.Run(name, func(b *testing.B) { r.compare(b, 21, []string{"-cp", r.probes, name}) })
	}
	b.Run("classes", r.classes)
	b.Run("relocate", r.relocate)
	b.Run("programs", r.programs)
	b.Run("apps", r.apps)
	b.Run("SpringBoot", r.springBoot)
	b.Run("check", r.check)
	b.Run("memory", r.memory)
}

// check compares checking an application with the other way to find out: starting it.
func (r race) check(b *testing.B) {
	jar := testjdk.BootApp(b, testjdk.Boot3, "jar")
	timeCommands(b, []string{r.gojvm, "check", jar}, []string{r.java, "-jar", jar, "--shop.exit=true"}, requireSuccess)
}

// corpus is seven jars, from javac, scalac and Clojure's compiler.
func corpus() (jars []string) {
	for _, name := range []string{"guava", "eclipse-jdt-core", "h2", "clojure", "scala-library", "js", "byte-buddy"} {
		jars = append(jars, debianJars+name+".jar")
	}
	return jars
}

func (r race) classes(b *testing.B) {
	var names, absent []string
	jars := corpus()
	for _, path := range jars {
		jar, err := zip.OpenReader(path)
		require.NoError(b, err)
		for _, file := range jar.File {
			if class, ok := strings.CutSuffix(file.Name, ".class"); ok && !strings.Contains(class, "-") {
				names = append(names, strings.ReplaceAll(class, "/", "."))
			}
		}
		require.NoError(b, jar.Close())
	}
	for i := 0; i < len(names); i += 10 {
		absent = append(absent, names[i]+"Absent")
	}
	lists := testjdk.Dir(b, testjdk.Files{"present": strings.Join(names, "\n"), "all": strings.Join(slices.Concat(names, absent), "\n")})
	load := []string{"-cp", r.probes + ":" + strings.Join(jars, ":"), "Load"}

	b.Run("load", func(b *testing.B) { r.compare(b, 3, slices.Concat(load, []string{lists + "/all"})) })
	b.Run("verify", func(b *testing.B) {
		verify := slices.Concat([]string{r.gojvm, "verify", "--format", "json"}, jars)
		link := slices.Concat([]string{r.java}, load, []string{lists + "/present", "link"})
		requireSuccess(b, testjdk.Exec(b, link[0], link[1:]...))
		timeCommands(b, verify, link, func(b *testing.B, got testjdk.Result) {
			require.NotEmpty(b, got.Stdout, got.Stderr)
			require.Contains(b, []int{0, 1}, got.ExitCode, got.Stderr) // 1: some classes need a library that is not there
		})
	})
}

func (r race) programs(b *testing.B) {
	classes := testjdk.Default(b).CompileDir(b, "testdata/programs")
	sources, err := os.ReadDir("testdata/programs")
	require.NoError(b, err)
	for _, source := range sources {
		name := strings.TrimSuffix(source.Name(), ".java")
		b.Run(name, func(b *testing.B) { r.compare(b, 3, []string{"-cp", classes, name}) })
	}
}

func (r race) apps(b *testing.B) {
	sources, err := filepath.Glob("testdata/programs/*.java")
	require.NoError(b, err)
	compile := append([]string{"-proc:none", "-d", b.TempDir()}, sources...)
	for _, app := range []struct {
		name string
		args []string
	}{
		{"javac", append([]string{"-m", "jdk.compiler/com.sun.tools.javac.Main"}, compile...)},
		{"ecj", append([]string{"-cp", debianJars + "eclipse-jdt-core.jar", "org.eclipse.jdt.internal.compiler.batch.Main", "-17", "-nowarn"}, compile...)},
		{"Clojure", []string{"-cp", debianJars + "clojure.jar", "clojure.main", "-e", "(sort (frequencies (map #(mod (* % %) 7) (range 50000))))"}},
		{"Rhino", []string{
			"-cp", debianJars + "js.jar", "org.mozilla.javascript.tools.shell.Main", "-e",
			"var seen = {}; for (var i = 0; i < 20000; i++) seen['k' + i % 97] = JSON.stringify([i]); print(seen.k5)",
		}},
		{"H2", []string{"-cp", debianJars + "h2.jar", "org.h2.tools.RunScript", "-url", "jdbc:h2:mem:", "-showResults", "-script", "testdata/orders.sql"}},
	} {
		b.Run(app.name, func(b *testing.B) { r.compare(b, 3, app.args) })
	}
}

// A server is a process that runs until it is told to stop.
type server struct {
	*exec.Cmd
	input io.Closer
	ready []string // the match of the line that said so
}

func start(b *testing.B, command []string, ready string) server {
	s := server{Cmd: exec.Command(command[0], command[1:]...)}
	var err error
	s.input, err = s.StdinPipe()
	require.NoError(b, err)
	stdout, err := s.StdoutPipe()
	require.NoError(b, err)
	require.NoError(b, s.Start())
	b.Cleanup(s.stop)
	pattern := regexp.MustCompile(ready)
	for lines := bufio.NewScanner(stdout); s.ready == nil; s.ready = pattern.FindStringSubmatch(lines.Text()) {
		require.True(b, lines.Scan(), "%v ended before it was ready", command)
	}
	go func() { _, _ = io.Copy(io.Discard, stdout) }()
	return s
}

func (s server) stop() {
	_ = s.Process.Kill() // both fail if it has been stopped before
	_ = s.Wait()
}

// peakBytes does not use getrusage, which would count the memory of this process too.
func (s server) peakBytes(b *testing.B) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.Process.Pid))
	require.NoError(b, err)
	kilobytes, err := strconv.ParseFloat(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]), 64)
	require.NoError(b, err)
	return kilobytes * 1024
}

// startShop returns once the Spring Boot application has answered a request.
func startShop(b *testing.B, command []string) server {
	s := start(b, command, `ready on port (\d+)`)
	response, err := http.Get("http://127.0.0.1:" + s.ready[1] + "/items")
	require.NoError(b, err)
	require.NoError(b, response.Body.Close())
	require.Equal(b, http.StatusOK, response.StatusCode)
	return s
}

func (r race) springBoot(b *testing.B) {
	args := []string{"-jar", testjdk.BootApp(b, testjdk.Boot3, "jar")}
	inTurn(b, 3, timeUnits, func(contestant int) float64 {
		launched := time.Now()
		defer startShop(b, r.command(contestant, args)).stop()
		return float64(time.Since(launched))
	})
}

func (r race) memory(b *testing.B) {
	peak := func(name string, args []string, launch func(*testing.B, []string) server) {
		b.Run(name, func(b *testing.B) {
			inTurn(b, 3, []string{"peak-B", "peer-peak-B"}, func(contestant int) float64 {
				s := launch(b, r.command(contestant, args))
				defer s.stop()
				return s.peakBytes(b)
			})
		})
	}
	peak("Hello", []string{"-cp", r.probes, "Hello", "wait"}, func(b *testing.B, command []string) server { return start(b, command, "Hello") })
	peak("SpringBoot", []string{"-jar", testjdk.BootApp(b, testjdk.Boot3, "jar")}, startShop)
}
