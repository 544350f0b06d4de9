//go:build linux && (amd64 || arm64)

package interp_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
	"testing"
	"time"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/interp"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/webapp"
)

func TestManyGoroutinesInSeveralVMs(t *testing.T) {
	const vms, goroutines, rounds = 4, 64, 20
	var group sync.WaitGroup
	outputs, counters := make([]bytes.Buffer, vms), make([]*interp.Class, vms)
	for v := range vms {
		id := strconv.Itoa(v)
		vm := startVM(t, interp.Config{Stdout: &outputs[v], Properties: map[string]string{"id": id}})
		calls, system, arrays := classIn(t, vm, "Calls"), classIn(t, vm, "java.lang.System"), classIn(t, vm, "java.util.Arrays")
		count := must(calls.Method(t.Context(), "count"))
		counters[v] = calls
		for g := range goroutines {
			group.Go(func() {
				ctx := context.Background()
				if g%4 == 0 {
					held, release, err := vm.Hold(t.Context())
					if !assert.NoError(t, err) {
						return
					}
					defer release()
					ctx = held
					must(calls.Call(ctx, "setLocal", strconv.Itoa(g)))
					defer func() { assert.Equal(t, strconv.Itoa(g), natural(calls.Call(ctx, "getLocal"))) }()
				}
				for i := range rounds {
					must(count.Call(ctx))
					n := g*rounds + i
					assert.Equal(t, fmt.Sprintf("%d,%d,%d", n*n, (n+1)*(n+1), (n+2)*(n+2)), natural(calls.Call(ctx, "digest", n)))
					assert.Equal(t, id, natural(system.Call(ctx, "getProperty", "id")))
				}
				squares := must(vm.ValueOf(ctx, make([]int32, 3)))
				must(arrays.Call(ctx, "setAll", squares, func(i int) int { return i * g }))
				assert.Equal(t, []int32{0, int32(g), int32(2 * g)}, natural(squares, nil))
				assert.ErrorContains(t, failure(calls.Call(ctx, "fail")), "outer")
				must(calls.Call(ctx, "print", id))
				if g%32 == 1 {
					must(system.Call(ctx, "gc")) // it looks at every thread's stack
				}
			})
		}
	}
	group.Wait()
	for v, calls := range counters {
		assert.Equal(t, int32(goroutines*rounds), natural(calls.Get(t.Context(), "counter")))
		assert.Equal(t, bytes.Repeat([]byte(strconv.Itoa(v)), goroutines), outputs[v].Bytes())
	}
}

type resources struct{ goroutines, descriptors, heap int }

func resourcesInUse(t *testing.T) resources {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	descriptors, err := os.ReadDir("/proc/self/fd")
	require.NoError(t, err)
	return resources{runtime.NumGoroutine(), len(descriptors), int(stats.HeapAlloc)}
}

func TestCloseFreesEverything(t *testing.T) {
	jar := testjdk.Jar(t, "guests.jar", guestClasses(t))
	cycle := func() {
		vm, err := interp.New(interp.Config{ClassPath: jar})
		require.NoError(t, err)
		held, _, err := vm.Hold(t.Context())
		require.NoError(t, err)
		must(classIn(t, vm, "Greedy").Call(held, "litter", jar))
		must(classIn(t, vm, "Natives").Call(t.Context(), "onOwnThread", func() {}))
		require.NoError(t, vm.Close())
	}
	cycle() // the runtime opens its own descriptors at first use
	time.Sleep(10 * time.Millisecond)
	resourcesInUse(t)
	before := resourcesInUse(t)
	cycles := 100
	if testing.Short() {
		cycles = 5
	}
	for range cycles {
		cycle()
	}
	const slack = 1 << 20 // less than one VM takes
	var after resources
	for range 100 {
		if after = resourcesInUse(t); after.goroutines <= before.goroutines && after.heap <= before.heap+slack {
			break
		}
		time.Sleep(20 * time.Millisecond)
	}
	t.Logf("before: %+v, after: %+v", before, after)
	assert.LessOrEqual(t, after.goroutines, before.goroutines)
	assert.LessOrEqual(t, after.descriptors, before.descriptors)
	assert.LessOrEqual(t, after.heap, before.heap+slack)
}

