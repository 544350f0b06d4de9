package classpath_test

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/test/testjdk"
)

const listCopies = `public class Copies { public static void main(String[] args) throws Exception {
	for (java.net.URL url : java.util.Collections.list(ClassLoader.getSystemResources("who")))
		System.out.println(new String(url.openStream().readAllBytes()));
}}`

func TestClassPathRulesAreThoseOfJava(t *testing.T) {
	main := testjdk.Compile(t, files{"Copies.java": listCopies})
	jar := func(who, classPath string) string {
		return testjdk.Zip(t, files{testjdk.ManifestName: testjdk.Manifest("Class-Path: " + classPath), "who": who})
	}
	dir := testjdk.Dir(t, files{
		"app.jar":        jar("app", "lib/a.jar  my%20libs/b+.jar absent.jar conf noslash/who all/* app.jar"),
		"lib/a.jar":      jar("a", "deep.zip ../conf/ ../app.jar"),
		"lib/deep.zip":   jar("deep", "."),
		"lib/who":        "lib",
		"my libs/b+.jar": jar("b", "file:../all/z.zip"),
		"all/x.JAR":      jar("x", ""), "all/z.zip": jar("z", ""), "all/sub/w.jar": jar("w", ""),
		"conf/who": "conf", "who": "cwd", "broken.jar": "text",
		"bad.jar": testjdk.Zip(t, files{testjdk.ManifestName: "Class-Path: lib/a.jar\nwrong\n", "who": "bad"}),
	})
	t.Chdir(dir)
	require.NoError(t, os.Symlink("lib/a.jar", "link.jar"))
	for list, want := range map[string]string{
		"app.jar":                              "app a deep lib conf b z",
		"all/*:broken.jar::conf:conf/:bad.jar": "x cwd conf",
		"link.jar:lib/../lib/a.jar":            "a deep lib conf app b z",
	} {
		list = strings.ReplaceAll(list, ":", string(os.PathListSeparator))
		p := classpath.OpenPath(list, classpath.Options{Release: 17})
		var got []string
		for _, e := range p.FindAll("who") {
			got = append(got, read(t, e.Source(), "who"))
		}
		require.NoError(t, p.Close())
		assert.Equal(t, strings.Fields(want), got, list)
		assert.Equal(t, strings.Fields(testjdk.Default(t).Run(t, "java", "-cp", main+string(os.PathListSeparator)+list, "Copies")), got, list)
	}
}

func TestSkippedElementsAreRemembered(t *testing.T) {
	t.Chdir(testjdk.Dir(t, files{
		"broken.jar": "text", "conf/": "",
		"a.jar": testjdk.Zip(t, files{testjdk.ManifestName: testjdk.Manifest("Class-Path: optional.jar conf")}),
	}))
	p := classpath.NewPath(classpath.Options{})
	defer p.Close()
	require.ErrorIs(t, p.AppendFile("absent.jar"), fs.ErrNotExist)
	require.ErrorIs(t, p.AppendFile("broken.jar"), classpath.ErrFormat)
	require.NoError(t, p.AppendFile("a.jar"))
	skipped := p.Skipped()
	require.Len(t, skipped, 3)
	assert.Equal(t, "absent.jar", skipped[0].Location)
	assert.EqualError(t, skipped[1], "broken.jar: not a jar or zip file: it has no zip end record")
	assert.EqualError(t, skipped[2], "conf: a directory in a Class-Path header needs a final slash")
}

func TestIndexAgreesWithAskingEachSource(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	pool := []string{"A", "B", "p/", "p/C", "q/D", "META-INF/x"}
	p := classpath.NewPath(classpath.Options{Release: 17})
	for range 40 {
		content := files{testjdk.ManifestName: testjdk.Manifest("Multi-Release: true"), "f/": ""}
		for range 4 {
			prefix := []string{"", "f/", "META-INF/versions/11/", "META-INF/versions/21/"}[rng.IntN(4)]
			content[prefix+pool[rng.IntN(len(pool))]] = ""
		}
		s := mustJar(t, testjdk.Zip(t, content))
		switch rng.IntN(5) {
		case 0:
			s = open(t, testjdk.Dir(t, content))
		case 1:
			s, _ = s.Sub("f")
		}
		p.Append(s)
		for _, name := range append(pool, "p", "A/", "", "none", "META-INF/versions/21/A") {
			var want []classpath.Entry
			for _, s := range p.Sources() {
				if e, ok := s.Find(name); ok {
					want = append(want, e)
				}
			}
			require.Equal(t, want, p.FindAll(name), name)
			first, _ := p.Find(name)
			require.Equal(t, append(want, classpath.Entry{})[0], first)
		}
	}
}

func TestAppendWhileInUse(t *testing.T) {
	p := classpath.NewPath(classpath.Options{})
	var wg sync.WaitGroup
	for worker := range 4 {
		wg.Go(func() {
			for i := range 50 {
				own := fmt.Sprint(worker, "/", i)
				p.Append(mustJar(t, testjdk.Zip(t, files{own: strconv.Itoa(i), "shared": ""})))
				assert.Equal(t, strconv.Itoa(i), read(t, p, own))
				assert.Greater(t, len(p.FindAll("shared")), i)
			}
		})
	}
	wg.Wait()
	assert.Len(t, p.FindAll("shared"), 200)
}
