//go:build linux && (amd64 || arm64) && !portable

package interp_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime/pprof"
	"runtime/trace"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/interp"
)

// A transcript is a writer that any goroutine may read.
type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (w *transcript) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.text.Write(p)
}

func (w *transcript) String() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.text.String()
}

// spin calls untilChanged, and returns once that is running in compiled code with its callee inlined.
func spin(ctx context.Context, t *testing.T, class *interp.Class, log *transcript) (outcome <-chan any) {
	result := make(chan any, 1)
	go func() {
		v, err := class.Call(ctx, "untilChanged")
		if err != nil {
			result <- err
		} else {
			result <- natural(v, nil)
		}
	}()
	entered := regexp.MustCompile(`::untilChanged\(\)I @ \d+: \d+ bytes at \w+, 1 inlined`)
	require.Eventually(t, func() bool { return entered.MatchString(log.String()) }, time.Minute, time.Millisecond)
	rounds := func() int64 { return natural(class.Call(t.Context(), "rounds")).(int64) }
	for before := rounds(); rounds() < before+1000; {
		time.Sleep(time.Millisecond)
	}
	return result
}

func TestAWatchReachesRunningCompiledCode(t *testing.T) {
	var log transcript
	vm := startVM(t, interp.Config{Compiler: interp.Compiler{Log: &log}})
	outcome, module := spin(t.Context(), t, classIn(t, vm, "Hot"), &log), must(vm.Namespace("test").Load("main"))
	require.NoError(t, module.Activate())
	must(module.Watch("Hot.answer", interp.Advice{Before: returns(7)}))
	assert.Equal(t, int32(7), <-outcome)
	assert.Regexp(t, `untilChanged\(\)I @ \d+ is invalid`, log.String())
}

func TestRedefinitionReachesRunningCompiledCode(t *testing.T) {
	meter := func(answer int) string {
		return testjdk.Compile(t, map[string]string{"Meter.java": strings.NewReplacer("class Hot", "class Meter", "return 1;", fmt.Sprint("return ", answer, ";")).
			Replace(testjdk.Read(t, "testdata/embedding", "")["Hot.java"])})
	}
	agent := testjdk.JarDir(t, "agent.jar", testjdk.Compile(t, map[string]string{"Swapper.java": swapperSource}),
		"Premain-Class: Swapper", "Can-Redefine-Classes: true", "Can-Retransform-Classes: true")
	var log transcript
	vm := startVM(t, interp.Config{ClassPath: meter(1), Agents: []string{agent}, Compiler: interp.Compiler{Log: &log}})
	outcome := spin(t.Context(), t, classIn(t, vm, "Meter"), &log)
	must(classIn(t, vm, "Swapper").Call(t.Context(), "redefine", must(os.ReadFile(filepath.Join(meter(2), "Meter.class")))))
	assert.Equal(t, int32(2), <-outcome)
}

func codeMappings(t *testing.T) int {
	return strings.Count(string(must(os.ReadFile("/proc/self/maps"))), "gojvm-code")
}

func TestCompiledCodeEnds(t *testing.T) {
	before := codeMappings(t)
	var logs [2]transcript
	cancelled, closed := startVM(t, interp.Config{Compiler: interp.Compiler{Log: &logs[0]}}), startVM(t, interp.Config{Compiler: interp.Compiler{Log: &logs[1]}})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	first, second := spin(ctx, t, classIn(t, cancelled, "Hot"), &logs[0]), spin(t.Context(), t, classIn(t, closed, "Hot"), &logs[1])
	assert.NotRegexp(t, `wx.*gojvm-code`, string(must(os.ReadFile("/proc/self/maps"))))

	held := codeMappings(t)
	require.NoError(t, closed.Close())
	assert.ErrorIs(t, (<-second).(error), interp.ErrClosed)
	assert.Equal(t, (before+held)/2, codeMappings(t))
	assert.Empty(t, first)

	cancel()
	assert.ErrorIs(t, (<-first).(error), context.Canceled)
}

func TestCompilerModes(t *testing.T) {
	for mode, want := range map[interp.CompilerMode]string{
		interp.Interpreted: "interpreted mode", interp.Mixed: "mixed mode, with a bean", interp.Compiled: "compiled mode, with a bean",
	} {
		var log transcript
		hot := classIn(t, startVM(t, interp.Config{Compiler: interp.Compiler{Mode: mode, Log: &log}}), "Hot")
		assert.Equal(t, want, natural(hot.Call(t.Context(), "mode")))
		assert.Equal(t, mode == interp.Compiled, strings.Contains(log.String(), "Hot::mode"), want)
		if mode == interp.Compiled {
			assert.Positive(t, natural(hot.Call(t.Context(), "compileTime")))
		}
	}
	t.Setenv("GOJVM_COMPILER", "check,lits=Hot")
	_, err := interp.New(interp.Config{})
	assert.EqualError(t, err, `GOJVM_COMPILER: "lits=Hot": there is no such setting`)
}

func TestPassesRemoveWork(t *testing.T) {
	t.Setenv("GOJVM_COMPILER", "check,calls=50,list=Hot::")
	var listings transcript
	assert.Equal(t, int32(600), natural(classIn(t, startVM(t, interp.Config{Stderr: &listings}), "Hot").Call(t.Context(), "warm")))
	listing := func(method, stage string) string {
		return regexp.MustCompile(`(?s)== int Hot\.` + method + `\([^\n]* after ` + stage + `\n.*?\n==`).FindString(listings.String())
	}
	count := func(text, pattern string) int { return len(regexp.MustCompile(pattern).FindAllString(text, -1)) }

	assert.Equal(t, 5, count(listing("escape", "build"), ` (New|Box|Lock|Unlock) `), "the iterator, the cell, its lock and the box")
	assert.Zero(t, count(listing("escape", "blocks"), ` (New|Box|Lock|Unlock|Store|Call\w*) `))

	assert.Equal(t, 6, count(listing("simplify", "build"), ` Load `))
	assert.Equal(t, 3, count(listing("simplify", "blocks"), ` Load `))
	assert.Equal(t, 1, count(listing("simplify", "blocks"), ` Guard below `))

	inLoop := func(stage string) string {
		return regexp.MustCompile(`(?s) Poll .*? If `).FindString(listing("hoist", stage))
	}
	assert.Equal(t, 5, count(inLoop("build"), ` Load `))
	assert.Equal(t, 1, count(inLoop("blocks"), ` Load `))
	assert.Zero(t, count(inLoop("blocks"), ` null `))
}

// A Go service profiles and traces itself, and each of these walks the stacks of running goroutines.
func TestGoToolsSeePastCompiledCode(t *testing.T) {
	var log transcript
	var profile, events bytes.Buffer
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	outcome := spin(ctx, t, classIn(t, startVM(t, interp.Config{Compiler: interp.Compiler{Log: &log}}), "Hot"), &log)
	require.NoError(t, pprof.StartCPUProfile(&profile))
	require.NoError(t, trace.Start(&events))
	for range 50 {
		var stacks strings.Builder
		require.NoError(t, pprof.Lookup("goroutine").WriteTo(&stacks, 1))
		assert.Contains(t, stacks.String(), "interp_test.spin")
		time.Sleep(10 * time.Millisecond)
	}
	trace.Stop()
	pprof.StopCPUProfile()
	cancel()
	assert.ErrorIs(t, (<-outcome).(error), context.Canceled)
	assert.NotZero(t, profile.Len()*events.Len())
}
