package osgi_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/bundletest"
	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/osgi"
)

// A deployment is a framework under test.
type deployment struct {
	*osgi.Framework
	t   *testing.T
	dir string
}

func deployOn(t *testing.T, on loader.Options, dir string, opts osgi.Options) deployment {
	system, err := loader.NewSystem(on)
	require.NoError(t, err)
	f, err := osgi.Open(system, dir, opts)
	require.NoError(t, err)
	t.Cleanup(func() {
		assert.NoError(t, f.Close())
		assert.NoError(t, system.Close())
	})
	return deployment{f, t, dir}
}

func deploy(t *testing.T, files testjdk.Files, opts osgi.Options) deployment {
	return deployOn(t, loader.Options{JDK: testjdk.Default(t).JDK}, testjdk.Dir(t, files), opts)
}

// jar packs a bundle given as "name:version | Header: clause | …".
func jar(t *testing.T, description string, classes ...string) string {
	return headers(description).Jar(t, nil, classes...)
}

func headers(description string) bundletest.Headers {
	fields := strings.Split(description, " | ")
	return bundletest.New(fields[0], fields[1:]...)
}

func (d deployment) bundle(identity string) *osgi.Bundle {
	b, err := d.Find(identity)
	require.NoError(d.t, err)
	return b
}

func (d deployment) relative(text string) string {
	return strings.ReplaceAll(text, d.dir+string(filepath.Separator), "")
}

// source loads a class and says where it came from, or "-". The explanation must have foretold it.
func (d deployment) source(from, class string) string {
	l := d.bundle(from).Loader()
	foretold := l.ExplainClass(d.t.Context(), class).Found
	c, err := l.Load(d.t.Context(), class)
	if err != nil {
		require.ErrorIs(d.t, err, loader.ErrNotFound)
		require.Nil(d.t, foretold)
		return "-"
	}
	require.Equal(d.t, &loader.Resource{Loader: c.Loader(), Origin: c.Source()}, foretold)
	if strings.HasPrefix(c.Source().Location, "jrt:") {
		return "jdk"
	}
	return strings.TrimSuffix(d.relative(c.Source().Location), "/"+class+".class")
}

func (d deployment) expect(sources map[string]string) {
	for question, want := range sources {
		from, class, _ := strings.Cut(question, " ")
		assert.Equal(d.t, want, d.source(from, class), question)
	}
}

func TestSearchOrder(t *testing.T) {
	d := deploy(t, testjdk.Files{
		"importer.jar": jar(t, "importer | Import-Package: p,javax.sql | DynamicImport-Package: *", "p/A", "p/Own", "own/A"),
		"leaf.jar":     jar(t, "leaf | Export-Package: p,q | DynamicImport-Package: *", "p/A", "q/A", "hidden/A"),
		"middle.jar":   jar(t, "middle | Require-Bundle: leaf;visibility:=reexport | Export-Package: q", "q/A", "q/B", "p/Private"),
		"outer.jar":    jar(t, "outer | Require-Bundle: middle | DynamicImport-Package: *", "q/C", "org/w3c/dom/Node", "org/w3c/dom/Extra"),
		"part1.jar":    jar(t, "part1 | Fragment-Host: outer", "q/C", "q/D"),
		"part2.jar":    jar(t, "part2 | Fragment-Host: outer", "q/D", "q/E"),
		"spare.jar":    jar(t, "spare | Export-Package: q;r;version=9", "q/Spare", "r/A"),
		"stuck.jar":    jar(t, "stuck | Import-Package: gone", "own/A"),
	}, osgi.Options{BootDelegation: "org.w3c.*"})
	d.expect(map[string]string{
		"leaf java/sql/Date":             "jdk",
		"middle javax/sql/DataSource":    "-",
		"importer javax/sql/DataSource":  "jdk",
		"outer org/w3c/dom/Node":         "jdk",
		"outer org/w3c/dom/Extra":        "outer.jar!",
		"importer p/A":                   "leaf.jar!",
		"importer p/Own":                 "-", // an import is final
		"importer own/A":                 "importer.jar!",
		"importer hidden/A":              "-",
		"outer p/A":                      "leaf.jar!",
		"outer p/Private":                "-", // to re-export a package is not to export one's own copy
		"outer q/A":                      "leaf.jar!",
		"outer q/B":                      "middle.jar!",
		"outer q/C":                      "outer.jar!",
		"outer q/D":                      "part1.jar!",
		"outer q/E":                      "part2.jar!",
		"outer q/Spare":                  "-", // a required package is not imported dynamically
		"leaf q/Spare":                   "-", // nor is an exported one
		"outer r/A":                      "spare.jar!",
		"stuck own/A":                    "-",
		"stuck java/lang/String":         "-",
		"system.bundle javax/sql/RowSet": "jdk",

		"middle jdk/internal/reflect/MethodAccessorImpl": "jdk",
	})
}

