package testjdk

import (
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"
)

// CompileC builds a shared library against the JDK's jni.h. args are cc's sources and flags.
func (j JDK) CompileC(tb testing.TB, library string, args ...string) {
	tb.Helper()
	j.CompileCWith(tb, "cc", library, args...)
}

// CompileCWith is CompileC with another compiler.
func (j JDK) CompileCWith(tb testing.TB, compiler, library string, args ...string) {
	tb.Helper()
	include := filepath.Join(j.Home, "include")
	r := Exec(tb, compiler, append([]string{"-O1", "-shared", "-fPIC", "-pthread", "-I", include, "-I", filepath.Join(include, runtime.GOOS), "-o", library}, args...)...)
	require.Zero(tb, r.ExitCode, r.Stderr)
}
