//go:build e2e && linux && (amd64 || arm64)

package main

import (
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
)

// buildProject runs a build tool in a copy of a project with JUnit 5, Mockito and
// JaCoCo, one of whose tests fails unless it runs on gojvm.
func buildProject(t *testing.T, coverage, tool string, args ...string) {
	t.Chdir(testjdk.Dir(t, testjdk.Read(t, testjdk.Testdata("project"), "")))
	got := testjdk.Exec(t, tool, args...)
	require.Zero(t, got.ExitCode, "%s%s", got.Stdout, got.Stderr)
	report, err := os.ReadFile(coverage)
	require.NoError(t, err)
	assert.Contains(t, string(report), "till,shop,Till,5,20,1,1,")
}

func TestMavenRunsInAHome(t *testing.T) {
	t.Setenv("JAVA_HOME", newHome(t))
	buildProject(t, "target/site/jacoco/jacoco.csv", "mvn", "--batch-mode", "--quiet", "test")
}

func TestGradleTakesAHomeForAToolchain(t *testing.T) {
	testjdk.Long(t)
	testjdk.PutOnPath(t, "gradle")
	// Gradle prefers the JDK that it runs on to a toolchain of the same release.
	home := newHome(t)
	host := home
	for _, jdk := range testjdk.Runnable() {
		if jdk.Release != testjdk.Default(t).Release {
			host = jdk.Home
		}
	}
	buildProject(t, "build/reports/jacoco/test/jacocoTestReport.csv", "env", "JAVA_HOME="+host, "gradle", "--no-daemon", fmt.Sprint("-Prelease=", testjdk.Default(t).Release),
		"-Porg.gradle.java.installations.auto-detect=false", "-Porg.gradle.java.installations.paths="+home, "test", "jacocoTestReport")
}
