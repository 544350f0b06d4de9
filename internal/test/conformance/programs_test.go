//go:build linux

// Package conformance_test runs Java programs on gojvm and on java, and compares them.
//
// A program is testdata/programs/GROUP/Name.java. Comments at its top may say:
//
//	// java: 21           the oldest release that runs it
//	// until: 23          the newest
//	// flags: -ea         options for the VM, with shell quoting
//	// args: a 'b c'      its arguments
//	// stdin: text        a line of standard input; may be repeated
//	// stderr: compare    standard error must agree too
//	// exit: 3            the exit status that java must give, if not 0; -1 is death by a signal
//	// not emulated: why  it cannot run under qemu-user
package conformance_test

import (
	"cmp"
	"context"
	"flag"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
	_ "github.com/gojvm/gojvm/interp" // so that a change to the VM outdates cached results
)

var emulated = flag.Bool("arm64", false, "test a build for arm64, under qemu-user")

type program struct {
	name, source string
}

func (p program) header(key string) (values []string) {
	for line := range strings.Lines(p.source) {
		if !strings.HasPrefix(line, "//") {
			break
		}
		if value, ok := strings.CutPrefix(line, "// "+key+":"); ok {
			values = append(values, strings.TrimSpace(value))
		}
	}
	return values
}

func (p program) number(key string) int {
	n, _ := strconv.Atoi(strings.Join(p.header(key), ""))
	return n
}

var shellWord = regexp.MustCompile(`(?:[^\s']|'[^']*')+`)

func (p program) words(key string) (words []string) {
	for _, word := range shellWord.FindAllString(strings.Join(p.header(key), " "), -1) {
		words = append(words, strings.ReplaceAll(word, "'", ""))
	}
	return words
}

func (p program) run(t *testing.T, jdk testjdk.JDK, vm, classes string) testjdk.Result {
	return p.runIn(t, mode{}, jdk, vm, classes)
}

func (p program) runIn(t *testing.T, m mode, jdk testjdk.JDK, vm, classes string) testjdk.Result {
	limit := 3 * time.Minute
	if *emulated {
		limit *= 5
	}
	ctx, cancel := context.WithTimeout(t.Context(), limit)
	defer cancel()
	command := exec.CommandContext(ctx, vm, slices.Concat(m.flags, p.words("flags"), []string{"-cp", classes, p.name}, p.words("args"))...)
	command.Dir = t.TempDir()
	command.Env = append(os.Environ(), "JAVA_HOME="+jdk.Home, "LC_ALL=C.UTF-8", "TZ=UTC")
	command.Env = append(command.Env, m.env...)
	command.Stdin = strings.NewReader(strings.Join(append(p.header("stdin"), ""), "\n"))
	command.ExtraFiles = []*os.File{nil, nil, os.Stdin} // as a shell may leave open; no child may get it
	var stdout, stderr strings.Builder
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil {
		require.NoError(t, err)
	}
	return testjdk.Result{Stdout: stdout.String(), Stderr: stderr.String(), ExitCode: command.ProcessState.ExitCode()}
}

func programsIn(t *testing.T, dir string, release int) (programs []program, sources map[string]string) {
	sources = testjdk.Read(t, dir, "")
	for _, file := range slices.Sorted(maps.Keys(sources)) {
		p := program{strings.TrimSuffix(file, ".java"), sources[file]}
		if p.number("java") > release || cmp.Or(p.number("until"), release) < release || p.name == file {
			delete(sources, file)
		} else {
			programs = append(programs, p)
		}
	}
	return programs, sources
}

func buildGojvm(t *testing.T) string {
	if *emulated {
		return testjdk.BuildEmulated(t, "")
	}
	gojvm := filepath.Join(t.TempDir(), "gojvm")
	output, err := exec.Command("go", "build", "-o", gojvm, "../../../cmd/gojvm").CombinedOutput()
	require.NoError(t, err, "%s", output)
	return gojvm
}

// comparePrograms runs each program in the modes that modesOf gives for its group.
func comparePrograms(t *testing.T, jdk testjdk.JDK, modesOf func(group string) []mode) {
	gojvm := buildGojvm(t)
	groups, err := filepath.Glob(testjdk.Testdata("programs/*"))
	require.NoError(t, err)
	require.NotEmpty(t, groups)
	for _, group := range groups {
		programs, sources := programsIn(t, group, jdk.Release)
		if len(programs) == 0 {
			continue
		}
		classes := jdk.Compile(t, sources, "-g", "-parameters", "-nowarn")
		for _, p := range programs {
			t.Run(filepath.Base(group)+"/"+p.name, func(t *testing.T) {
				if why := p.header("not emulated"); *emulated && len(why) > 0 {
					t.Skip(why[0])
				}
				t.Parallel()
				want := p.run(t, jdk, jdk.Tool("java"), classes)
				require.Equal(t, p.number("exit"), want.ExitCode, "on java: %s", want.Stderr)
				require.NotEmpty(t, want.Stdout)
				for _, m := range modesOf(filepath.Base(group)) {
					got := p.runIn(t, m, jdk, gojvm, classes)
					assert.Equal(t, want.Stdout, got.Stdout, "%s: %s", m.name, got.Stderr)
					assert.Equal(t, want.ExitCode, got.ExitCode, "%s: %s", m.name, got.Stderr)
					if len(p.header("stderr")) > 0 {
						assert.Equal(t, want.Stderr, got.Stderr, m.name)
					}
				}
			})
		}
	}
}

func TestPrograms(t *testing.T) { comparePrograms(t, testjdk.Default(t), usualModes) }
