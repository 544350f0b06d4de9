//go:build linux && (amd64 || arm64)

package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/cmd/gojvm/internal/home"
	"github.com/gojvm/gojvm/internal/test/testjdk"
)

// TestMain lets the test binary stand in for gojvm, when it is called by that name.
func TestMain(m *testing.M) {
	if _, inHome := home.Running(); inHome || filepath.Base(os.Args[0]) == "gojvm" {
		main()
	}
	os.Exit(m.Run())
}

// gojvmBinary returns the path of a program that is gojvm.
func gojvmBinary(t *testing.T) string {
	self, err := os.Executable()
	require.NoError(t, err)
	link := filepath.Join(t.TempDir(), "gojvm")
	require.NoError(t, os.Symlink(self, link))
	return link
}

func runGojvm(t *testing.T, args ...string) testjdk.Result {
	return testjdk.Exec(t, gojvmBinary(t), args...)
}
