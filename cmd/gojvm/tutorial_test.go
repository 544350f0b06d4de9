//go:build linux && (amd64 || arm64)

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
)

// TestTutorial runs each command of the page. In its output "…" is any text, and alone it is any lines.
func TestTutorial(t *testing.T) {
	page, err := os.ReadFile("../../docs/tutorial.md")
	require.NoError(t, err)
	dir, jdk := t.TempDir(), testjdk.Default(t)
	require.NoError(t, os.CopyFS(dir, os.DirFS("../../examples/tutorial")))
	require.NoError(t, os.RemoveAll(filepath.Join(dir, "out")))
	path := strings.Join([]string{filepath.Dir(gojvmBinary(t)), filepath.Dir(jdk.Tool("javac")), os.Getenv("PATH")}, ":")

	steps := regexp.MustCompile("(?m)^\\$ (.*)\n((?:(?:[^$`\n].*)?\n)*)").FindAllStringSubmatch(string(page), -1)
	require.Greater(t, len(steps), 15)
	for _, step := range steps {
		command := exec.CommandContext(t.Context(), "sh", "-c", step[1])
		command.Dir, command.Env = dir, append(os.Environ(), "PATH="+path)
		output, err := command.CombinedOutput()
		want := strings.NewReplacer("\n…\n", "\n(?s:.*)", "…", ".*").Replace("\n" + regexp.QuoteMeta(step[2]))
		require.Regexp(t, "^"+want+"$", "\n"+string(output), step[1])
		require.Equal(t, strings.Contains(step[2], "Error"), err != nil, "the exit status of %s", step[1])
	}
}
