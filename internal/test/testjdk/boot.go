package testjdk

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// The Spring Boot versions that tests build with.
const (
	Boot2 = "2.7.18"
	Boot3 = "3.5.7"
	Boot4 = "4.0.0"
)

// BootBuilds gives the packagings to try of each version: all of them, or with -short one jar and one war.
func BootBuilds() map[string][]string {
	if testing.Short() {
		return map[string][]string{Boot3: {"war"}, Boot4: {"jar"}}
	}
	both := []string{"jar", "war"}
	return map[string][]string{Boot2: both, Boot3: both, Boot4: both}
}

// Testdata returns the path of a file in the module's testdata folder.
func Testdata(name string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..", "testdata", name)
}

// BootApp builds testdata/bootapp as a "jar" or "war" with the Spring Boot
// Maven plugin, and returns the archive, which the caller must not change.
// It needs mvn and Maven Central, so it is for tests with the build tag e2e.
// Builds are kept in the user's cache folder.
func BootApp(tb testing.TB, version, packaging string) string {
	tb.Helper()
	project := Read(tb, Testdata("bootapp"), "")
	project["pom.xml"] = strings.NewReplacer("{{version}}", version, "{{packaging}}", packaging).Replace(project["pom.xml"])

	key := sha256.Sum256(fmt.Append(nil, project)) // fmt sorts a map
	cache := filepath.Join(cacheDir(tb), fmt.Sprintf("boot-%x", key[:6]))
	archive := filepath.Join(cache, "shop-"+version+"."+packaging)
	if _, err := os.Stat(archive); err == nil {
		return archive
	}

	// Building beside the result lets a rename publish it whole.
	require.NoError(tb, os.MkdirAll(cache, 0o755))
	dir, err := os.MkdirTemp(cache, "build")
	require.NoError(tb, err)
	defer os.RemoveAll(dir)
	Write(tb, dir, project)
	maven(tb, "--file", dir, "-Dmaven.test.skip", "package")
	require.NoError(tb, os.Rename(filepath.Join(dir, "target", "shop."+packaging), archive))
	return archive
}
