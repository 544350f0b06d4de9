//go:build linux

package host

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

func TestResolveAgreesWithTheKernel(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	require.NoError(t, os.MkdirAll(root+"/a/b", 0o700))
	for link, target := range map[string]string{"deep": "a/b", "a/up": "..", "a/absolute": root + "/deep", "dangling": "a/new", "loop": "loop"} {
		require.NoError(t, os.Symlink(target, root+"/"+link))
	}
	t.Chdir(root)
	for _, c := range []struct{ path, followed, kept string }{
		{"deep", "/a/b", "/deep"},
		{"deep/", "/a/b", "/a/b"},
		{"deep/..", "/a", "/a"},
		{"deep/../x", "/a/x", "/a/x"},
		{"a/up/a/./absolute", "/a/b", "/a/absolute"},
		{root + "//a/absolute/new", "/a/b/new", "/a/b/new"},
		{"dangling", "/a/new", "/dangling"},
		{"loop", "/loop", "/loop"},
	} {
		for follow, want := range map[bool]string{true: c.followed, false: c.kept} {
			got, ok := resolve(c.path, follow)
			assert.True(t, ok)
			assert.Equal(t, root+want, got, "%s, following: %v", c.path, follow)
		}
	}
}

func TestWithinComparesWholeNames(t *testing.T) {
	assert.True(t, within("/a/b", "/a/b"))
	assert.True(t, within("/a/b", "/a/b/c"))
	assert.True(t, within("/", "/a"))
	assert.False(t, within("/a/b", "/a/bc"))
	assert.False(t, within("/a/b", "/a"))
}

func TestStrerror(t *testing.T) {
	assert.Equal(t, "Input/output error", Strerror(unix.EIO))
	assert.Equal(t, "Unknown error 999", Strerror(999))
}
