//go:build linux && (amd64 || arm64)

package interp_test

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/interp"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/sandbox"
	"github.com/gojvm/gojvm/loader/webapp"
)

// A probedVM runs probe.Probe under one loader after another.
type probedVM struct {
	*interp.VM
	t     *testing.T
	probe testjdk.Probe

	mu  sync.Mutex
	out strings.Builder
}

func (vm *probedVM) Write(p []byte) (int, error) {
	vm.mu.Lock()
	defer vm.mu.Unlock()
	return vm.out.Write(p)
}

func (vm *probedVM) takeOutput() string {
	vm.mu.Lock()
	defer vm.mu.Unlock()
	defer vm.out.Reset()
	return vm.out.String()
}

func (vm *probedVM) ask(l *loader.Loader, questions ...string) []string {
	err := vm.RunMain(context.Background(), interp.Program{Class: "probe.Probe", Loader: l, Args: questions})
	out := vm.takeOutput()
	require.NoError(vm.t, err, out)
	return strings.Split(strings.TrimSuffix(out, "\n"), "\n")
}

// webapp writes an exploded web application, whose library has that label.
func (vm *probedVM) webapp(label string) string {
	dir := testjdk.Dir(vm.t, vm.probe.Classes("WEB-INF/classes/", "probe/"))
	testjdk.Write(vm.t, dir, testjdk.Files{"WEB-INF/lib/lib.jar": vm.probe.Library(vm.t, label)})
	return dir
}

func TestMountedLoaders(t *testing.T) {
	probe := testjdk.CompileProbe(t)
	for _, jdk := range testjdk.Runnable() {
		for name, test := range map[string]func(*testing.T, *probedVM){
			"encrypted": testEncryptedClasses, "isolated and stopped": testStoppedWebapp, "closed": testClosedSandbox,
			"loaded by Go": testLoadedByGo, "failures": testRunMainFailures,
		} {
			t.Run(fmt.Sprint(jdk.Release, "/", name), func(t *testing.T) { test(t, newProbedVM(t, probe, jdk)) })
		}
	}
	t.Run("reloads", func(t *testing.T) {
		t.Setenv("GOJVM_COMPILER", "check,calls=10") // so that the JDK's methods are compiled while it warms up
		testReloads(t, newProbedVM(t, probe, testjdk.Default(t)))
	})
}

func newProbedVM(t *testing.T, probe testjdk.Probe, jdk testjdk.JDK) *probedVM {
	vm := &probedVM{t: t, probe: probe}
	var err error
	vm.VM, err = interp.New(interp.Config{JavaHome: jdk.Home, Stdout: vm, Stderr: vm})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, vm.Close()) })
	return vm
}

func testEncryptedClasses(t *testing.T, vm *probedVM) {
	block, err := aes.NewCipher([]byte("a 16-byte secret"))
	require.NoError(t, err)
	gcm, err := cipher.NewGCMWithRandomNonce(block)
	require.NoError(t, err)
	vault := fstest.MapFS{"data/a b.txt": {Data: []byte("plain")}}
	for name, content := range vm.probe.Classes("", "") {
		vault[name] = &fstest.MapFile{Data: gcm.Seal(nil, nil, []byte(content), nil)}
	}
	vault["lib/Lib.class"].Data[20]++
	path := classpath.NewPath(classpath.Options{})
	path.Append(classpath.FromFS(vault, "the vault"))
	l := vm.Loaders().NewLoader("vault", vm.Loaders().App(), loader.Transforming(loader.ParentFirst(path),
		func(_ string, data []byte) ([]byte, error) { return gcm.Open(nil, nil, data, nil) }))

	assert.Equal(t, []string{
		"[vault, app, platform]", "vault", "jar:gojvm:/1/the%20vault!/", "[plain]", "[a b.txt:5:plain]", "null",
		"java.lang.ClassNotFoundException: lib.Lib: cipher: message authentication failed", "java.lang.NoClassDefFoundError: lib/Lib",
	}, vm.ask(l, "chain", "loader=lib.Hidden", "source=lib.Hidden", "all=data/a b.txt", "scan=data", "read=run_test.go", "loader=lib.Lib", "call"))
}

func testStoppedWebapp(t *testing.T, vm *probedVM) {
	var apps []*webapp.App
	for _, name := range []string{"one", "two"} {
		app, err := webapp.Open(vm.Loaders().App(), vm.webapp(name), webapp.Options{Name: name})
		require.NoError(t, err)
		defer app.Close()
		apps = append(apps, app)
		assert.Equal(t, []string{name, "[" + name + "]", "[" + name + "]", name}, vm.ask(app.Loader(), "call", "all=who.txt", "services", "version=lib.Lib"))
	}
	added := testjdk.Dir(t, vm.probe.Classes("", "lib/Hidden"))
	require.NoError(t, apps[0].AddRepository(added))
	assert.Equal(t, []string{"one"}, vm.ask(apps[0].Loader(), "loader=lib.Hidden"))
	assert.Contains(t, vm.ask(apps[0].Loader(), "path")[0], filepath.Base(added)+"/]")
	assert.Equal(t, []string{"java.lang.ClassNotFoundException: lib.Hidden"}, vm.ask(apps[1].Loader(), "loader=lib.Hidden"))

	require.NoError(t, apps[0].Close())
	const stopped = "Illegal access: this web application instance has been stopped already. Could not load "
	assert.Equal(t, []string{
		"one", "java.lang.ClassNotFoundException: " + stopped + "[lib.Lib].", "java.lang.IllegalStateException: " + stopped + "[who.txt].", "[]",
	}, vm.ask(apps[0].Loader(), "call", "loader=lib.Lib", "read=who.txt", "path"))
}

