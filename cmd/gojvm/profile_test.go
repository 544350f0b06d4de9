//go:build linux && (amd64 || arm64)

package main

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
)

func TestCPUProfileOpensInPprof(t *testing.T) {
	classes := testjdk.Compile(t, map[string]string{"p/Busy.java": `package p;
		public class Busy {
			static long spin() { long n = 0; for (int i = 0; i < 50_000_000; i++) n += i % 7; return n; }
			public static void main(String[] a) throws Exception { Thread.sleep(200); spin(); System.exit(3); }
		}`})
	profile := filepath.Join(t.TempDir(), "cpu profile")
	require.Equal(t, 3, runGojvm(t, "--cpuprofile", profile, "-cp", classes, "p.Busy").ExitCode)

	top := testjdk.Exec(t, "go", "tool", "pprof", "-top", "-lines", profile)
	require.Zero(t, top.ExitCode, top.Stderr)
	assert.Contains(t, top.Stdout, "p.Busy.spin p/Busy.java:3")
	assert.Contains(t, top.Stdout, "p.Busy.main p/Busy.java:4")
}

func TestCPUProfileThatCannotBeWritten(t *testing.T) {
	result := runGojvm(t, "--cpuprofile", filepath.Join(t.TempDir(), "absent", "cpu"), "Main")
	assert.Equal(t, 1, result.ExitCode)
	assert.Contains(t, result.Stderr, "absent/cpu: no such file or directory")
}
