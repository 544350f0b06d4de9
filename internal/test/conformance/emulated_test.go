//go:build linux

package conformance_test

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

var emulated = flag.Bool("arm64", false, "test a build for arm64, under qemu-user")

// buildEmulated returns a script that runs the build. The host's JDK serves, since gojvm loads none of its native code.
func buildEmulated(t *testing.T) string {
	script := filepath.Join(t.TempDir(), "gojvm")
	build := exec.Command("go", "build", "-pgo=off", "-o", script+".arm64", "../../../cmd/gojvm")
	build.Env = append(os.Environ(), "GOARCH=arm64")
	output, err := build.CombinedOutput()
	require.NoError(t, err, "%s", output)
	require.NoError(t, os.WriteFile(script, []byte("#!/bin/sh\nexec qemu-aarch64 \"$0.arm64\" \"$@\"\n"), 0o700))

	// Without a compiler the VM would interpret, and pass.
	output, _ = exec.Command(script, "-Xcomp", "-XX:+PrintCompilation", "NoSuchClass").CombinedOutput()
	require.Contains(t, string(output), " bytes at 0x")
	return script
}
