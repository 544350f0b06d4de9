//go:build e2e

package osgi_test

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/osgi"
)

// TestRealBundlesResolveAsInFelix compares every wire among the jars in
// /usr/share/java, or in the folder that GOJVM_TEST_BUNDLES names.
func TestRealBundlesResolveAsInFelix(t *testing.T) {
	dir := cmp.Or(os.Getenv("GOJVM_TEST_BUNDLES"), "/usr/share/java")
	jars, err := filepath.Glob(filepath.Join(dir, "*.jar"))
	require.NoError(t, err)
	dir = t.TempDir()
	for _, jar := range jars {
		if info, err := os.Lstat(jar); err == nil && info.Mode().IsRegular() {
			require.NoError(t, os.Symlink(jar, filepath.Join(dir, filepath.Base(jar))))
		}
	}

	felix, jdk := testjdk.MavenJar(t, "org.apache.felix:org.apache.felix.framework:7.0.5"), testjdk.Default(t)
	real := jdk.Java(t, "-cp", felix, "testdata/Wires.java", dir, t.TempDir())
	require.Zero(t, real.ExitCode, real.Stderr)
	want := strings.Split(strings.TrimSpace(real.Stdout), "\n")

	var got []string
	d := deployOn(t, loader.Options{JDK: jdk.JDK, ClassPath: felix}, dir, osgi.Options{})
	resolved := 0
	for _, b := range d.Bundles()[1:] {
		if !b.Resolved() {
			continue
		}
		resolved++
		file := d.relative(b.Location())
		got = append(got, file)
		for _, w := range b.Wires() {
			if w.Header == "Import-Package" || w.Header == "Require-Bundle" {
				got = append(got, file+" "+w.Name+" "+cmp.Or(d.relative(w.Provider.Location()), "system"))
			}
		}
	}
	slices.Sort(want)
	slices.Sort(got)
	want, got = slices.Compact(want), slices.Compact(got)
	require.Greater(t, len(want), resolved, "there are no wires to compare")
	assert.Equal(t, strings.Join(want, "\n"), strings.Join(got, "\n"))
	t.Logf("%d of %d jars resolved, with %d wires; Felix: %s", resolved, len(d.Bundles())-1, len(got)-resolved, real.Stderr)
}
