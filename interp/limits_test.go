//go:build linux && (amd64 || arm64)

package interp_test

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/interp"
)

func TestLimits(t *testing.T) {
	const outOfMemory = "java.lang.OutOfMemoryError"
	ctx := t.Context()
	vm := startVM(t, interp.Config{Limits: interp.Limits{Threads: 3, LargestAllocation: 100 << 10, AllocationPerCall: 4 << 20}})
	greedy, unlimited := classIn(t, vm, "Greedy"), classIn(t, startVM(t, interp.Config{}), "Greedy")
	for _, c := range []struct {
		method       string
		within, over []any
		message      string
	}{
		{"threads", []any{3}, []any{4}, "the VM's limit is 3"},
		{"churn", []any{1, 100_000}, []any{1, 110_000}, "exceeds the limit of 102400"},
		{"direct", []any{100_000}, []any{110_000}, ""},
		{"doubling", []any{16}, []any{17}, "exceeds the limit of 102400"},
		{"churn", []any{4000, 1000}, []any{4200, 1000}, "allocation budget of 4194304 bytes"},
		{"objects", []any{200_000}, []any{400_000}, "allocation budget"},
	} {
		for range 2 { // each call has its own budget
			assert.NoError(t, failure(greedy.Call(ctx, c.method, c.within...)), c.method)
			assert.Contains(t, thrown(t, failure(greedy.Call(ctx, c.method, c.over...)), outOfMemory).Message, c.message)
		}
		assert.NoError(t, failure(unlimited.Call(ctx, c.method, c.over...)), c.method)
	}
	thrown(t, failure(vm.ValueOf(ctx, make([]byte, 200<<10))), outOfMemory)
	thrown(t, failure(vm.ValueOf(ctx, strings.Repeat("x", 200<<10))), outOfMemory)
	thrown(t, failure(classIn(t, vm, "Stuck").Call(ctx, "inMonitor", func(ctx context.Context) error {
		must(greedy.Call(ctx, "churn", 3000, 1000))
		return failure(greedy.Call(ctx, "churn", 3000, 1000))
	})), outOfMemory)

	assert.ErrorContains(t, failure(interp.New(interp.Config{Limits: interp.Limits{Threads: -1}})), "negative")
}

// Frames of the two tiers differ in size, so each is measured alone.
func TestStackSize(t *testing.T) {
	for _, tier := range []interp.Compiler{{Mode: interp.Interpreted}, {Mode: interp.Compiled}} {
		depth := func(size int64) int {
			greedy := classIn(t, startVM(t, interp.Config{StackSize: size, Compiler: tier}), "Greedy")
			must(greedy.Call(t.Context(), "depth", 0))
			return must(interp.As[int](greedy.Call(t.Context(), "depth", 0)))
		}
		assert.InEpsilon(t, depth(0)/4, depth(256<<10), 0.05, tier.Mode)
	}
}

func TestPermissions(t *testing.T) {
	ctx := t.Context()
	dir := testjdk.Dir(t, testjdk.Files{"app/own.txt": "own", "work/": "", "secret.txt": "secret", "app-other/secret.txt": "secret"})
	require.NoError(t, os.Symlink("../secret.txt", dir+"/app/link"))
	jar := testjdk.Jar(t, "guests.jar", guestClasses(t), testjdk.Files{"note.txt": "note"})
	vm := startVM(t, interp.Config{ClassPath: jar, Permissions: interp.WebAppPermissions(dir+"/app", dir+"/work")})
	greedy := classIn(t, vm, "Greedy")
	refused := func(method string, args ...any) {
		t.Helper()
		thrown(t, failure(greedy.Call(ctx, method, args...)), "java.lang.SecurityException")
	}

	must(greedy.Call(ctx, "link", dir+"/work/up", ".."))
	for _, api := range []string{"", "Nio"} {
		assert.Equal(t, "own", natural(greedy.Call(ctx, "read"+api, dir+"/work/../app/own.txt")))
		must(greedy.Call(ctx, "write"+api, dir+"/work/new"))
		must(greedy.Call(ctx, "read"+api, dir+"/work/new"))
		must(greedy.Call(ctx, "delete", dir+"/work/new"))
		for _, name := range []string{"secret.txt", "app/../secret.txt", "app/link", "app-other/secret.txt", "work/up/secret.txt"} {
			refused("read"+api, dir+"/"+name)
			refused("write"+api, dir+"/"+name)
		}
		refused("write"+api, dir+"/app/own.txt")
	}
	must(greedy.Call(ctx, "delete", dir+"/work/up"))
	refused("delete", dir+"/work")
	refused("delete", dir+"/app/own.txt")
	refused("listen")
	refused("spawn")
	assert.Equal(t, "note", natural(greedy.Call(ctx, "resource", "/note.txt")))
	assert.Equal(t, "202 9 2147483647", natural(greedy.Call(ctx, "useLibraryFiles")))

	local := must(classIn(t, vm, "java.net.InetAddress").Call(ctx, "getLocalHost"))
	assert.Equal(t, true, natural(local.Call(ctx, "isLoopbackAddress")))

	trusted := classIn(t, startVM(t, interp.Config{Permissions: &interp.Permissions{Network: true, Processes: true}}), "Greedy")
	assert.NoError(t, failure(trusted.Call(ctx, "listen")))
	assert.Equal(t, int32(0), natural(trusted.Call(ctx, "spawn")))
}

