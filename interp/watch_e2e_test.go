//go:build e2e && linux && (amd64 || arm64)

package interp_test

import (
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/interp"
)

// Hooks change how a method is translated, so programs that probe the instruction set must not notice them.
func TestProgramsDoNotNoticeWatches(t *testing.T) {
	const forCallers = "java.base/jdk.internal.reflect=ALL-UNNAMED"
	jdk, sources := testjdk.Default(t), map[string]string{}
	for _, name := range strings.Fields(`core/ArrayRules core/ClassInit core/Dispatch core/Exceptions core/FloatEdges core/IntegerEdges
		core/Lambdas core/RecordsEnums core/Reflection core/StackOverflow core/StackShuffles core/Switches
		platform/Callers platform/Handles platform/NullMessages platform/References platform/Walks`) {
		group, class, _ := strings.Cut(name, "/")
		sources[class+".java"] = testjdk.Read(t, testjdk.Testdata("programs/"+group), "")[class+".java"]
	}
	classes := jdk.Compile(t, sources, "-g", "-parameters", "-nowarn")
	for file := range sources {
		class := strings.TrimSuffix(file, ".java")
		t.Run(class, func(t *testing.T) {
			var out strings.Builder
			var events atomic.Int64
			vm := startVM(t, interp.Config{ClassPath: classes, Stdout: &out, Modules: interp.Modules{AddExports: []string{forCallers}}})
			module, count := must(vm.Namespace("test").Load("all")), do(func(*interp.Invocation) { events.Add(1) })
			for _, pattern := range []string{"*", "*.<init>", "*.<clinit>"} {
				must(module.Watch(pattern, interp.Advice{Before: count, Return: count, Throws: count, Line: count, CallThrows: count}))
			}
			for _, pattern := range []string{"java.*", "java.*.<init>", "jdk.*", "sun.*"} {
				must(module.Watch(pattern, interp.Advice{}))
			}
			require.NoError(t, module.Activate())
			require.NoError(t, vm.Run(interp.Program{Class: class}))
			assert.Equal(t, jdk.Java(t, "--add-exports", forCallers, "-cp", classes, class).Stdout, out.String())
			assert.NotZero(t, events.Load())
		})
	}
}
