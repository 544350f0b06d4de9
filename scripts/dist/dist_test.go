package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestArchivesAreReproducible(t *testing.T) {
	content := files{"gojvm": []byte("program"), "NOTICE": []byte("notice"), "docs/a.md": nil, "docs/b.md": nil}
	for text, want := range map[string]string{"linux/arm64/jni": "gojvm-jni_linux_arm64.tar.gz", "windows/amd64": "gojvm_windows_amd64.zip"} {
		b, err := parseBuild(text)
		require.NoError(t, err)
		name, first, err := b.archive(content)
		require.NoError(t, err)
		assert.Equal(t, want, name)
		for range 10 {
			_, again, _ := b.archive(content)
			require.Equal(t, first, again)
		}
		if b.os == "windows" {
			archive, err := zip.NewReader(bytes.NewReader(first), int64(len(first)))
			require.NoError(t, err)
			notice, _ := fs.ReadFile(archive, "gojvm_windows_amd64/NOTICE")
			assert.Equal(t, "notice", string(notice))
		}
	}
	_, err := parseBuild("darwin/arm64/jni")
	assert.ErrorContains(t, err, "darwin/arm64/jni")
}

func TestNoticeNamesEveryDependency(t *testing.T) {
	requirements, err := os.ReadFile("../../go.mod")
	require.NoError(t, err)
	notice, err := os.ReadFile("../../NOTICE")
	require.NoError(t, err)
	modules := regexp.MustCompile(`(?m)^\t(\S+) v`).FindAllSubmatch(requirements, -1)
	require.NotEmpty(t, modules)
	for _, module := range modules {
		assert.Contains(t, string(notice), string(module[1]))
	}
}
