package classpath_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/test/testjdk"
)

func TestIndexAndSystemProperties(t *testing.T) {
	dir := testjdk.Dir(t, testjdk.Files{
		"app.jar": testjdk.Zip(t, testjdk.Files{
			testjdk.ManifestName:  testjdk.Manifest("Class-Path: named.jar", "Multi-Release: true"),
			"META-INF/INDEX.LIST": "JarIndex-Version: 1.0\r\n\r\napp.jar\r\nv\r\n\r\nindexed.jar\r\nlisted\r\n",
			"v":                   "8", "META-INF/versions/11/v": "11", "META-INF/versions/17/v": "17",
		}),
		"named.jar":   testjdk.Zip(t, testjdk.Files{"listed/r": "named", "other/r": "named"}),
		"indexed.jar": testjdk.Zip(t, testjdk.Files{"listed/r": "indexed", "other/r": "indexed"}),
	})
	for _, c := range []struct {
		release         int
		property, value string
		want            []string
	}{
		{17, "", "", []string{"indexed", "", "17"}},
		{21, "", "", []string{"named", "named", "17"}},
		{19, "jdk.net.URLClassPath.enableJarIndex", "true", []string{"indexed", "", "17"}},
		{21, "jdk.util.jar.version", "11", []string{"named", "named", "11"}},
		{21, "jdk.util.jar.enableMultiRelease", "false", []string{"named", "named", "8"}},
	} {
		path := classpath.OpenPath(filepath.Join(dir, "app.jar"), classpath.JavaOptions(c.release, map[string]string{c.property: c.value}))
		var got []string
		for _, name := range []string{"listed/r", "other/r", "v"} {
			data, _ := path.ReadFile(name)
			got = append(got, string(data))
		}
		assert.Equal(t, c.want, got, c)
		assert.NoError(t, path.Close())
	}
}
