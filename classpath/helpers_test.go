package classpath_test

import (
	"archive/zip"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/test/testjdk"
)

type files = testjdk.Files

func newJar(data string) (*classpath.Source, error) {
	return classpath.NewJar(strings.NewReader(data), int64(len(data)), "x.jar")
}

func mustJar(tb testing.TB, data string) *classpath.Source {
	tb.Helper()
	s, err := newJar(data)
	require.NoError(tb, err)
	return s
}

func open(t *testing.T, name string) *classpath.Source {
	t.Helper()
	s, err := classpath.Open(name)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, s.Close()) })
	return s
}

func read(t *testing.T, from interface{ ReadFile(string) ([]byte, error) }, name string) string {
	t.Helper()
	data, err := from.ReadFile(name)
	require.NoError(t, err)
	return string(data)
}

func names(t *testing.T, s *classpath.Source) (names []string) {
	t.Helper()
	entries, err := s.Entries()
	require.NoError(t, err)
	for _, e := range entries {
		names = append(names, e.Name())
	}
	return names
}

// rawZip writes a header and its data as given, right or wrong, after a prefix that the offsets count.
func rawZip(tb testing.TB, prefix string, header zip.FileHeader, data string) string {
	tb.Helper()
	var out strings.Builder
	out.WriteString(prefix)
	w := zip.NewWriter(&out)
	w.SetOffset(int64(len(prefix)))
	entry, err := w.CreateRaw(&header)
	require.NoError(tb, err)
	_, err = entry.Write([]byte(data))
	require.NoError(tb, err)
	require.NoError(tb, w.Close())
	return out.String()
}

// askJDK returns what the JDK reads from each input; see testdata/Oracle.java.
func askJDK(t *testing.T, kind string, inputs []string, args ...string) []string {
	t.Helper()
	numbered := files{}
	for i, input := range inputs {
		numbered[fmt.Sprintf("%05d", i)] = input
	}
	args = append([]string{"-XX:TieredStopAtLevel=1", "testdata/Oracle.java", kind, testjdk.Dir(t, numbered)}, args...)
	answers := strings.Split(strings.TrimSpace(testjdk.Default(t).Run(t, "java", args...)), "\n")
	require.Len(t, answers, len(inputs))
	return answers
}
