//go:build linux && (amd64 || arm64)

package jni

import (
	"flag"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
)

func compileJava(t *testing.T, jdk testjdk.JDK) string {
	sources := testjdk.Read(t, "testdata", "")
	maps.DeleteFunc(sources, func(name, _ string) bool {
		return filepath.Ext(name) != ".java" || name == "Foreign.java" && jdk.Release < 22
	})
	return jdk.Compile(t, sources, "-nowarn")
}

var emulated = flag.Bool("arm64", false, "test a build for arm64, under qemu-user")

// compileLibraries returns the option by which the programs find their C code.
func compileLibraries(t *testing.T, jdk testjdk.JDK, compiler string) string {
	dir := t.TempDir()
	for name, source := range map[string][]string{
		"functions": {"testdata/functions.c"}, "threads": {"testdata/threads.c"}, "foreign": {"testdata/foreign.c"},
		"plugin": {"testdata/plugin.c"}, "zip": {"testdata/plugin.c"}, "toonew": {"testdata/plugin.c", "-DTOO_NEW"},
	} {
		jdk.CompileCWith(t, compiler, filepath.Join(dir, "lib"+name+".so"), source...)
	}
	return "-Djava.library.path=" + dir
}

func TestProgramsAgreeWithHotSpot(t *testing.T) {
	testjdk.Long(t)
	var gojvm string
	if *emulated {
		gojvm = testjdk.BuildEmulated(t, "jni")
	} else {
		gojvm = testjdk.BuildCommand(t, "jni")
	}
	for _, jdk := range testjdk.Runnable() {
		options := []string{"-Xmx128m", "--enable-native-access=ALL-UNNAMED", "-Djava.awt.headless=true", "-cp", compileJava(t, jdk)}
		libraries := compileLibraries(t, jdk, "cc")
		ourLibraries := libraries
		if *emulated {
			ourLibraries = compileLibraries(t, jdk, testjdk.Arm64CC)
		}
		run := func(t *testing.T, args ...string) testjdk.Result {
			return testjdk.Exec(t, gojvm, slices.Concat([]string{"--java-home", jdk.Home, ourLibraries}, options, args)...)
		}
		programs := map[string]int{"Functions": 0, "Threads": 3, "Loaders": 0, "Drawing": 0}
		if jdk.Release >= 22 {
			programs["Foreign"] = 0
		}
		for program, status := range programs {
			t.Run(strconv.Itoa(jdk.Release)+"/"+program, func(t *testing.T) {
				if *emulated && (program == "Drawing" || program == "Foreign") {
					t.Skip("the host's JDK has libraries and a linker for the host's processor")
				}
				t.Parallel()
				want := jdk.Java(t, append(slices.Clone(options), libraries, program, "calm")...)
				require.Equal(t, status, want.ExitCode, want.Stderr)
				assert.Equal(t, want, run(t, program, "calm"))
				if program == "Functions" {
					assert.Equal(t, want, run(t, program, "collecting"))
					fatal := run(t, program, "fatal")
					assert.Equal(t, 134, fatal.ExitCode)
					assert.Contains(t, fatal.Stdout, "FATAL ERROR in native method: on purpose\n\tat Functions.fatal(Native Method)\n")
				}
			})
		}
	}
}

func TestEveryFunctionOfTheHeaderIsTried(t *testing.T) {
	all := testjdk.Runnable()
	jdk := all[len(all)-1]
	header, err := jdk.ReadFile("include/jni.h")
	require.NoError(t, err)
	table := regexp.MustCompile(`(?s)struct JNINativeInterface_ \{.*?\n\};`).Find(header)
	names := regexp.MustCompile(`JNICALL \* ?(\w+)`).FindAllSubmatch(table, -1)
	require.Greater(t, len(names), 220)
	assert.GreaterOrEqual(t, len(envFunctions()), len(names))

	expanded := filepath.Join(t.TempDir(), "functions.i")
	jdk.CompileC(t, expanded, "-E", "testdata/functions.c")
	source, err := os.ReadFile(expanded)
	require.NoError(t, err)
	for _, name := range names {
		assert.True(t, regexp.MustCompile(`->`+string(name[1])+`\(`).Match(source), "%s", name[1])
	}
}
