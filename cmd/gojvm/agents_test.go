//go:build linux && (amd64 || arm64)

package main

import (
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
)

// probeJars packs the agent of testdata/agents/probe in several ways, and returns the folder.
func probeJars(t *testing.T, jdk testjdk.JDK) string {
	classes := testjdk.Read(t, jdk.CompileDir(t, "../../testdata/agents/probe"), "")
	jars := testjdk.Files{"text.jar": "no archive"}
	for jar, class := range map[string]string{"lib é/in manifest.jar": "InManifest.class", "boot.jar": "OnBoot.class", "system.jar": "OnSystem.class"} {
		jars[jar] = testjdk.Zip(t, testjdk.Files{class: classes[class]})
		delete(classes, class)
	}
	for jar, headers := range map[string][]string{
		"probe.jar": {
			"Premain-Class: Probe ", "Agent-Class: Probe", "Boot-Class-Path: absent.jar lib%20%C3%A9/in%20manifest.jar",
			"Can-Redefine-Classes: true", "can-retransform-classes: TRUE", "Can-Set-Native-Method-Prefix: true",
		},
		"plain.jar":    {"Premain-Class: Probe", "Can-Redefine-Classes: yes"},
		"launcher.jar": {"Main-Class: Probe", "Launcher-Agent-Class: Probe", "Can-Retransform-Classes: true"},
		"lost.jar":     {"Premain-Class: Lost"},
	} {
		jars[jar] = testjdk.Zip(t, testjdk.Files{testjdk.ManifestName: testjdk.Manifest(headers...)}, classes)
	}
	return testjdk.Dir(t, jars)
}

// testAgents compares gojvm with the JDK's own java.
func testAgents(t *testing.T, jdk testjdk.JDK, folder string) {
	agent := func(argument string) string { return "-javaagent:" + filepath.Join(folder, argument) }
	likeJava := func(t *testing.T, lastWords string, args ...string) {
		want, got := jdk.Java(t, args...), runGojvm(t, args...)
		require.Contains(t, want.Stdout, lastWords, want.Stderr)
		assert.Equal(t, want.Stdout, got.Stdout, got.Stderr)
		assert.Equal(t, want.ExitCode, got.ExitCode)
	}

	lastWords := map[string]string{
		"Sites": "the loop has ended", "Refusals": "would need a missing class threw", "Annotations": "field two", "Transformers": "$$Wambda", "Queries": "exported: true",
	}
	for _, scene := range slices.Sorted(maps.Keys(lastWords)) {
		t.Run(scene, func(t *testing.T) {
			likeJava(t, lastWords[scene], "-Dfolder="+folder, agent("probe.jar"), agent("probe.jar=a=b c"), "Probe", scene)
		})
	}
	t.Run("no capabilities", func(t *testing.T) { likeJava(t, "premain []", agent("plain.jar="), "Probe", "Sites") })
	t.Run("launcher agent", func(t *testing.T) { likeJava(t, "false true false", "-jar", filepath.Join(folder, "launcher.jar")) })
	t.Run("exit in premain", func(t *testing.T) { likeJava(t, "[exit]", agent("probe.jar=exit"), "Probe") })
	t.Run("limited modules", func(t *testing.T) {
		likeJava(t, "premain", "--limit-modules", "java.base", agent("probe.jar"), "Probe")
	})

	for argument, complaint := range map[string]string{
		"absent.jar":      "Error opening zip file or JAR manifest missing : " + filepath.Join(folder, "absent.jar"),
		"text.jar":        "Error opening zip file or JAR manifest missing",
		"boot.jar":        "it has no manifest",
		"lib é":           "it is not a jar",
		"launcher.jar":    "Failed to find Premain-Class manifest attribute in",
		"lost.jar":        "java.lang.ClassNotFoundException: Lost",
		"probe.jar=throw": "Caused by: java.lang.IllegalStateException: no start",
	} {
		r := runGojvm(t, agent(argument), "Probe", "Sites")
		assert.Contains(t, r.Stderr, complaint)
		assert.NotContains(t, r.Stdout, "== Sites")
		assert.Equal(t, 1, r.ExitCode, argument)
	}
}

func testAgentsAndAttach(t *testing.T, jdk testjdk.JDK) {
	t.Setenv("JAVA_HOME", jdk.Home)
	t.Setenv("LC_ALL", "C.UTF-8")
	folder := probeJars(t, jdk)
	testAgents(t, jdk, folder)
	testAttach(t, jdk, folder)
}

func TestAgents(t *testing.T) { testAgentsAndAttach(t, testjdk.Default(t)) }