func TestDynamicWireLastsAndIsFinal(t *testing.T) {
	d := deploy(t, testjdk.Files{
		"a.jar": jar(t, "a | DynamicImport-Package: p", "p/Own"),
		"b.jar": jar(t, "b | Export-Package: p", "p/A"),
	}, osgi.Options{})
	a := d.bundle("a")
	require.NotNil(t, a.Loader().Locate(t.Context(), "p/A"))
	assert.Empty(t, a.Wires(), "asking makes no wire")
	assert.Equal(t, "b.jar!", d.source("a", "p/A"))
	assert.Equal(t, "-", d.source("a", "p/Own"))
	assert.Equal(t, []osgi.Wire{{"DynamicImport-Package", "DynamicImport-Package: p", "p", "0.0.0", d.bundle("b")}}, a.Wires())
}

func TestBundleClassPath(t *testing.T) {
	files := bundletest.Classes(t, "bin/", "p/A", "p/B")
	files["lib/x.jar"] = testjdk.Zip(t, bundletest.Classes(t, "", "p/A"))
	files["lib/bad.jar"] = "not a zip"
	exploded := bundletest.Classes(t, "dir/", "p/A")
	exploded["dir/META-INF/MANIFEST.MF"] = testjdk.Manifest("bundle-symbolicname: dir", "BUNDLE-CLASSPATH: x.jar,/")
	exploded["dir/x.jar"] = testjdk.Zip(t, bundletest.Classes(t, "", "p/B"))
	exploded["a.jar"] = headers("a | Bundle-ClassPath: absent.jar,lib/bad.jar,/lib/x.jar,./bin/,patch,../dir").Jar(t, files, "p/Root")
	exploded["f.JAR"] = headers("f | Fragment-Host: a").Jar(t, bundletest.Classes(t, "patch/", "p/C"))
	d := deploy(t, exploded, osgi.Options{})
	d.expect(map[string]string{
		"a p/A": "a.jar!/lib/x.jar!", "a p/B": "a.jar!/bin", "a p/C": "f.JAR!/patch", "a p/Root": "-",
		"dir p/A": "dir", "dir p/B": "dir/x.jar!",
	})
	warnings := d.bundle("a").Loader().ExplainClass(t.Context(), "p/A").Warnings
	require.Len(t, warnings, 1)
	assert.Contains(t, warnings[0], "a.jar!/lib/bad.jar")
}

func TestMultiReleaseBundle(t *testing.T) {
	files := bundletest.Classes(t, "META-INF/versions/9/", "p/A")
	files["META-INF/versions/9/OSGI-INF/MANIFEST.MF"] = testjdk.Manifest("Import-Package: javax.sql")
	d := deploy(t, testjdk.Files{"a.jar": headers("a | Multi-Release: true | Import-Package: gone").Jar(t, files, "p/A")}, osgi.Options{})
	d.expect(map[string]string{"a p/A": "a.jar!/META-INF/versions/9", "a javax/sql/RowSet": "jdk"})
}

