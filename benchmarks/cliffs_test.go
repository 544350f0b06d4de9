//go:build e2e && linux

package benchmarks

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
)

// BenchmarkCliffs times the idioms of testdata/cliffs, all in one process on each VM.
func BenchmarkCliffs(b *testing.B) {
	r := newRace(b)
	classes := testjdk.Default(b).CompileDir(b, "testdata/cliffs")
	lines := func(vm string) (fields [][]string) {
		for line := range strings.Lines(output(b, vm, "-cp", classes, "Cliffs")) {
			fields = append(fields, strings.Fields(line))
		}
		return fields
	}
	const name, nanoseconds, answer = 0, 1, 3
	ours, theirs := lines(r.gojvm), lines(r.java)
	require.Len(b, ours, len(theirs))
	for i, want := range theirs {
		b.Run(want[name], func(b *testing.B) {
			require.Equal(b, want[answer], ours[i][answer])
			our, their := number(b, ours[i][nanoseconds]), number(b, want[nanoseconds])
			b.ReportMetric(our, "ns/op")
			b.ReportMetric(their, "peer-ns/op")
			b.ReportMetric(our/their, "ratio")
		})
	}
}

// output is what a command prints, which must succeed.
func output(b *testing.B, program string, args ...string) string {
	got := testjdk.Exec(b, program, args...)
	require.Zero(b, got.ExitCode, got.Stderr)
	return got.Stdout
}

func number(b *testing.B, text string) float64 {
	n, err := strconv.ParseFloat(text, 64)
	require.NoError(b, err)
	return n
}