func TestPermissionsWithGapsInTheClassPath(t *testing.T) {
	runnableJDKs(t, func(t *testing.T, jdk testjdk.JDK) {
		jar := testjdk.Jar(t, "a.jar", testjdk.Files{testjdk.ManifestName: testjdk.Manifest("Class-Path: absent.jar")})
		for classPath, want := range map[string]bool{"": false, "absent.jar:" + jar + ":" + testjdk.Dir(t, testjdk.Files{"note.txt": ""}): true} {
			vm, err := interp.New(interp.Config{JavaHome: jdk.Home, ClassPath: classPath, Permissions: &interp.Permissions{}})
			require.NoError(t, err)
			found := must(classIn(t, vm, "java.lang.ClassLoader").Call(t.Context(), "getSystemResourceAsStream", "note.txt"))
			assert.Equal(t, want, !found.IsNull())
			require.NoError(t, vm.Close())
		}
	})
}

func TestPermissionsAllowReadingAPatch(t *testing.T) {
	patch := testjdk.Dir(t, testjdk.Files{"note.txt": "patched"})
	vm := startVM(t, interp.Config{Properties: map[string]string{"jdk.module.patch.0": "java.sql=" + patch}, Permissions: &interp.Permissions{}})
	found := must(classIn(t, vm, "java.lang.ClassLoader").Call(t.Context(), "getSystemResourceAsStream", "note.txt"))
	assert.False(t, found.IsNull())
}

// withJDK adds a JDK to a file system, as the folder "jdk".
type withJDK struct {
	files fstest.MapFS
	home  string
}

func (w withJDK) Open(name string) (fs.File, error) {
	if rest, ok := strings.CutPrefix(name+"/", "jdk/"); ok {
		return os.Open(filepath.Join(w.home, rest))
	}
	return w.files.Open(name)
}

func TestJDKAndJarsFromFS(t *testing.T) {
	runnableJDKs(t, func(t *testing.T, jdk testjdk.JDK) {
		ctx := t.Context()
		files := withJDK{home: jdk.Home, files: fstest.MapFS{
			"my lib/guests.jar": {Data: []byte(testjdk.Zip(t, guestClasses(t), testjdk.Files{"in jar.txt": "jar"}))},
			"data/a/in dir.txt": {Data: []byte("folder")},
		}}
		config := interp.Config{FS: files, JavaHome: "jdk", Permissions: &interp.Permissions{}}
		config.ClassPath = "my lib/*:data:" + testjdk.Dir(t, testjdk.Files{"host.txt": "host"})
		vm := startVM(t, config)
		greedy := classIn(t, vm, "Greedy")
		assert.Equal(t, "202 9 2147483647", natural(greedy.Call(ctx, "useLibraryFiles")))
		for name, want := range map[string]string{"/in jar.txt": "jar", "/a/in dir.txt": "folder", "/host.txt": "host"} {
			assert.Equal(t, want, natural(greedy.Call(ctx, "resource", name)))
		}

		data := filepath.SplitList(must(interp.As[string](classIn(t, vm, "java.lang.System").Call(ctx, "getProperty", "java.class.path"))))[1]
		assert.Equal(t, "[a/in dir.txt:6] [a]", natural(greedy.Call(ctx, "walk", data)))
		assert.Equal(t, "folder", natural(greedy.Call(ctx, "readNio", data+"/a/in dir.txt")))
		thrown(t, failure(greedy.Call(ctx, "read", data+"/absent")), "java.io.FileNotFoundException")
		thrown(t, failure(greedy.Call(ctx, "readNio", data+"/absent")), "java.nio.file.NoSuchFileException")
		thrown(t, failure(greedy.Call(ctx, "writeNio", data+"/new")), "java.nio.file.FileSystemException")
		thrown(t, failure(greedy.Call(ctx, "read", filepath.Join(jdk.Home, "release"))), "java.lang.SecurityException")

		config.ClassPath = "absent.jar"
		assert.ErrorContains(t, failure(interp.New(config)), "absent.jar")
	})
}