func TestMountReloadAndDrop(t *testing.T) {
	ctx, vm := t.Context(), startVM(t, interp.Config{ClassPath: t.TempDir()})
	thread := classIn(t, vm, "java.lang.Thread")
	open := func(version string) *loader.Loader {
		root := t.TempDir()
		testjdk.Write(t, filepath.Join(root, "WEB-INF", "classes"), guestClasses(t))
		testjdk.Write(t, root, testjdk.Files{"WEB-INF/classes/version.txt": version})
		return must(webapp.Open(vm.Loaders().App(), root, webapp.Options{Name: version})).Loader()
	}
	use := func(mount *interp.Mount, version string) weak.Pointer[loader.Loader] {
		calls := must(mount.Class(ctx, "Calls"))
		assert.Equal(t, int32(1), natural(calls.Call(ctx, "count")))
		assert.Equal(t, version, natural(must(mount.Class(ctx, "Greedy")).Call(ctx, "resource", "/version.txt")))
		must(must(mount.Class(ctx, "Stuck")).Call(ctx, "inMonitor", func(ctx context.Context) {
			contextLoader := must(must(thread.Call(ctx, "currentThread")).Call(ctx, "getContextClassLoader"))
			assert.Equal(t, version, natural(contextLoader.Call(ctx, "getName")))
		}))
		must(must(calls.Get(ctx, "LOCAL")).Call(ctx, "set", must(calls.New(ctx)))) // the classic leak
		return weak.Make(calls.Loader())
	}
	collected := func(l weak.Pointer[loader.Loader]) {
		assert.Eventually(t, func() bool { runtime.GC(); return l.Value() == nil }, 10*time.Second, 10*time.Millisecond)
	}

	mount := must(vm.Mount(open("one")))
	first := use(mount, "one")
	old := must(must(mount.Class(ctx, "Calls")).New(ctx, "old"))
	require.NoError(t, mount.Reload(open("two")))
	second := use(mount, "two")
	assert.Equal(t, "hello old", natural(old.Call(ctx, "greet")))
	assert.ErrorContains(t, failure(must(must(mount.Class(ctx, "Calls")).Method(ctx, "greet")).Call(ctx, old)), "does not fit that of loader")

	mount.Close()
	collected(first)
	collected(second)
	assert.EqualError(t, failure(mount.Class(ctx, "Calls")), "the mount is closed")
	assert.Error(t, mount.Reload(open("three")))

	other := startVM(t, interp.Config{}).Loaders()
	assert.ErrorContains(t, failure(vm.Mount(other.NewLoader("foreign", nil, loader.ParentFirst(classpath.NewPath(classpath.Options{}))))), "not one of this VM's")
}

func TestFailureToStartSaysWhy(t *testing.T) {
	assert.ErrorContains(t, failure(interp.New(interp.Config{Modules: interp.Modules{Add: []string{"absent"}}})), "Module absent not found")
	assert.ErrorContains(t, failure(interp.New(interp.Config{MaxHeap: 1000})), "Java heap space")
}

func TestCallerSensitiveMethods(t *testing.T) {
	runnableJDKs(t, func(t *testing.T, jdk testjdk.JDK) {
		ctx, vm := t.Context(), startVM(t, interp.Config{JavaHome: jdk.Home})
		assert.Same(t, classIn(t, vm, "Calls"), must(interp.As[*interp.Class](classIn(t, vm, "java.lang.Class").Call(ctx, "forName", "Calls"))))
		assert.Equal(t, "a", natural(must(classIn(t, vm, "java.util.logging.Logger").Call(ctx, "getLogger", "a")).Call(ctx, "getName")))
		providers := must(classIn(t, vm, "java.util.ServiceLoader").Call(ctx, "load", classIn(t, vm, "java.nio.file.spi.FileSystemProvider")))
		assert.Equal(t, true, natural(must(providers.Call(ctx, "iterator")).Call(ctx, "hasNext")))
	})
}

func TestPanicInALoaderEndsTheVM(t *testing.T) {
	vm := startVM(t, interp.Config{})
	mount := must(vm.Mount(vm.Loaders().NewLoader("faulty", nil, loader.PolicyFunc(func(*loader.Query) { panic("a bug") }))))
	assert.PanicsWithValue(t, "a bug", func() { _, _ = mount.Class(t.Context(), "A") })
	assert.ErrorContains(t, failure(vm.Class(t.Context(), "Calls")), "a panic")
}
