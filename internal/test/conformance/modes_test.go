//go:build linux

package conformance_test

import (
	"flag"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
)

// A mode is a way to run gojvm. In all of them a failure of the compiler ends the VM.
type mode struct {
	name       string
	flags, env []string
}

var (
	interpreted = mode{"interpreted", []string{"-Xint"}, nil}
	mixed       = mode{"mixed", nil, []string{"GOJVM_COMPILER=check"}}
	compiled    = mode{"compiled", []string{"-Xcomp"}, []string{"GOJVM_COMPILER=check"}}
	// With a profile, however short, the compiler inlines and bets as it does on hot code.
	profiled = mode{"profiled", nil, []string{"GOJVM_COMPILER=check,calls=2"}}
	exiting  = mode{"exiting", nil, []string{"GOJVM_COMPILER=check,calls=3,exits=13"}}
	// Go checks each collection against a second one with the world stopped, and overwrites what it frees.
	collecting = mode{"collecting", nil, []string{"GOJVM_COMPILER=check,calls=20", "GODEBUG=gccheckmark=1,clobberfree=1", "GOGC=5"}}

	generatedModes = []mode{interpreted, compiled, profiled, exiting}
)

var stressed = flag.Bool("stress", false, "run the programs with -Xcomp, and those about the compiler also under stress")

// usualModes leaves the slow ways to "make conformance" and "make arm64".
func usualModes(group string) []mode {
	switch {
	case !*stressed:
		return []mode{mixed}
	case group == "compiled":
		return []mode{compiled, exiting, collecting}
	}
	return []mode{compiled}
}

// compareModes runs a generated program on HotSpot's interpreter, whose exceptions always have their messages.
func compareModes(t *testing.T, jdk testjdk.JDK, p program, classes, lastOutput string) {
	want, gojvm := p.runIn(t, interpreted, jdk, jdk.Tool("java"), classes), buildGojvm(t)
	require.Contains(t, want.Stdout, lastOutput, want.Stderr)
	for _, m := range generatedModes {
		got := p.runIn(t, m, jdk, gojvm, classes)
		require.Zero(t, got.ExitCode, "%s: %s", m.name, got.Stderr)
		gotLines := strings.Split(got.Stdout, "\n")
		for i, line := range strings.Split(want.Stdout, "\n") {
			require.Equal(t, line, gotLines[i], "%s: line %d", m.name, i+1)
		}
	}
}

func TestCollectionsNeedTheWriteBarrier(t *testing.T) {
	jdk, p := testjdk.Default(t), program{name: "MovingSubtrees"}
	classes := jdk.CompileDir(t, testjdk.Testdata("programs/compiled/MovingSubtrees.java"))
	without := mode{env: append(collecting.env[1:], "GOJVM_COMPILER=calls=20,nobarriers")}
	got := p.runIn(t, without, jdk, buildGojvm(t), classes)
	require.NotZero(t, got.ExitCode)
	require.Contains(t, got.Stderr, "checkmark found unmarked object")
}
