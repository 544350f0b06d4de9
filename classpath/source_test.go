package classpath_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/test/testjdk"
)

func TestNestedSources(t *testing.T) {
	inner := testjdk.Zip(t, files{"a/B.class": "nested"})
	t.Chdir(testjdk.Dir(t, files{"wow!/app.war": script + testjdk.Zip(t, files{
		"WEB-INF/classes/a/B.class": "nested", "WEB-INF/lib/stored.jar": inner, "WEB-INF/lib/deflated.zip": inner,
	})}))
	for _, member := range []string{"WEB-INF/classes/", "WEB-INF/lib/stored.jar", "WEB-INF/lib/deflated.zip"} {
		s := open(t, "wow!/app.war!/"+member)
		assert.Equal(t, "nested", read(t, s, "a/B.class"))
		assert.Equal(t, []string{"a/B.class"}, names(t, s))
		assert.Equal(t, []string{member}, s.Nesting())
		assert.Equal(t, "app.war", filepath.Base(s.File()))
		e, _ := s.Find("a/B.class")
		assert.Regexp(t, `^wow!/app.war!/WEB-INF/(classes|lib/\w+\.\w+!)/a/B.class$`, e.Location())
	}

	viaFolder, err := open(t, "wow!/app.war!/WEB-INF").Sub("lib/stored.jar")
	require.NoError(t, err)
	assert.Equal(t, []string{"WEB-INF/lib/stored.jar"}, viaFolder.Nesting())

	_, err = classpath.Open("wow!/app.war!/WEB-INF/lib/absent.jar")
	require.ErrorIs(t, err, fs.ErrNotExist)
	assert.ErrorContains(t, err, "app.war!/WEB-INF/lib/absent.jar")
}

func TestDirectory(t *testing.T) {
	root := testjdk.Dir(t, files{"é dir/a/B.class": "b", "secret": "s", "linked/C.class": "c"})
	dir := filepath.Join(root, "é dir")
	require.NoError(t, os.Symlink("../linked", filepath.Join(dir, "link")))
	require.NoError(t, os.Symlink("..", filepath.Join(dir, "a", "loop")))
	require.NoError(t, os.Symlink("nowhere", filepath.Join(dir, "dangling")))
	s := open(t, dir)
	assert.Equal(t, []string{"a/", "a/B.class", "link/", "link/C.class"}, names(t, s))
	assert.Equal(t, "b", read(t, s, "a/../a/B.class"))
	for _, outside := range []string{"../secret", "a/../../secret", "/a/B.class", "a\x00"} {
		_, ok := s.Find(outside)
		assert.False(t, ok, outside)
	}

	testjdk.Write(t, dir, files{"Late.class": "late"})
	e, ok := s.Find("Late.class")
	require.True(t, ok)
	assert.False(t, e.ModTime().IsZero())
	require.NoError(t, os.Remove(e.Location()))
	assert.True(t, e.ModTime().IsZero())
}

// streamsOnly hides ReadAt, as a file system over a network might.
type streamsOnly struct{ fs.FS }

func (s streamsOnly) Open(name string) (fs.File, error) {
	f, err := s.FS.Open(name)
	if _, isDir := f.(fs.ReadDirFile); isDir || err != nil {
		return f, err
	}
	return struct{ fs.File }{f}, nil
}

func TestFileSystems(t *testing.T) {
	fsys := fstest.MapFS{
		"lib/a.jar": {Data: []byte(testjdk.Zip(t, files{testjdk.ManifestName: testjdk.Manifest("Class-Path: ../conf/"), "A": "a"}))},
		"conf/B":    {Data: []byte("b")},
	}
	for _, fsys := range []fs.FS{fsys, streamsOnly{fsys}} {
		p := classpath.OpenPath("lib/*", classpath.Options{FS: fsys})
		assert.Equal(t, "a", read(t, p, "A"))
		assert.Equal(t, "b", read(t, p, "B"))
		assert.Empty(t, p.Sources()[0].File())
		require.NoError(t, p.Close())
	}
}

func TestMultiRelease(t *testing.T) {
	content := files{
		"A": "base", "META-INF/versions/9/A": "9", "META-INF/versions/21/A": "21", "META-INF/versions/11/Only": "11",
		"META-INF/versions/9/META-INF/x": "never", "META-INF/versions/011/A": "padded",
	}
	jar := mustJar(t, testjdk.Zip(t, files{testjdk.ManifestName: testjdk.Manifest("Multi-Release: true")}, content))
	for release, want := range map[int]string{8: "base", 9: "9", 17: "9", 21: "21", 25: "21"} {
		assert.Equal(t, want, read(t, jar.ForRelease(release), "A"), release)
	}
	assert.Equal(t, []string{testjdk.ManifestName, "Only", "A"}, names(t, jar.ForRelease(17)))
	e, _ := jar.ForRelease(17).Find("Only")
	assert.Equal(t, "x.jar!/META-INF/versions/11/Only", e.Location())
	assert.Equal(t, "base", read(t, jar.ForRelease(17).ForRelease(8), "A"))
	assert.Equal(t, "base", read(t, mustJar(t, testjdk.Zip(t, content)).ForRelease(17), "A"), "without the header")
}

func TestSigned(t *testing.T) {
	for name, want := range map[string]bool{"META-INF/A.SF": true, "meta-inf/a.rsa": true, "META-INF/x/A.SF": false, "A.SF": false} {
		jar := mustJar(t, testjdk.Zip(t, files{testjdk.ManifestName: testjdk.Manifest(), name: ""}))
		assert.Equal(t, want, jar.Signed(), name)
	}
}

func TestAJarThatIsOverwrittenOrClosedGivesErrors(t *testing.T) {
	name := testjdk.Jar(t, "a.jar", files{"A": "a"})
	s := open(t, name)
	require.NoError(t, os.Truncate(name, 0))
	_, err := s.ReadFile("A")
	require.ErrorIs(t, err, classpath.ErrFormat)
	require.NoError(t, s.Close())
	_, err = s.ReadFile("A")
	require.ErrorIs(t, err, fs.ErrClosed)
	assert.Equal(t, []string{"A"}, names(t, s))
}

func TestAFolderAsAJar(t *testing.T) {
	jar := mustJar(t, testjdk.Zip(t, files{
		testjdk.ManifestName: testjdk.Manifest("Multi-Release: true"), "f/A": "base", "f/META-INF/versions/11/A": "11",
	}))
	folder, err := jar.Sub("f")
	require.NoError(t, err)
	assert.Equal(t, "base", read(t, folder.ForRelease(17), "A"))
	assert.Equal(t, "11", read(t, folder.AsJar(nil, true).ForRelease(17), "A"))
}
