//go:build e2e && linux

package main

import (
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/interp"
)

// BenchmarkTraining does a mix of the command's work inside this process. Its profile is default.pgo.
func BenchmarkTraining(b *testing.B) {
	const jars, inputs = "/usr/share/java/", "../../benchmarks/testdata/"
	run := func(classPath, class string, args ...string) {
		vm, err := interp.New(interp.Config{ClassPath: classPath})
		require.NoError(b, err)
		require.NoError(b, vm.Run(interp.Program{Class: class, Args: args}))
		require.NoError(b, vm.Close())
	}
	sources, err := filepath.Glob(inputs + "programs/*.java")
	require.NoError(b, err)
	classes, shop := b.TempDir(), testjdk.BootApp(b, testjdk.Boot3, "jar")
	for b.Loop() {
		run("", "com.sun.tools.javac.Main", append([]string{"-d", classes}, sources...)...)
		for _, source := range sources {
			run(classes, strings.TrimSuffix(filepath.Base(source), ".java"))
		}
		run(jars+"clojure.jar", "clojure.main", "-e", "(range 9)")
		run(jars+"h2.jar", "org.h2.tools.RunScript", "-url", "jdbc:h2:mem:", "-script", inputs+"orders.sql")
		for _, command := range [][]string{{"verify", jars + "guava.jar", jars + "h2.jar", jars + "clojure.jar", jars + "scala-library.jar", jars + "eclipse-jdt-core.jar"}, {"check", shop}} {
			require.Less(b, runSubcommand(command, io.Discard, io.Discard), exitUsage)
		}
	}
}
