//go:build e2e && linux && (amd64 || arm64)

package bind_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/cmd/gojvm/internal/bind"
	"github.com/gojvm/gojvm/internal/test/testjdk"
)

const guava = "/usr/share/java/guava.jar"

// goWith runs the go command as if this folder had more files.
func goWith(t *testing.T, files testjdk.Files, command string, args ...string) (string, error) {
	dir, replace := testjdk.Dir(t, files), map[string]string{}
	for name := range files {
		absent, err := filepath.Abs(name)
		require.NoError(t, err)
		replace[absent] = filepath.Join(dir, name)
	}
	overlay, err := json.Marshal(map[string]any{"Replace": replace})
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(dir+"/overlay.json", overlay, 0o600))
	output, err := exec.CommandContext(t.Context(), "go", append([]string{command, "-overlay", dir + "/overlay.json"}, args...)...).CombinedOutput()
	return string(output), err
}

func TestRealLibraries(t *testing.T) {
	path := guava + ":" + testjdk.MavenJars(t, "org.apache.poi:poi-ooxml:5.2.5", "com.googlecode.libphonenumber:libphonenumber:8.13.40") + "/*"
	files := testjdk.Files{}
	for pkg, classes := range map[string]string{
		"guava": "com.google.common.base.* com.google.common.cache.* com.google.common.hash.* com.google.common.collect.ImmutableList com.google.common.collect.HashMultimap",
		"poi":   "org.apache.poi.ss.usermodel.Workbook org.apache.poi.ss.usermodel.Sheet org.apache.poi.ss.usermodel.Row org.apache.poi.ss.usermodel.Cell org.apache.poi.ss.usermodel.WorkbookFactory",
		"phone": "com.google.i18n.phonenumbers.*",
	} {
		source, _, err := bind.Job{JDK: testjdk.Default(t).JDK, ClassPath: path, Package: pkg, Classes: strings.Fields(classes)}.Generate()
		require.NoError(t, err)
		files["testdata/"+pkg+"/bindings.go"] = string(source)
	}
	output, err := goWith(t, files, "run", "./testdata/user", path)
	require.NoError(t, err, output)
	assert.Contains(t, output, `noJavaHere [a b] 007 [1 2] 3 1 ba7816bf
+41446681800 FIXED_LINE 41 [(202) 555-0143] NOT_A_NUMBER
STRING tea, NUMERIC 2.5, NUMERIC 2024-02-29
`)

	output, err = goWith(t, files, "build", "-gcflags=-e", "-o", os.DevNull, "./testdata/wrong")
	require.Error(t, err)
	wrong, err := os.ReadFile("testdata/wrong/main.go")
	require.NoError(t, err)
	assert.Equal(t, strings.Count(string(wrong), "// wrong"), strings.Count(output, "main.go:"), output)
}

func TestWholeLibrariesCompile(t *testing.T) {
	testjdk.Long(t)
	for _, jdk := range testjdk.Runnable() {
		source, _, err := bind.Job{JDK: jdk.JDK, ClassPath: guava, Package: "all", Classes: []string{"java.base/*"}}.Generate()
		require.NoError(t, err)
		output, err := goWith(t, testjdk.Files{"testdata/all/all.go": string(source)}, "build", "./testdata/all")
		assert.NoError(t, err, output)
	}
	output, err := goWith(t, testjdk.Files{"testdata/all/all.go": string(generate(t, guava, nil, "com.google.common.**"))}, "build", "./testdata/all")
	assert.NoError(t, err, output)
}
