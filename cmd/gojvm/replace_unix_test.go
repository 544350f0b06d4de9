//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOutputFilesFollowTheUmask(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o027))
	name := filepath.Join(t.TempDir(), "out")
	modeAfter := func(mode os.FileMode) os.FileMode {
		require.NoError(t, replaceFile(name, strings.NewReader("text"), mode))
		info, err := os.Stat(name)
		require.NoError(t, err)
		return info.Mode()
	}
	assert.Equal(t, os.FileMode(0o640), modeAfter(0o644))
	require.NoError(t, os.Chmod(name, 0o664))
	assert.Equal(t, os.FileMode(0o664), modeAfter(0o644), "an old file keeps its mode")
	assert.Equal(t, os.FileMode(0o774), modeAfter(0o755))
	assert.Equal(t, 0o027, syscall.Umask(0o027))
}
