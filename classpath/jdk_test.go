package classpath_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/test/testjdk"
)

func TestJDKsAreWhatJavaSaysTheyAre(t *testing.T) {
	for _, jdk := range testjdk.All() {
		settings := strings.ReplaceAll(jdk.Java(t, "-XshowSettings:properties", "-version").Stderr, "version = 1.", "version = ")
		assert.Contains(t, settings, "java.home = "+jdk.Home+"\n")
		assert.Contains(t, settings, "java.specification.version = "+strconv.Itoa(jdk.Release)+"\n")
	}
}

func TestFindJDK(t *testing.T) {
	home := func(version string) string {
		dir := testjdk.Dir(t, files{"lib/modules": "", "bin/java": "", "release": "JAVA_VERSION=\"" + version + "\"\r\n"})
		require.NoError(t, os.Chmod(filepath.Join(dir, "bin", "java"), 0o755))
		return dir
	}
	release := func(home string) int {
		j, err := classpath.FindJDK(home)
		require.NoError(t, err)
		return j.Release
	}
	links := t.TempDir()
	t.Setenv("JAVA_HOME", "")
	t.Setenv("PATH", links)
	_, err := classpath.FindJDK("")
	require.ErrorIs(t, err, classpath.ErrNoJDK)

	require.NoError(t, os.Symlink(filepath.Join(home("17.0.9"), "bin", "java"), filepath.Join(links, "java")))
	assert.Equal(t, 17, release(""))
	t.Setenv("JAVA_HOME", home("21"))
	assert.Equal(t, 21, release(""))
	assert.Equal(t, 25, release(home("25-ea")))

	t.Setenv("JAVA_HOME", links)
	_, err = classpath.FindJDK("")
	require.NotErrorIs(t, err, classpath.ErrNoJDK)
	assert.ErrorContains(t, err, "JAVA_HOME, "+links+", is not a usable JDK")
}

func TestJDK8(t *testing.T) {
	jdk, err := classpath.FindJDK(testjdk.Dir(t, files{
		"jre/lib/rt.jar":      testjdk.Zip(t, files{"java/lang/Object.class": "\xca\xfe\xba\xbe\x00\x00\x00\x34"}),
		"jre/lib/ext/any.zip": testjdk.Zip(t, files{"E": "ext"}), "jre/lib/ext/meta-index": "% VERSION 2",
	}))
	require.NoError(t, err)
	assert.Equal(t, 8, jdk.Release)
	p := jdk.BootPath()
	defer p.Close()
	p.AppendExtDirs(jdk.ExtDirs())
	assert.Len(t, p.Sources(), 2)
	assert.Equal(t, "ext", read(t, p, "E"))
	assert.Empty(t, p.Skipped())
}
