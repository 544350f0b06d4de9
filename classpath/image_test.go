package classpath_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/test/testjdk"
)

func TestImageListsWhatJimageDoes(t *testing.T) {
	t.Parallel()
	for _, jdk := range testjdk.All() {
		if !jdk.Modular() {
			continue
		}
		want, module := map[string]int{}, ""
		image := jdk.Image(t)
		for line := range strings.Lines(jdk.Run(t, "jimage", "list", filepath.Join(jdk.Home, "lib", "modules"))) {
			if name, ok := strings.CutPrefix(line, "Module: "); ok {
				module = strings.TrimSpace(name)
			} else if strings.HasPrefix(line, " ") {
				want[module]++
				if _, ok := image.Find(module, strings.TrimSpace(line)); !ok {
					t.Fatalf("JDK %d: %s is not found in %s", jdk.Release, line, module)
				}
			}
		}
		got := map[string]int{}
		for _, module := range image.Modules() {
			s, ok := image.Module(module)
			require.True(t, ok, module)
			got[module] = len(names(t, s))
		}
		assert.Equal(t, want, got)
	}
}

func TestImageLookups(t *testing.T) {
	image := testjdk.Default(t).Image(t)
	e, ok := image.Find("java.sql", "java/sql/Date.class")
	require.True(t, ok)
	assert.Equal(t, "jrt:/java.sql/java/sql/Date.class", e.Location())
	assert.Contains(t, read(t, e.Source(), e.Name()), "java/sql/Date")
	for pkg, want := range map[string]string{"java/lang": "java.base", "javax.xml": "java.xml", "java": "", "no/such": "", "": ""} {
		module, _ := image.ModuleOf(pkg)
		assert.Equal(t, want, module, pkg)
	}
	for _, miss := range [][2]string{{"java.base", "java/sql/Date.class"}, {"java.base", "java/lang"}, {"packages", "java.lang"}, {"", ""}} {
		_, ok := image.Find(miss[0], miss[1])
		assert.False(t, ok, miss)
	}
}

func TestCompressedImages(t *testing.T) {
	testjdk.Long(t)
	t.Parallel()
	jdk := testjdk.Default(t)
	original, _ := jdk.Image(t).Module("java.base")
	for _, level := range []int{1, 2} { // shared strings, zip
		home := filepath.Join(t.TempDir(), "image")
		jdk.Run(t, "jlink", "-J-XX:TieredStopAtLevel=1", "--add-modules", "java.base", "--compress="+strconv.Itoa(level), "--output", home)
		require.NoError(t, os.Remove(filepath.Join(home, "release")))
		linked, err := classpath.JDKFromFS(os.DirFS(home), ".")
		require.NoError(t, err)
		assert.Equal(t, jdk.Release, linked.Release)
		base, _ := testjdk.JDK{JDK: linked}.Image(t).Module("java.base")
		all := names(t, base)
		require.Greater(t, len(all), 5000)
		for _, name := range all {
			// jlink generates some classes anew for each image.
			if got := read(t, base, name); strings.HasPrefix(name, "java/util/") {
				require.True(t, read(t, original, name) == got, "level %d: %s differs", level, name)
			}
		}
	}
}

func TestNothingDanglesAfterTheImageIsClosed(t *testing.T) {
	image := testjdk.Default(t).Image(t)
	e, _ := image.Find("java.base", "java/lang/Object.class")
	module, _ := image.ModuleOf("java/lang")
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			for err := error(nil); err == nil; _, err = e.Read() {
				image.ModuleOf("java/util")
			}
		})
	}
	require.NoError(t, image.Close())
	wg.Wait()
	_, err := e.Read()
	require.ErrorIs(t, err, fs.ErrClosed)
	assert.Equal(t, "java.base", module)
	assert.Empty(t, image.Modules())
}
