//go:build e2e && linux && (amd64 || arm64)

package main

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/interp"
	"github.com/gojvm/gojvm/interp/control"
)

// startShop runs the Spring Boot application in this process, so that what it leaks can be counted.
func startShop(t *testing.T) (vm *interp.VM, url string) {
	jar := testjdk.BootApp(t, testjdk.Boot3, "jar")
	out, stdout := io.Pipe()
	vm, err := interp.New(interp.Config{ClassPath: jar, Stdout: stdout, Stderr: os.Stderr})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, vm.Close()) })
	go func() { stdout.CloseWithError(vm.Run(interp.Program{Jar: jar})) }()
	var log []string
	for lines := bufio.NewScanner(out); lines.Scan(); log = append(log, lines.Text()) {
		if port, ready := strings.CutPrefix(lines.Text(), "ready on port "); ready {
			go io.Copy(io.Discard, out) //nolint:errcheck // it ends with the VM
			return vm, "http://127.0.0.1:" + port
		}
	}
	require.FailNow(t, "the application did not start", strings.Join(log, "\n"))
	return nil, ""
}

// underLoad checks every answer that four clients get while work runs, and counts them.
func underLoad(t *testing.T, url string, work func()) int64 {
	client := &http.Client{Timeout: time.Minute, Transport: &http.Transport{MaxIdleConnsPerHost: 4}}
	defer client.CloseIdleConnections()
	get := func(path, want string) bool {
		response, err := client.Get(url + path)
		if !assert.NoError(t, err) {
			return false
		}
		defer response.Body.Close()
		body, _ := io.ReadAll(response.Body)
		return assert.Equal(t, http.StatusOK, response.StatusCode) && assert.Contains(t, string(body), want)
	}
	var stop atomic.Bool
	var answers atomic.Int64
	var clients sync.WaitGroup
	defer clients.Wait()
	defer stop.Store(true)
	for range 4 {
		clients.Go(func() {
			for !stop.Load() {
				if n := answers.Add(2); !get(fmt.Sprint("/hello?name=n", n), fmt.Sprintf("Hello, n%d!", n)) || !get("/items/1", `"id":1`) {
					return
				}
			}
		})
	}
	work()
	return answers.Load()
}

type footprint struct{ goroutines, descriptors, heap int }

func footprintOf(t *testing.T, vm *interp.VM) footprint {
	system, err := vm.Class(t.Context(), "java.lang.System")
	require.NoError(t, err)
	for range 3 { // for cleaners and closed connections
		time.Sleep(300 * time.Millisecond)
		_, err = system.Call(t.Context(), "gc")
		require.NoError(t, err)
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	descriptors, err := os.ReadDir("/proc/self/fd")
	require.NoError(t, err)
	return footprint{runtime.NumGoroutine(), len(descriptors), int(memory.HeapAlloc)}
}

func TestWatchingSpringBootUnderLoad(t *testing.T) {
	testjdk.Long(t)
	vm, url := startShop(t)
	server, err := control.Listen(vm)
	require.NoError(t, err)
	defer server.Close()

	// The rounds take turns to end by themselves, by an interrupt, and by a kill.
	round := func(t *testing.T, n int) {
		w := inBackground(t, "watch", strconv.Itoa(os.Getpid()), "shop.Items.*", "--calls", "--count", []string{"100", "0", "0"}[n%3])
		require.Contains(t, w.next(w.errors), "watching shop.Items.*")
		for hello, one := false, false; !hello || !one; {
			line := w.next(w.out)
			if _, rest, found := strings.Cut(line, `shop.Items.hello("`); found {
				name, _, _ := strings.Cut(rest, `"`)
				hello = assert.Equal(t, name+`") = "Hello, `+name+`!" (~)`, rest)
			}
			one = one || strings.Contains(line, "shop.Items.one(1) = <200 OK") && strings.Contains(line, "Item[id=1")
		}
		if end := []os.Signal{nil, os.Interrupt, os.Kill}[n%3]; end != nil {
			require.NoError(t, w.cmd.Process.Signal(end))
		}
		_, _ = io.Copy(io.Discard, w.out)
		require.Equal(t, []int{0, 0, -1}[n%3], w.status())
		require.Eventually(t, func() bool { return len(vm.Namespaces()) == 0 }, time.Minute, time.Millisecond)
	}
	rounds := func(count int) (answers int64) {
		t.Run(fmt.Sprint(count, " rounds"), func(t *testing.T) { // a test of its own, which lets go of the processes
			answers = underLoad(t, url, func() {
				for n := range count {
					round(t, n)
				}
			})
		})
		return answers
	}
	for answers := int64(0); answers < 150_000 && !t.Failed(); { // until pools and caches are full, and what is hot is compiled
		answers += rounds(30)
	}
	before := footprintOf(t, vm)
	answers := rounds(200)
	after := footprintOf(t, vm)
	t.Logf("%d answers; before: %+v, after: %+v", answers, before, after)
	assert.LessOrEqual(t, after.goroutines, before.goroutines+2, "Tomcat may add a worker")
	assert.LessOrEqual(t, after.descriptors, before.descriptors)
	assert.LessOrEqual(t, after.heap, before.heap+256<<10)
}
