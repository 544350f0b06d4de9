package testjdk

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Files are contents by slash-separated name. A name that ends in a slash is a folder.
type Files = map[string]string

// ManifestName is the name of a jar's manifest.
const ManifestName = "META-INF/MANIFEST.MF"

// Manifest returns a manifest with headers such as "Main-Class: a.B", wrapping long ones.
func Manifest(headers ...string) string {
	const width = 70
	text := "Manifest-Version: 1.0\r\n"
	for _, header := range headers {
		text += string(bytes.Join(slices.Collect(slices.Chunk([]byte(header), width)), []byte("\r\n "))) + "\r\n"
	}
	return text
}

// Dir writes files to a new temporary directory and returns its path.
func Dir(tb testing.TB, files Files) string {
	tb.Helper()
	dir := tb.TempDir()
	Write(tb, dir, files)
	return dir
}

// Write writes files below dir.
func Write(tb testing.TB, dir string, files Files) {
	tb.Helper()
	for name, content := range files {
		folder, base := filepath.Split(name)
		require.NoError(tb, os.MkdirAll(filepath.Join(dir, folder), 0o755))
		if base != "" {
			require.NoError(tb, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
		}
	}
}

// Read returns the files below dir, such as compiled classes, with prefix before each name.
func Read(tb testing.TB, dir, prefix string) Files {
	tb.Helper()
	files, fsys := Files{}, os.DirFS(dir)
	require.NoError(tb, fs.WalkDir(fsys, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		data, err := fs.ReadFile(fsys, name)
		files[prefix+name] = string(data)
		return err
	}))
	return files
}

// Zip returns an archive with each set of files in turn, sorted by name within
// a set. Entries are deflated, except that nested jars are stored.
func Zip(tb testing.TB, sets ...Files) string {
	tb.Helper()
	var out strings.Builder
	w := zip.NewWriter(&out)
	for _, files := range sets {
		for _, name := range slices.Sorted(maps.Keys(files)) {
			header := &zip.FileHeader{Name: name, Method: zip.Deflate}
			if strings.HasSuffix(name, ".jar") {
				header.Method = zip.Store
			}
			entry, err := w.CreateHeader(header)
			require.NoError(tb, err)
			_, err = entry.Write([]byte(files[name]))
			require.NoError(tb, err)
		}
	}
	require.NoError(tb, w.Close())
	return out.String()
}

// Jar writes [Zip] of the files to a temporary file with that name, and returns its path.
func Jar(tb testing.TB, name string, sets ...Files) string {
	tb.Helper()
	return filepath.Join(Dir(tb, Files{name: Zip(tb, sets...)}), name)
}

// JarDir packs a directory, such as compiled classes, with a manifest of those headers.
func JarDir(tb testing.TB, name, dir string, headers ...string) string {
	tb.Helper()
	return Jar(tb, name, Files{ManifestName: Manifest(headers...)}, Read(tb, dir, ""))
}
