package verify_test

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/cmd/gojvm/internal/verify"
	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/internal/test/verifytest"
)

type files = testjdk.Files

func class(t *testing.T, name, super, code string) string {
	return string(verifytest.Class{Name: name, Super: super, Code: code}.Assemble(t, classfile.Java8))
}

func open(t *testing.T, opts verify.Options) *verify.Job {
	job, err := verify.Open(opts)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, job.Close()) })
	return job
}

// outcomes returns "CLASS STATUS [NEEDS]" for each class file of the targets.
func outcomes(t *testing.T, opts verify.Options, targets ...string) []string {
	opts.Targets, opts.JDK = targets, testjdk.Default(t).JDK
	job := open(t, opts)
	assert.Empty(t, job.Problems())
	var all []string
	for r := range job.Results(t.Context()) {
		all = append(all, strings.TrimSpace(fmt.Sprint(r.Class, " ", r.Status, " ", r.Needs)))
	}
	return all
}

func TestStatuses(t *testing.T) {
	dir := testjdk.Dir(t, files{
		"a/Bad.class":     class(t, "a/Bad", "", "pop"),
		"a/Child.class":   class(t, "a/Child", "a/Bad", "return"),
		"a/Cut.class":     class(t, "a/Cut", "", "return")[:40],
		"a/Final.class":   class(t, "a/Final", "java/lang/String", "return"),
		"a/Good.CLASS":    class(t, "a/Good", "", "return"),
		"a/Loop.class":    class(t, "a/Loop", "a/Loop", "return"),
		"a/Orphan.class":  class(t, "a/Orphan", "b/Gone", "return"),
		"a/Thrower.class": class(t, "a/Thrower", "", "aconst_null, checkcast b/Oops, athrow"),
		"a/notes.txt":     "no class",
	})
	assert.Equal(t, []string{
		"a.Bad invalid", "a.Child blocked a.Bad", "a.Cut invalid", "a.Final invalid", "a.Good passed",
		"a.Loop invalid", "a.Orphan incomplete b.Gone", "a.Thrower incomplete b.Oops",
	}, outcomes(t, verify.Options{}, dir))
	assert.Equal(t, []string{
		"a.Bad invalid", "a.Child blocked a.Bad", "a.Cut invalid", "a.Final invalid", "a.Good passed",
		"a.Loop invalid", "a.Orphan passed", "a.Thrower passed",
	}, outcomes(t, verify.Options{AllowMissing: true}, dir))
}

func TestWhereClassesAreFound(t *testing.T) {
	base, sub := files{"a/Base.class": class(t, "a/Base", "", "return")}, files{"a/Sub.class": class(t, "a/Sub", "a/Base", "return")}
	badBase := files{"a/Base.class": class(t, "a/Base", "", "pop")}
	root := testjdk.Dir(t, files{
		"my out é/classes/a/Base.class": base["a/Base.class"], "my out é/classes/a/Sub.class": sub["a/Sub.class"],
		"copy.bin":     base["a/Base.class"],
		"lib/base.jar": testjdk.Zip(t, base), "bad.jar": testjdk.Zip(t, badBase), "sub.jar": testjdk.Zip(t, sub),
		"bad-pair.jar": testjdk.Zip(t, badBase, sub), "good-pair.jar": testjdk.Zip(t, base, sub),
		"linked.jar": testjdk.Zip(t, files{testjdk.ManifestName: testjdk.Manifest("Class-Path: lib/base.jar")}, sub),
		"app.war":    testjdk.Zip(t, files{"WEB-INF/classes/a/Base.class": base["a/Base.class"], "WEB-INF/lib/sub.jar": testjdk.Zip(t, sub)}),
	})
	t.Chdir(root)
	both := []string{"a.Base passed", "a.Sub passed"}
	for _, c := range []struct {
		targets   []string
		classPath string
		want      []string
	}{
		{[]string{"my out é/classes"}, "", both},
		{[]string{"my out é/classes/a"}, "", both},
		{[]string{"my out é"}, "", both},
		{[]string{"copy.bin", "my out é/classes/a/Sub.class"}, "", both},
		{[]string{"lib", "sub.jar!/a/Sub.class"}, "", both},
		{[]string{"app.war"}, "", both},
		{[]string{"good-pair.jar!/a"}, "", both},
		{[]string{"sub.jar"}, "", []string{"a.Sub incomplete a.Base"}},
		{[]string{"sub.jar"}, "lib/*", []string{"a.Sub passed"}},
		{[]string{"bad-pair.jar", "good-pair.jar"}, "", []string{"a.Base invalid", "a.Sub blocked a.Base", "a.Base passed", "a.Sub passed"}},
		{[]string{"linked.jar"}, "bad.jar", []string{"a.Sub passed"}},
		{[]string{"sub.jar", "bad.jar"}, "lib/base.jar", []string{"a.Sub blocked a.Base", "a.Base invalid"}},
		{[]string{"lib/base.jar", "bad.jar", "sub.jar"}, "", []string{"a.Base passed", "a.Base invalid", "a.Sub passed"}},
	} {
		assert.Equal(t, c.want, outcomes(t, verify.Options{ClassPath: c.classPath}, c.targets...), "%v", c.targets)
	}
}

