//go:build e2e && linux

package benchmarks

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
)

// BenchmarkCrowds times programs of very many threads, and reads their memory while those wait.
func BenchmarkCrowds(b *testing.B) {
	r, all := newRace(b), testjdk.Runnable()
	jdk := all[len(all)-1]
	if jdk.Release < 21 {
		b.Skip("virtual threads need JDK 21 or later")
	}
	classes := jdk.CompileDir(b, "testdata/crowds")
	for _, crowd := range [][]string{{"Parked", "1000000"}, {"Connected", "9000"}} {
		b.Run(crowd[0], func(b *testing.B) {
			for prefix, vm := range map[string][]string{"": {r.gojvm, "--java-home", jdk.Home}, "peer-": {jdk.Tool("java")}} {
				began := time.Now()
				s := start(b, append(vm, "-Xmx3g", "-cp", classes, crowd[0], crowd[1]), "ready")
				b.ReportMetric(s.peakBytes(b), prefix+"peak-B")
				require.NoError(b, s.input.Close())
				require.NoError(b, s.Wait())
				b.ReportMetric(float64(time.Since(began)), prefix+"ns/op")
			}
		})
	}
}
