//go:build e2e && linux && (amd64 || arm64)

package main

import (
	"io"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
)

func TestAgentsOnOtherReleases(t *testing.T) {
	for _, jdk := range testjdk.Runnable() {
		if jdk.Release != testjdk.Default(t).Release {
			t.Run(strconv.Itoa(jdk.Release), func(t *testing.T) { testAgentsAndAttach(t, jdk) })
		}
	}
}

func TestMockitoAndWeavingTheJDK(t *testing.T) {
	jdk, jars := testjdk.Default(t), testjdk.MavenJars(t, "org.mockito:mockito-core:5.20.0")
	libraries, err := filepath.Glob(filepath.Join(jars, "*.jar"))
	require.NoError(t, err)
	path := strings.Join(libraries, ":")
	own := testjdk.JarDir(t, "mocks.jar", jdk.CompileDir(t, "../../testdata/agents/mocks", "-cp", path),
		"Premain-Class: Weaver", "Can-Retransform-Classes: true", "Can-Set-Native-Method-Prefix: true")
	path += ":" + own
	for _, c := range []struct {
		lastWords string
		args      []string
	}{
		{"reset 0", []string{"-cp", path, "Mocks"}},
		{"272\nstill {running=true}", []string{"-javaagent:" + own, "-cp", path, "Weaver"}},
	} {
		want, got := jdk.Java(t, c.args...), runGojvm(t, c.args...)
		require.Contains(t, want.Stdout, c.lastWords, want.Stderr)
		assert.Equal(t, want.Stdout, got.Stdout, got.Stderr)
		assert.Zero(t, got.ExitCode)
	}
}

// TestJVMSandbox uses the real core, API and spy. Its launcher and its module manager are not on Maven Central.
func TestJVMSandbox(t *testing.T) {
	const sources = "../../testdata/agents/"
	jdk := testjdk.Default(t)
	jars := testjdk.MavenJars(t, "com.alibaba.jvm.sandbox:sandbox-core:1.4.0", "com.alibaba.jvm.sandbox:sandbox-spy:1.4.0")
	libraries, err := filepath.Glob(filepath.Join(jars, "*.jar"))
	require.NoError(t, err)
	modules := testjdk.Read(t, jdk.CompileDir(t, sources+"sandbox/modules", "-proc:none", "-cp", strings.Join(libraries, ":")), "")
	module := func(class string) string {
		return testjdk.Zip(t, modules, testjdk.Files{"META-INF/services/com.alibaba.jvm.sandbox.api.Module": class})
	}
	home := testjdk.Dir(t, testjdk.Files{
		"module/tinker.jar": module("Tinker"), "module/manager.jar": module("Manager"), "provider/": "", "cfg/sandbox-logback.xml": "<configuration/>",
	})
	agent := testjdk.JarDir(t, "launcher.jar", jdk.CompileDir(t, sources+"sandbox/launcher"), "Premain-Class: SandboxLauncher", "Agent-Class: SandboxLauncher",
		"Can-Redefine-Classes: true", "Can-Retransform-Classes: true", "Can-Set-Native-Method-Prefix: true") + "=" + home + "," + jars
	// The sandbox weaves nothing newer than Java 13.
	app := []string{"-Djava.io.tmpdir=" + home, "-cp", jdk.CompileDir(t, sources+"sandbox/app", "--release", "11"), "Clock"}

	const broken, mended = "clock: stopped at 12", "clock: mended: stopped at 13"
	read := func(t *testing.T, p *attachTarget) string {
		_, err := io.WriteString(p.input, "?")
		require.NoError(t, err)
		return p.await(t, "clock: ")
	}
	exercise := func(t *testing.T, p *attachTarget) {
		address := strings.TrimPrefix(p.await(t, "mounted on 127.0.0.1:"), "mounted on ")
		assert.Equal(t, mended, read(t, p))
		for _, step := range [][2]string{{"frozen", broken}, {"active", mended}, {"unload", broken}} {
			reply, err := http.Get("http://" + address + "/sandbox/default/module/http/manager/" + step[0])
			require.NoError(t, err)
			require.NoError(t, reply.Body.Close())
			assert.Equal(t, http.StatusOK, reply.StatusCode)
			assert.Equal(t, step[1], read(t, p), step[0])
		}
		p.finish(t)
	}
	t.Run("-javaagent", func(t *testing.T) { exercise(t, launchTarget(t, append([]string{"-javaagent:" + agent}, app...)...)) })
	t.Run("attach", func(t *testing.T) {
		p := startTarget(t, app...)
		assert.Equal(t, broken, read(t, p))
		assert.Contains(t, jdk.Run(t, "java", "-cp", jdk.CompileDir(t, sources+"tools"), "Attacher", p.pid, agent), "\nloaded\n")
		exercise(t, p)
	})
}