func TestMultiReleaseJarAndModuleDescriptor(t *testing.T) {
	module, found := testjdk.Default(t).Image(t).Module("java.sql")
	require.True(t, found)
	info, err := module.ReadFile("module-info.class")
	require.NoError(t, err)
	jar := testjdk.Jar(t, "x.jar", files{testjdk.ManifestName: testjdk.Manifest("Multi-Release: true")}, files{
		"META-INF/versions/11/a/Base.class":     class(t, "a/Base", "", "return"),
		"META-INF/versions/9/module-info.class": string(info),
		"META-INF/versions/999/a/Base.class":    "from the future",
		"a/Base.class":                          class(t, "a/Base", "", "pop"),
		"a/Sub.class":                           class(t, "a/Sub", "a/Base", "return"),
	})
	assert.Equal(t, []string{"a.Base passed", "module-info passed", "a.Base skipped", "a.Base invalid", "a.Sub passed"}, outcomes(t, verify.Options{}, jar))
}

func TestOrderIsStableAndStoppingIsClean(t *testing.T) {
	chain, want := files{}, []string(nil)
	for i := range 1500 {
		name, super := fmt.Sprintf("C%04d", i), fmt.Sprintf("C%04d", i/2)
		if i == 0 {
			super = ""
		}
		chain[name+".class"], want = class(t, name, super, "return"), append(want, name+" passed")
	}
	jar := testjdk.Jar(t, "chain.jar", chain)
	assert.Equal(t, want, outcomes(t, verify.Options{}, jar))

	for r := range open(t, verify.Options{Targets: []string{jar}}).Results(t.Context()) {
		assert.Equal(t, "C0000", r.Class)
		break
	}
}

func TestWithoutJDK(t *testing.T) {
	dir := testjdk.Dir(t, files{
		"Bad.class":  class(t, "Bad", "", "pop"),
		"Oops.class": class(t, "Oops", "java/lang/Exception", "aconst_null, checkcast Oops, athrow"),
	})
	job := open(t, verify.Options{Targets: []string{dir, "jrt:/"}})
	require.Len(t, job.Problems(), 1)
	assert.ErrorIs(t, job.Problems()[0], classpath.ErrNoJDK)

	var summary verify.Summary
	for r := range job.Results(t.Context()) {
		summary.Add(&r)
	}
	var text strings.Builder
	summary.Write(&text)
	assert.Equal(t, `java.lang.Exception is missing; assumed that
  Oops may inherit from it
java.lang.Throwable is missing; assumed that
  Oops is assignable to java.lang.Throwable
2 classes: 1 passed (on 2 assumptions), 1 is invalid
`, text.String())
}

func TestBadTargetsDoNotStopTheRest(t *testing.T) {
	good := files{"A.class": class(t, "A", "", "return")}
	t.Chdir(testjdk.Dir(t, files{"text.jar": "no zip", "app.war": testjdk.Zip(t, files{"a.jar": "no zip", "b.jar": testjdk.Zip(t, good)})}))
	job := open(t, verify.Options{JDK: testjdk.Default(t).JDK, Targets: []string{"gone.jar", "Gone.class", "text.jar", "jrt:/no.such", "app.war"}})
	require.Len(t, job.Problems(), 5)
	for i, name := range []string{"gone.jar", "Gone.class", "text.jar", "jrt:/no.such", "app.war!/a.jar"} {
		assert.ErrorContains(t, job.Problems()[i], name)
	}
	assert.ErrorIs(t, job.Problems()[1], fs.ErrNotExist)
	results := slices.Collect(job.Results(t.Context()))
	require.Len(t, results, 1)
	assert.Equal(t, verify.Result{Class: "A", Source: "app.war!/b.jar!/A.class", OK: true, Status: verify.Passed}, results[0])
}

func TestArchivesThatMultiplyAreRefused(t *testing.T) {
	archive := testjdk.Zip(t, files{"x": ""})
	for range 3 {
		copies := files{}
		for i := range 22 {
			copies[fmt.Sprint(i, ".jar")] = archive
		}
		archive = testjdk.Zip(t, copies)
	}
	job := open(t, verify.Options{Targets: []string{filepath.Join(testjdk.Dir(t, files{"x.jar": archive}), "x.jar")}})
	require.Len(t, job.Problems(), 1)
	assert.ErrorIs(t, job.Problems()[0], classpath.ErrLimit)
}

func TestEveryClassOfEveryJDKPasses(t *testing.T) {
	for _, jdk := range testjdk.All() {
		t.Run(fmt.Sprint("JDK", jdk.Release), func(t *testing.T) {
			target := "jrt:/"
			if !jdk.Modular() {
				target = filepath.Join(jdk.Home, "lib", "rt.jar")
			}
			job := open(t, verify.Options{JDK: jdk.JDK, Targets: []string{target}})
			require.Greater(t, job.Len(), 15000)
			for r := range job.Results(t.Context()) {
				require.True(t, r.OK, r.Text())
				require.Empty(t, r.Assumptions, r.Source)
			}
		})
	}
}