func TestResources(t *testing.T) {
	files := testjdk.Files{"p/r.txt": "", "q/r.txt": "", "r.txt": ""}
	d := deploy(t, testjdk.Files{
		"a.jar": headers("a | Import-Package: p | Require-Bundle: b | DynamicImport-Package: *").Jar(t, files),
		"b.jar": headers("b | Export-Package: p,q").Jar(t, files),
		"f.jar": headers("f | Fragment-Host: a").Jar(t, files),
	}, osgi.Options{})
	for name, want := range map[string]string{"p/r.txt": "b", "q/r.txt": "baf", "r.txt": "af", "none.txt": ""} {
		all, err := d.bundle("a").Loader().Resources(t.Context(), name)
		require.NoError(t, err)
		var jars string
		for _, r := range all {
			jars += d.relative(r.Location)[:1]
		}
		assert.Equal(t, want, jars, name)
	}
}

func TestResolveError(t *testing.T) {
	d := deploy(t, testjdk.Files{
		"app.jar":  jar(t, `app | Import-Package: db;version="[2,3)"`),
		"db1.jar":  jar(t, "db:1 | Export-Package: db;version=1"),
		"db2.jar":  jar(t, "db:2 | Export-Package: db;version=2 | Require-Bundle: pool"),
		"pool.jar": jar(t, "pool | Import-Package: log\x1b"),
	}, osgi.Options{})
	_, err := d.bundle("app").Loader().Load(t.Context(), "app/Main")
	var cause *osgi.ResolveError
	require.ErrorAs(t, err, &cause)
	assert.Equal(t, `bundle app:0.0.0 (app.jar) is not resolved
  Import-Package: db;version="[2,3)": no candidate fits
    db:2.0.0: it is not resolved
    db:1.0.0: version 1.0.0 is outside [2.0.0,3.0.0)
  root cause: bundle pool:0.0.0 (pool.jar) is not resolved
    Import-Package: log\u001b: no bundle exports log\u001b`, d.relative(cause.Error()))
	assert.NoError(t, d.bundle("db:1").Err())
}

func TestBundlesThatCannotBeInstalled(t *testing.T) {
	d := deploy(t, testjdk.Files{
		"a.jar": jar(t, "a:1"), "b.jar": jar(t, "a:1.0 | Export-Package: p", "p/A"), "c.jar": "half written",
		"d.jar": jar(t, "d | Import-Package: p;version=[1,2)"), "e.jar": jar(t, "e | Import-Package: p"),
		"v.jar": jar(t, "v:1"), "w.jar": jar(t, "v:2"), "notes.txt": "",
	}, osgi.Options{})
	require.Len(t, d.Bundles(), 8)
	assert.ErrorContains(t, d.Bundles()[2].Err(), "a.jar has the same name and version")
	assert.ErrorContains(t, d.bundle("c.jar").Err(), "cannot be installed")
	assert.ErrorContains(t, d.bundle("d").Err(), "Import-Package: p: invalid version range")
	assert.False(t, d.bundle("e").Resolved())
	assert.Equal(t, 1, d.bundle("a").ID())
	for identity, want := range map[string]string{
		"v": "name one of v:1.0.0, v:2.0.0", "v:3": "did you mean v:1.0.0, v:2.0.0", "w.jar": "did you mean v:2.0.0", "v:x": "invalid version", "zzz": "there are",
	} {
		_, err := d.Find(identity)
		assert.ErrorContains(t, err, want)
	}
}

