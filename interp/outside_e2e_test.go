//go:build e2e && linux && (amd64 || arm64)

package interp_test

import (
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
)

const (
	modulePath = "github.com/gojvm/gojvm"
	guava      = "/usr/share/java/guava.jar"
	jackson    = "/usr/share/java/jackson-databind.jar:/usr/share/java/jackson-core.jar:/usr/share/java/jackson-annotations.jar"
)

func runIn(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s %s\n%s", program, args, output)
	return strings.TrimSpace(string(output))
}

// copyOfCheckout is a new repository whose one commit has the working tree's files.
func copyOfCheckout(t *testing.T) string {
	repository := t.TempDir()
	runIn(t, repository, "git", "init", "--quiet")
	runIn(t, "..", "git", "--git-dir", repository+"/.git", "add", "--all")
	runIn(t, repository, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--quiet", "--message", "Copy")
	runIn(t, repository, "git", "checkout", "--quiet", ".")
	return repository
}

func TestModuleOutsideTheCheckout(t *testing.T) {
	testjdk.Long(t)
	repository, module := copyOfCheckout(t), testjdk.Dir(t, testjdk.Read(t, "testdata/consumer", ""))
	// The dependencies come from the module cache, and the project's copy stays out of it.
	runIn(t, ".", "go", "mod", "download")
	for name, value := range map[string]string{
		"GOPROXY": "file://" + runIn(t, ".", "go", "env", "GOMODCACHE") + "/cache/download", "GOSUMDB": "off",
		"GOMODCACHE": t.TempDir(), "GOFLAGS": "-modcacherw -trimpath", "GOPRIVATE": modulePath, "CGO_ENABLED": "0",
		"GIT_ALLOW_PROTOCOL": "file", "GIT_CONFIG_COUNT": "1",
		"GIT_CONFIG_KEY_0": "url.file://" + repository + ".insteadOf", "GIT_CONFIG_VALUE_0": "https://" + modulePath,
	} {
		t.Setenv(name, value)
	}
	runIn(t, module, "go", "mod", "init", "example.com/consumer")
	runIn(t, module, "go", "get", modulePath+"/interp@HEAD")
	assert.Equal(t, `ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad
{"one":3,"two":3,"three":5}
[1.5 2]
com.fasterxml.jackson.core.JsonParseException`, runIn(t, module, "go", "run", ".", guava+":"+jackson))
}

func TestSingleBinary(t *testing.T) {
	testjdk.Long(t)
	root := t.TempDir()
	t.Setenv("GOFLAGS", "-trimpath -pgo=off") // so that the build cache serves each copy
	t.Setenv("CGO_ENABLED", "0")
	checkout := copyOfCheckout(t)
	runIn(t, checkout, "go", "generate", "./examples/standalone")
	runIn(t, checkout, "go", "build", "-o", filepath.Join(root, "camel"), "./examples/standalone")

	binary, err := elf.Open(filepath.Join(root, "camel"))
	require.NoError(t, err)
	defer binary.Close()
	assert.Nil(t, binary.Section(".interp"), "it is static")

	// The binary is the only file in the file system that it sees.
	cmd := exec.CommandContext(t.Context(), "/camel", "no_java_here")
	cmd.Env, cmd.Dir, cmd.SysProcAttr = []string{}, "/", &syscall.SysProcAttr{Chroot: root}
	if os.Getuid() != 0 {
		cmd.SysProcAttr.Cloneflags = syscall.CLONE_NEWUSER
		cmd.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}}
	}
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", output)
	assert.Equal(t, "noJavaHere\n", string(output))
}

// TestGuide runs the commands of docs/embedding.md on its program.
func TestGuide(t *testing.T) {
	testjdk.Long(t)
	guide, err := os.ReadFile("../docs/embedding.md")
	require.NoError(t, err)
	service, _, _ := strings.Cut(string(guide), "\n# Reference")
	blocks := map[string]string{}
	for _, block := range regexp.MustCompile("(?s)```(\\w+)\n(.*?)```").FindAllStringSubmatch(service, -1) {
		blocks[block[1]] += block[2]
	}
	clone, err := filepath.Abs("..")
	require.NoError(t, err)
	module, bin := testjdk.Dir(t, testjdk.Files{"main.go": blocks["go"]}), t.TempDir()
	runIn(t, clone, "go", "build", "-pgo=off", "-o", bin, "./cmd/gojvm")
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	t.Setenv("GOJVM_CLONE", clone)
	runIn(t, module, "sh", "-ec", blocks["sh"])

	server := exec.CommandContext(t.Context(), module+"/phones", "127.0.0.1:0")
	server.Env, server.Stderr = []string{}, os.Stderr
	stdout, err := server.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() }) // the test's context has killed it
	var address string
	_, err = fmt.Fscanf(stdout, "listening on %s", &address)
	require.NoError(t, err)
	requests := regexp.MustCompile(`\$ curl [^/]+(.+)\n(.+\n)`).FindAllStringSubmatch(blocks["console"], -1)
	require.Len(t, requests, 2)
	for _, request := range requests {
		response, err := http.Get("http://" + address + request[1])
		require.NoError(t, err)
		body, err := io.ReadAll(response.Body)
		require.NoError(t, errors.Join(err, response.Body.Close()))
		assert.Equal(t, request[2], string(body))
	}
}
