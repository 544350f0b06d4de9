package webapp_test

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/bundletest"
	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/webapp"
)

func watch(t *testing.T, parent *loader.Loader, name string, waiting func(error)) *webapp.Watcher {
	w, err := webapp.Watch(parent, name, webapp.WatchOptions{Settle: time.Millisecond, Waiting: waiting})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, w.Close()) })
	return w
}

func next(t *testing.T, w *webapp.Watcher) *webapp.App {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	app, err := w.Next(ctx)
	require.NoError(t, err)
	return app
}

func TestAHalfWrittenArchiveIsWaitedOut(t *testing.T) {
	lib, war := library(t, "New"), func(lib string) string { return testjdk.Zip(t, files{"WEB-INF/lib/a.jar": lib}) }
	for _, c := range []struct{ application, file, before, after string }{
		{"app", "app/WEB-INF/lib/a.jar", library(t, "Old"), lib},
		{"app.war", "app.war", war(library(t, "Old")), war(lib)},
	} {
		// Cut at 30, a war still ends in the complete jar that it stores.
		for _, missing := range []int{30, len(c.after) / 2, len(c.after)} {
			dir := testjdk.Dir(t, files{c.file: c.before})
			var w *webapp.Watcher
			waited := false
			w = watch(t, newParent(t), filepath.Join(dir, c.application), func(err error) {
				waited = true
				assert.ErrorContains(t, err, filepath.Base(c.file))
				assert.False(t, w.Current().Stopped())
				testjdk.Write(t, dir, files{c.file: c.after})
			})
			old := w.Current()
			testjdk.Write(t, dir, files{c.file: c.after[:len(c.after)-missing]})
			load(t, next(t, w), "New")
			assert.True(t, waited)
			assert.True(t, old.Stopped())
		}
	}
}

func TestReloadKeepsRepositoriesAndBearsAJarThatWasAlwaysBroken(t *testing.T) {
	dir := testjdk.Dir(t, files{"WEB-INF/lib/broken.jar": "text"})
	w := watch(t, newParent(t), dir, nil)
	require.NoError(t, w.Current().AddRepository(testjdk.Jar(t, "added.jar", bundletest.Classes(t, "", "Added"))))
	testjdk.Write(t, dir, bundletest.Classes(t, classes, "a/b/Late"))
	app := next(t, w)
	load(t, app, "a/b/Late")
	load(t, app, "Added")
}

func TestNextEndsWithItsContextOrTheWatcher(t *testing.T) {
	dir := testjdk.Dir(t, files{classes: ""})
	w := watch(t, newParent(t), dir, nil)
	testjdk.Write(t, dir, files{classes + "unread.log": "no reason to reload"})
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, err := w.Next(ctx)
	require.ErrorIs(t, err, context.DeadlineExceeded)

	time.AfterFunc(10*time.Millisecond, func() { assert.NoError(t, w.Close()) })
	_, err = w.Next(t.Context())
	assert.ErrorIs(t, err, fs.ErrClosed)
}

func TestReloadsLeaveNothingBehind(t *testing.T) {
	parent, dir := newParent(t), testjdk.Dir(t, files{"WEB-INF/lib/a.jar": library(t, "Lib")})
	w := watch(t, parent, dir, nil)
	version := 0
	reload := func(times int) (loaders, descriptors int, heap uint64) {
		for range times {
			version++
			name := "V" + strconv.Itoa(version)
			testjdk.Write(t, dir, files{"WEB-INF/lib/b.jar": library(t, name)})
			require.NoError(t, os.Chtimes(filepath.Join(dir, "WEB-INF/lib/b.jar"), time.Time{}, time.Unix(int64(version), 0)))
			app := next(t, w)
			load(t, app, name)
			load(t, app, "Lib")
		}
		open, _ := os.ReadDir("/dev/fd") // before collecting, which would close what leaked
		runtime.GC()
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return len(slices.Collect(parent.System().Loaders())), len(open), stats.HeapAlloc
	}
	_, descriptorsBefore, heapBefore := reload(10)
	loaders, descriptors, heap := reload(200)
	assert.Equal(t, 4, loaders)
	assert.LessOrEqual(t, descriptors, descriptorsBefore)
	assert.Less(t, heap, heapBefore+100<<10)
}