func TestDiagnose(t *testing.T) {
	d := deploy(t, testjdk.Files{
		"a.jar":     jar(t, "a | Import-Package: p,old;version=2;resolution:=optional,org.osgi.framework | DynamicImport-Package: dyn", "p/Own"),
		"b.jar":     jar(t, "b | Export-Package: p,q,old", "q/A", "hidden/A"),
		"c.jar":     jar(t, "c | Import-Package: gone", "stuck/A"),
		"d.jar":     jar(t, "d | Bundle-ClassPath: bin", "root/A"),
		"plain.jar": testjdk.Zip(t, bundletest.Classes(t, "", "plain/A")),
	}, osgi.Options{})
	for class, want := range map[string]string{
		"p/Own":                     "the import hides the bundle's own copy",
		"q/A":                       "b:0.0.0 has it and exports package q, but a:0.0.0 does not import that",
		"hidden/A":                  "does not export package hidden",
		"stuck/A":                   "no bundle exports gone",
		"root/A":                    `Bundle-ClassPath lacks "."`,
		"plain/A":                   "plain jar",
		"old/A":                     "b:0.0.0: version 0.0.0 is outside [2.0.0,∞)",
		"dyn/A":                     "DynamicImport-Package: dyn: no bundle exports dyn",
		"javax/sql/RowSet":          "the system bundle exports package javax.sql",
		"org/osgi/framework/Bundle": "on the class path",
	} {
		assert.Equal(t, "-", d.source("a", class))
		assert.Contains(t, strings.Join(d.bundle("a").Diagnose(class+".class"), "\n"), want)
	}
}

func TestSystemBundle(t *testing.T) {
	dir := testjdk.Dir(t, testjdk.Files{
		"a.jar":   jar(t, "a | Import-Package: javax.sql,java.util,host;version=1,org.osgi.framework | Require-Capability: n"),
		"api.jar": jar(t, "api | Export-Package: org.osgi.framework", "org/osgi/framework/Bundle"),
		"b.jar":   jar(t, "b | Import-Package: javax.sql.none"),
	})
	on := []loader.Options{{}}
	for _, jdk := range testjdk.All() {
		on = append(on, loader.Options{JDK: jdk.JDK})
	}
	for _, system := range on {
		system.ClassPath = testjdk.Dir(t, bundletest.Classes(t, "", "host/A"))
		d := deployOn(t, system, dir, osgi.Options{SystemPackagesExtra: "host;version=1", SystemCapabilitiesExtra: "n"})
		require.NoError(t, d.bundle("a").Err())
		assert.Equal(t, system.ClassPath, d.source("a", "host/A"))
		assert.Equal(t, "api.jar!", d.source("a", "org/osgi/framework/Bundle"))
		assert.Equal(t, system.JDK == nil, d.bundle("b").Resolved())
	}
}

// Each bundle of a ring requires the next, imports from the previous and dynamically from all.
func TestCyclicDelegationFromManyGoroutines(t *testing.T) {
	const size, goroutines = 8, 16
	files := testjdk.Files{}
	names := []string{"split/Absent"}
	for i := range size {
		own := []string{fmt.Sprintf("split/C%d", i), fmt.Sprintf("p%d/A", i), fmt.Sprintf("d%d/A", i)}
		names = append(names, own...)
		files[fmt.Sprint(i, ".jar")] = jar(t, fmt.Sprintf("b%d | Export-Package: split,p%[1]d | Require-Bundle: b%d;visibility:=reexport | "+
			"Import-Package: p%d | DynamicImport-Package: *", i, (i+1)%size, (i+size-1)%size), own[:2]...)
		files[fmt.Sprint("d", i, ".jar")] = jar(t, fmt.Sprintf("d%d | Export-Package: d%[1]d", i), own[2])
	}
	d := deploy(t, files, osgi.Options{})
	var first sync.Map
	var group sync.WaitGroup
	for seed := range uint64(goroutines) {
		group.Go(func() {
			for _, n := range rand.New(rand.NewPCG(seed, 0)).Perm(size * len(names)) {
				b, name := d.Bundles()[1+n%size], names[n/size]
				c, err := b.Loader().Load(t.Context(), name)
				assert.Equal(t, name == "split/Absent", err != nil, "%s from %s: %v", name, b, err)
				winner, _ := first.LoadOrStore(name, c)
				assert.Same(t, winner, c)
				assert.NotEmpty(t, b.Wires())
			}
		})
	}
	group.Wait()
	assert.Len(t, d.bundle("b0").Wires(), 2+size, "each dynamic wire is made once")
}
