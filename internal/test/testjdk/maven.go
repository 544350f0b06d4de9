package testjdk

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// maven runs one mvn at a time, as packages are tested side by side and Maven does not lock its repository.
func maven(tb testing.TB, args ...string) {
	tb.Helper()
	r := Exec(tb, "flock", append([]string{cacheDir(tb), "mvn", "--batch-mode", "--quiet"}, args...)...)
	require.Zero(tb, r.ExitCode, "mvn failed:\n%s%s", r.Stdout, r.Stderr)
}

// cacheDir is where tests keep what Maven made for them.
func cacheDir(tb testing.TB) string {
	tb.Helper()
	dir, err := os.UserCacheDir()
	require.NoError(tb, err)
	dir = filepath.Join(dir, "gojvm-test")
	require.NoError(tb, os.MkdirAll(dir, 0o755))
	return dir
}

// MavenJar returns the jar of one artifact, such as "a.b:c:1.0".
func MavenJar(tb testing.TB, artifact string) string {
	tb.Helper()
	dir, parts := tb.TempDir(), strings.Split(artifact, ":")
	require.Len(tb, parts, 3)
	maven(tb, "dependency:copy", "-DoutputDirectory="+dir, "-Dartifact="+artifact)
	return filepath.Join(dir, parts[1]+"-"+parts[2]+".jar")
}

// MavenJars returns a folder, which the caller must not change, with artifacts such
// as "a.b:c:1.0" and what they depend on. Like BootApp it needs mvn, and keeps its results.
func MavenJars(tb testing.TB, artifacts ...string) string {
	tb.Helper()
	pom := "<project><modelVersion>4.0.0</modelVersion><groupId>t</groupId><artifactId>t</artifactId><version>1</version><dependencies>"
	for _, artifact := range artifacts {
		parts := strings.Split(artifact, ":")
		require.Len(tb, parts, 3)
		// Old libraries depend on JDK 8's tools.jar, which is now part of the JDK's image.
		pom += fmt.Sprintf("<dependency><groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version><exclusions><exclusion>"+
			"<groupId>com.sun</groupId><artifactId>tools</artifactId></exclusion></exclusions></dependency>", parts[0], parts[1], parts[2])
	}
	pom += "</dependencies></project>"

	key := sha256.Sum256([]byte(pom))
	jars := filepath.Join(cacheDir(tb), fmt.Sprintf("jars-%x", key[:6]))
	if _, err := os.Stat(jars); err == nil {
		return jars
	}
	draft := fmt.Sprintf("%s.%d", jars, os.Getpid())
	defer os.RemoveAll(draft)
	maven(tb, "--file", Dir(tb, Files{"pom.xml": pom}), "-DoutputDirectory="+draft, "dependency:copy-dependencies")
	_ = os.Rename(draft, jars) // another test may have been first
	require.DirExists(tb, jars)
	return jars
}
