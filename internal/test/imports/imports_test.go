// Package imports_test holds the order of the module's packages.
package imports_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// layers lists folders from the bottom up. A package belongs to the longest that it is in, and may
// import packages of its own folder and of earlier lines.
var layers = [][]string{
	{"internal/zlib", "internal/printable", "internal/properties", "internal/packed", "internal/runnable"},
	{"classfile", "classpath", "internal/remote"},
	{"verifier", "internal/modules"},
	{"rewrite", "loader"},
	{"loader/osgi", "loader/sandbox", "loader/springboot", "loader/webapp"},
	{"loader/internal/graph"},
	{"loader/linkage", "loader/callgraph"},
	{"interp/internal/goruntime", "interp/internal/ir", "interp/internal/sysinfo"},
	{"interp/internal/heap"},
	{"interp/internal/code"},
	{"interp/internal/stack"},
	{"interp/internal/interpreter"},
	{"interp/internal/machine"},
	{"interp/internal", "interp/internal/jit"},
	{"interp"},
	{"interp/control", "interp/jdbc", "interp/jni"},
	{"cmd/gojvm", "examples", "scripts"},
	{"internal/test", "benchmarks"},
}

// onlyFor names the parts that can be taken away, and the packages that may import them all the same.
var onlyFor = map[string][]string{
	"rewrite":                   {"cmd/gojvm"},
	"loader/linkage":            {"cmd/gojvm"},
	"loader/callgraph":          {"cmd/gojvm"},
	"interp/internal/jit":       {"interp"},
	"interp/internal/jit/amd64": {"interp/internal/jit"},
	"interp/internal/jit/arm64": {"interp/internal/jit"},
}

func layerOf(pkg string) (folder string, height int) {
	for folder = pkg; folder != "."; folder = path.Dir(folder) {
		if height := slices.IndexFunc(layers, func(line []string) bool { return slices.Contains(line, folder) }); height >= 0 {
			return folder, height
		}
	}
	return "", -1
}

// It reads the files itself, so that no build tag hides one.
func TestImportsPointOneWay(t *testing.T) {
	const module = `"github.com/gojvm/gojvm/`
	root, seen := os.DirFS("../../.."), 0
	require.NoError(t, fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && slices.Contains([]string{".git", "testdata", "bin", "build", "dist"}, name) {
			return fs.SkipDir
		}
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || strings.Contains(name, "/testdata/") {
			return err
		}
		source, err := fs.ReadFile(root, name)
		require.NoError(t, err)
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly)
		require.NoError(t, err)
		pkg := path.Dir(name)
		own, height := layerOf(pkg)
		assert.NotEmpty(t, own, "%s is in no layer", pkg)
		for _, spec := range file.Imports {
			if imported, ok := strings.CutPrefix(strings.TrimSuffix(spec.Path.Value, `"`), module); ok {
				seen++
				folder, below := layerOf(imported)
				assert.True(t, folder == own || below < height, "%s imports %s", name, imported)
				if users, isOptional := onlyFor[imported]; isOptional {
					assert.True(t, slices.Contains(users, pkg) || folder != own && slices.Contains(users, own), "%s imports %s", name, imported)
				}
			}
		}
		return nil
	}))
	assert.Greater(t, seen, 500)
}
