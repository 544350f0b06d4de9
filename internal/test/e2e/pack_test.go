//go:build linux && e2e

package e2e_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
)

// alone runs root/app where that, /proc and /tmp are all there is.
func alone(t *testing.T, root string) *exec.Cmd {
	for _, folder := range []string{"proc", "tmp"} {
		require.NoError(t, os.Mkdir(filepath.Join(root, folder), 0o755))
	}
	command := exec.CommandContext(t.Context(), "unshare", "--map-root-user", "--mount", "sh", "-c",
		`mount --rbind /proc "$0/proc" && exec env -i "$(command -v chroot)" "$0" /app`, root)
	command.Env = []string{"PATH=/usr/sbin:/usr/bin:/sbin:/bin"}
	return command
}

func TestPackedSpringBoot(t *testing.T) {
	if output, err := exec.Command("unshare", "--map-root-user", "--mount", "mount", "--rbind", "/proc", t.TempDir()).CombinedOutput(); err != nil {
		t.Skipf("no mount namespace to run in: %v: %s", err, output)
	}
	t.Setenv("CGO_ENABLED", "0")
	gojvm, jdks := buildGojvm(t), oldestAndNewest(t)
	for i, version := range []string{testjdk.Boot4, testjdk.Boot3} {
		jdk := jdks[len(jdks)-1-i%len(jdks)]
		t.Run(fmt.Sprint(version, " on ", jdk.Release), func(t *testing.T) {
			if i > 0 {
				testjdk.Long(t)
			}
			root := t.TempDir()
			packed := testjdk.Exec(t, gojvm, "pack", "-o", root+"/app", "--java-home", jdk.Home, "-Xmx128m", "-jar", testjdk.BootApp(t, version, "jar"))
			require.Zero(t, packed.ExitCode, packed.Stderr)

			command, out, ended := alone(t, root), &transcript{}, make(chan error, 1)
			command.Stdout, command.Stderr = out, out
			require.NoError(t, command.Start())
			go func() { ended <- command.Wait() }()
			newShop(out.await(t, readyLine, ended)[1]).serve(t, 20)
			require.NoError(t, command.Process.Signal(syscall.SIGTERM))
			require.Error(t, <-ended)
			assertStoppedCleanly(t, out)
		})
	}
}
