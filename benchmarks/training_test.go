//go:build e2e && linux

package benchmarks

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/testjdk"
	"github.com/gojvm/gojvm/internal/verify"
	"github.com/gojvm/gojvm/interp"
)

// BenchmarkTraining does a mix of the command's work inside this process. Its profile is default.pgo.
func BenchmarkTraining(b *testing.B) {
	run := func(classPath string, program interp.Program) {
		vm, err := interp.New(interp.Config{ClassPath: classPath})
		require.NoError(b, err)
		require.NoError(b, vm.Run(program))
		require.NoError(b, vm.Close())
	}
	sources, err := filepath.Glob("testdata/programs/*.java")
	require.NoError(b, err)
	classes := b.TempDir()
	for b.Loop() {
		run("", interp.Program{Class: "com.sun.tools.javac.Main", Args: append([]string{"-d", classes}, sources...)})
		for _, source := range sources {
			run(classes, interp.Program{Class: strings.TrimSuffix(filepath.Base(source), ".java")})
		}
		run(debianJars+"clojure.jar", interp.Program{Class: "clojure.main", Args: []string{"-e", "(range 9)"}})
		run(debianJars+"h2.jar", interp.Program{Class: "org.h2.tools.RunScript", Args: []string{"-url", "jdbc:h2:mem:", "-script", "testdata/orders.sql"}})

		job, err := verify.Open(verify.Options{Targets: corpus(), JDK: testjdk.Default(b).JDK})
		require.NoError(b, err)
		for range job.Results(b.Context()) {
		}
		require.NoError(b, job.Close())
	}
}
