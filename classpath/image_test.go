package classpath_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/testjdk"
)

func TestImage(t *testing.T) {
	image := testjdk.Default(t).Image(t)
	e, ok := image.Find("java.sql", "java/sql/Date.class")
	require.True(t, ok)
	require.Equal(t, "jrt:/java.sql/java/sql/Date.class", e.Location())
	data, err := e.Read()
	require.NoError(t, err)
	require.Equal(t, "\xca\xfe\xba\xbe", string(data[:4]))
	module, _ := image.ModuleOf("java/lang")
	require.Equal(t, "java.base", module)
	require.Contains(t, image.Modules(), "java.xml")
	entries, err := e.Source().Entries()
	require.NoError(t, err)
	require.Contains(t, entries, e)

	jar := testjdk.Jar(t, "a.jar", testjdk.Files{"lib/b.jar": testjdk.Zip(t, testjdk.Files{"x/y": "z"})})
	p := classpath.OpenPath(jar+"!/lib/b.jar", classpath.Options{})
	defer p.Close()
	data, err = p.ReadFile("x/y")
	require.NoError(t, err)
	require.Equal(t, "z", string(data))
}
