//go:build linux && e2e

package e2e_test

import (
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
)

// A container is a real program, with a driver and archives to deploy in testdata/apps/NAME.
type container struct {
	name     string
	jars     []string // of Debian's
	archives []string // each built from the folder in src that has its stem, against those before
	expected []string // in java's output, so that a broken driver cannot pass
}

func TestContainersBehaveAsOnJava(t *testing.T) {
	gojvm, tomcat := buildGojvm(t), []string{"tomcat10-embed-core.jar", "tomcat10-annotations-api.jar"}
	for _, c := range []container{
		{
			"tomcat", tomcat, []string{"driver.jar", "one.war", "two.war", "patch.jar"},
			[]string{"/one/show 200 version 1", "/two/show 200 version 2", "/one/show 200 version 3", "/one/absent 404", "DESTROYED"},
		},
		{
			"tomcat-jsp", append(tomcat, "tomcat10-embed-jasper.jar", "tomcat10-embed-el.jar", "eclipse-jdt-core.jar"), []string{"driver.jar"},
			[]string{"rows: 1 4 9", "JasperLoader"},
		},
		{
			"felix", []string{"org.apache.felix.framework.jar"}, []string{"driver.jar", "lib1.jar", "lib1b.jar", "lib2.jar", "user1.jar", "user2.jar"},
			[]string{"user2 says: two", "user1 says: one, updated", "ClassCastException", "stopped: true"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			files := c.build(t)
			for _, jdk := range oldestAndNewest(t) {
				t.Run(strconv.Itoa(jdk.Release), func(t *testing.T) {
					want := c.run(t, files, jdk.Tool("java"))
					for _, text := range c.expected {
						require.Contains(t, want.Stdout, text, want.Stderr)
					}
					got := c.run(t, files, gojvm, "--java-home", jdk.Home)
					assert.Equal(t, want.Stdout, got.Stdout, got.Stderr)
					assert.Equal(t, want.ExitCode, got.ExitCode, got.Stderr)
				})
			}
		})
	}
}

func (c container) classPath(t *testing.T) string {
	var paths []string
	for _, jar := range c.jars {
		paths = append(paths, filepath.Join("/usr/share/java", jar))
		require.FileExists(t, paths[len(paths)-1], "make real-programs installs it")
	}
	return strings.Join(paths, ":")
}

// build returns the files of the folder that the driver runs in.
func (c container) build(t *testing.T) testjdk.Files {
	root, classPath, files := testjdk.Testdata("apps/"+c.name), c.classPath(t), testjdk.Files{}
	if _, err := os.Stat(filepath.Join(root, "input")); err == nil {
		files = testjdk.Read(t, filepath.Join(root, "input"), "")
	}
	for _, archive := range c.archives {
		stem, kind, _ := strings.Cut(archive, ".")
		source, prefix := filepath.Join(root, "src", stem), ""
		if kind == "war" {
			prefix = "WEB-INF/classes/"
		}
		classes := testjdk.Default(t).CompileDir(t, source, "--release", "17", "-proc:none", "-cp", classPath)
		classPath += ":" + classes
		resources := testjdk.Read(t, source, "")
		maps.DeleteFunc(resources, func(name, _ string) bool { return strings.HasSuffix(name, ".java") })
		files[archive] = testjdk.Zip(t, resources, testjdk.Read(t, classes, prefix))
	}
	return files
}

func (c container) run(t *testing.T, files testjdk.Files, vm string, options ...string) testjdk.Result {
	t.Chdir(testjdk.Dir(t, files))
	return testjdk.Exec(t, vm, append(options, "-cp", "driver.jar:"+c.classPath(t), "Driver")...)
}
