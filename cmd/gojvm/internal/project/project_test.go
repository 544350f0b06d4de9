//go:build unix

package project_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/cmd/gojvm/internal/project"
	"github.com/gojvm/gojvm/internal/test/testjdk"
)

// wrapper answers as the init script does for an application with one library module. It is not executable.
const wrapper = `for arg; do case $arg in -Pgojvm.answers=*) out=${arg#*=};; esac; done
mkdir "$out"
answer() { echo '{"name": "'$1'", "dir": "'$PWD/$1'", "outputs": ["'$PWD/$1/out'"], "jars": ["'$1.jar'"], "classPath": ['$2']}' >"$out/$1"; }
answer app '"core.jar","log.jar"'
answer core '"log.jar"'
`

func TestOpen(t *testing.T) {
	dir, err := filepath.EvalSymlinks(testjdk.Dir(t, testjdk.Files{
		"settings.gradle": "", "gradlew": wrapper, "app/src/main/java/A.java": "", "core/build.gradle": "", "core/src/main/java/C.java": "",
	}))
	require.NoError(t, err)
	require.True(t, project.Is(dir))
	var said string
	open := func(dir string) (*project.Project, error) {
		return project.Open(t.Context(), dir, func(text string) { said = text })
	}
	_, err = open(dir)
	assert.ErrorContains(t, err, "nothing is compiled yet in app, core: run "+dir+"/gradlew classes")
	assert.Contains(t, said, "running "+dir+"/gradlew")

	testjdk.Write(t, dir, testjdk.Files{"app/out/A.class": "", "core/out/C.class": ""})
	p, err := open(dir)
	require.NoError(t, err)
	require.Len(t, p.Applications, 1)
	assert.Equal(t, []string{dir + "/core/out", "log.jar"}, p.Applications[0].ClassPath)
	assert.Equal(t, []string{dir + "/app/out", dir + "/core/out"}, p.Outputs)

	testjdk.Write(t, dir, testjdk.Files{"gradlew": "echo no such plug-in; exit 1"})
	_, err = open(filepath.Join(dir, "core"))
	require.Error(t, err)
	assert.True(t, strings.HasSuffix(err.Error(), "\nno such plug-in"), err)
}