func testClosedSandbox(t *testing.T, vm *probedVM) {
	dir := testjdk.Dir(t, testjdk.Files{"probe.jar": testjdk.Zip(t, vm.probe.Classes("", "probe/")), "lib.jar": vm.probe.Library(t, "core")})
	namespace, err := sandbox.Open(vm.Loaders().App(), "tenant", filepath.Join(dir, "*"))
	require.NoError(t, err)
	assert.Equal(t, []string{"core", dataListing}, vm.ask(namespace.Loader(), "read=who.txt", "scan=data/"))
	require.NoError(t, namespace.Close())
	assert.Equal(t, []string{"null", "java.lang.ClassNotFoundException: lib.Lib"}, vm.ask(namespace.Loader(), "read=who.txt", "loader=lib.Lib"))
	assertCollected(t, weak.Make(namespace.Loader()))
}

const dataListing = "[a b é#%.txt:3:odd, sibling.txt:9:near core]"

func assertCollected(t *testing.T, loaders ...weak.Pointer[loader.Loader]) {
	alive := len(loaders)
	for range 20 {
		if runtime.GC(); alive == 0 {
			return
		}
		alive = 0
		for _, l := range loaders {
			if l.Value() != nil {
				alive++
			}
		}
		time.Sleep(10 * time.Millisecond) // for the library's threads to drop what was weakly held
	}
	assert.Zero(t, alive, "loaders that were not collected")
}

// A class that no Java thread defined must not pass for the bootstrap loader's.
func testLoadedByGo(t *testing.T, vm *probedVM) {
	classes := vm.probe.Classes("", "")
	generating := func(name, stem string, parent *loader.Loader) *loader.Loader {
		return vm.Loaders().NewLoader(name, parent, loader.BytesFunc(func(class string) ([]byte, error) {
			if !strings.HasPrefix(class, stem) {
				return nil, loader.ErrNotFound
			}
			return []byte(classes[class+".class"]), nil
		}))
	}
	library := generating("library", "lib/", nil)
	_, err := library.Load(t.Context(), "lib/Lib")
	require.NoError(t, err)
	own := generating("own", "probe/", nil).Policy()
	l := vm.Loaders().NewLoader("user", nil, loader.PolicyFunc(func(q *loader.Query) {
		if !q.Delegate(library, "the library") {
			own.Search(q)
		}
	}))
	assert.Equal(t, []string{"[user]", "library", "null"}, vm.ask(l, "chain", "call", "source=lib.Lib"))
}

func testRunMainFailures(t *testing.T, vm *probedVM) {
	app, err := webapp.Open(vm.Loaders().App(), vm.webapp("one"), webapp.Options{})
	require.NoError(t, err)
	defer app.Close()
	run := func(ctx context.Context, class string, args ...string) error {
		return vm.RunMain(ctx, interp.Program{Class: class, Loader: app.Loader(), Args: args})
	}
	require.ErrorIs(t, run(t.Context(), "a.Absent"), interp.ErrMainFailed)
	assert.Equal(t, "Error: Could not find or load main class a.Absent\nCaused by: java.lang.ClassNotFoundException: a.Absent\n", vm.takeOutput())

	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	require.ErrorIs(t, run(ctx, "probe.Probe", "sleep"), context.DeadlineExceeded)
	assert.Empty(t, vm.takeOutput())

	exit, ok := errors.AsType[*interp.ExitError](run(t.Context(), "probe.Probe", "exit=3"))
	require.True(t, ok)
	assert.Equal(t, 3, exit.Code)
	assert.Equal(t, exit, vm.Wait())
	assert.Equal(t, exit, run(t.Context(), "probe.Probe"))
}

func testReloads(t *testing.T, vm *probedVM) {
	const warmUp, reloads = 100, 200
	dir := vm.webapp("0")
	watcher, err := webapp.Watch(vm.Loaders().App(), dir, webapp.WatchOptions{Settle: time.Millisecond})
	require.NoError(t, err)
	defer watcher.Close()
	var old []weak.Pointer[loader.Loader]
	var heapBefore, filesBefore int
	for i := range warmUp + reloads {
		if i == warmUp {
			heapBefore, filesBefore = footprint(t, old)
		}
		label, l := fmt.Sprint(i), watcher.Current().Loader()
		require.Equal(t, []string{label, label, "[webapp]"}, vm.ask(l, "read=who.txt", "version=lib.Lib", "services"))
		old = append(old, weak.Make(l))

		testjdk.Write(t, dir, testjdk.Files{"WEB-INF/lib/lib.jar": vm.probe.Library(t, fmt.Sprint(i+1))})
		stamp := time.Unix(int64(i), 0) // the clock of a file system may be coarse
		require.NoError(t, os.Chtimes(filepath.Join(dir, "WEB-INF/lib/lib.jar"), stamp, stamp))
		_, err := watcher.Next(t.Context())
		require.NoError(t, err)
	}
	heapAfter, filesAfter := footprint(t, old)
	t.Logf("heap %d -> %d bytes, open files %d -> %d", heapBefore, heapAfter, filesBefore, filesAfter)
	assert.Less(t, heapAfter-heapBefore, reloads<<10, "a kilobyte for each reload")
	assert.LessOrEqual(t, filesAfter, filesBefore)
}

func footprint(t *testing.T, dropped []weak.Pointer[loader.Loader]) (heap, openFiles int) {
	assertCollected(t, dropped...)
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	files, err := os.ReadDir("/proc/self/fd")
	require.NoError(t, err)
	return int(stats.HeapAlloc), len(files)
}
