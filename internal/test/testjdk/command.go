package testjdk

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// Arm64CC is Debian's C compiler for arm64.
const Arm64CC = "aarch64-linux-gnu-gcc"

// BuildCommand builds gojvm with the tags, and returns its file. env is added to the environment.
func BuildCommand(tb testing.TB, tags string, env ...string) string {
	tb.Helper()
	gojvm := filepath.Join(tb.TempDir(), "gojvm")
	build := exec.Command("go", "build", "-pgo=off", "-tags", tags, "-o", gojvm, "github.com/gojvm/gojvm/cmd/gojvm")
	build.Env = append(append(os.Environ(), "CGO_ENABLED=0"), env...)
	output, err := build.CombinedOutput()
	require.NoError(tb, err, "%s", output)
	return gojvm
}

// BuildEmulated is BuildCommand for arm64, and returns a script that runs the build under qemu-user.
// The host's JDK serves, as long as none of its native code is loaded.
func BuildEmulated(tb testing.TB, tags string) string {
	tb.Helper()
	script := BuildCommand(tb, tags, "GOARCH=arm64")
	require.NoError(tb, os.Rename(script, script+".arm64"))
	require.NoError(tb, os.WriteFile(script, []byte("#!/bin/sh\nexec qemu-aarch64 -L /usr/aarch64-linux-gnu \"$0.arm64\" \"$@\"\n"), 0o700))

	// Without a compiler the VM would interpret, and pass.
	output, _ := exec.Command(script, "-Xcomp", "-XX:+PrintCompilation", "NoSuchClass").CombinedOutput()
	require.Contains(tb, string(output), " bytes at 0x")
	return script
}
