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

	cache, err := os.UserCacheDir()
	require.NoError(tb, err)
	key := sha256.Sum256([]byte(pom))
	jars := filepath.Join(cache, "gojvm-test", fmt.Sprintf("jars-%x", key[:6]))
	if _, err := os.Stat(jars); err == nil {
		return jars
	}
	draft := fmt.Sprintf("%s.%d", jars, os.Getpid())
	defer os.RemoveAll(draft)
	r := Exec(tb, "mvn", "--batch-mode", "--quiet", "--file", Dir(tb, Files{"pom.xml": pom}), "-DoutputDirectory="+draft, "dependency:copy-dependencies")
	require.Zero(tb, r.ExitCode, "mvn failed:\n%s%s", r.Stdout, r.Stderr)
	_ = os.Rename(draft, jars) // another test may have been first
	require.DirExists(tb, jars)
	return jars
}
