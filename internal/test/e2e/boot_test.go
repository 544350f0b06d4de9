//go:build linux && e2e

package e2e_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/interp"
)

const (
	readyLine     = `ready on port (\d+)\n`
	clients       = 16
	statusSIGTERM = 128 + 15
)

// A shop is testdata/bootapp, running.
type shop struct {
	url    string
	client *http.Client
	lastID int
}

func newShop(port string) *shop {
	return &shop{url: "http://127.0.0.1:" + port, lastID: 2, client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients}}}
}

// ask returns the status and the body, or what went wrong.
func (s *shop) ask(path, post string) string {
	var response *http.Response
	var err error
	if post == "" {
		response, err = s.client.Get(s.url + path)
	} else {
		response, err = s.client.Post(s.url+path, "application/json", strings.NewReader(post))
	}
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(response.StatusCode, " ", string(body))
}

const requestsPerVisit = 10

// visit stores an item of its own, and makes requests whose answers no other visit shares.
func (s *shop) visit(t *testing.T, id int) bool {
	item, path := fmt.Sprintf(`{"id":%d,"name":"thé %d","cents":%d}`, id, id, id*7), fmt.Sprint("/items/", id)
	ok := assert.Equal(t, "404 ", s.ask(path, "")) && assert.Equal(t, "201 "+item, s.ask("/items", item))
	for i := 0; ok && i < (requestsPerVisit-2)/2; i++ {
		ok = assert.Equal(t, "200 "+item, s.ask(path, "")) &&
			assert.Equal(t, fmt.Sprintf("200 Hello, %d-%d!", id, i), s.ask(fmt.Sprintf("/hello?name=%d-%d", id, i), ""))
	}
	return ok
}

// serve shares so many requests among the clients.
func (s *shop) serve(t *testing.T, requests int) {
	ids := make(chan int, requests/requestsPerVisit)
	for range cap(ids) {
		s.lastID++
		ids <- s.lastID
	}
	close(ids)
	var visitors sync.WaitGroup
	for range clients {
		visitors.Go(func() {
			for id := range ids {
				if !s.visit(t, id) {
					return
				}
			}
		})
	}
	visitors.Wait()
	s.client.CloseIdleConnections()
	require.False(t, t.Failed())
}

func assertStoppedCleanly(t *testing.T, out *transcript) {
	assert.Contains(t, out.String(), "Graceful shutdown complete")
	assert.Contains(t, out.String(), "HikariPool-1 - Shutdown completed")
	assert.NotRegexp(t, `(?m)^\S+(Exception|Error)\b| ERROR `, out.String())
}

func TestSpringBootAnswersAndStops(t *testing.T) {
	gojvm := buildGojvm(t)
	for _, version := range []string{testjdk.Boot3, testjdk.Boot4} {
		for _, jdk := range oldestAndNewest(t) {
			t.Run(fmt.Sprint(version, " on ", jdk.Release), func(t *testing.T) {
				out, ended := &transcript{}, make(chan error, 1)
				// From JDK 21 on, the property gives each request a virtual thread.
				command := exec.CommandContext(t.Context(), gojvm, "--java-home", jdk.Home, "-Xmx128m", "-Dspring.threads.virtual.enabled=true",
					"-jar", testjdk.BootApp(t, version, "jar"))
				command.Stdout, command.Stderr = out, out
				require.NoError(t, command.Start())
				go func() { ended <- command.Wait() }()

				s := newShop(out.await(t, readyLine, ended)[1])
				assert.Equal(t, `200 [{"id":1,"name":"tea","cents":350},{"id":2,"name":"scone","cents":275}]`, s.ask("/items", ""))
				s.serve(t, 300)

				require.NoError(t, command.Process.Signal(syscall.SIGQUIT))
				out.await(t, `(?s)Full thread dump.*-Acceptor".*NioEndpoint.serverSocketAccept`, ended)
				require.NoError(t, command.Process.Signal(syscall.SIGTERM))
				require.Error(t, <-ended)
				assert.Equal(t, statusSIGTERM, command.ProcessState.ExitCode())
				assertStoppedCleanly(t, out)
			})
		}
	}
}

// A footprint is what the process holds.
type footprint struct{ megabytes, goroutines, files int }

func measure(t *testing.T) footprint {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // frees what the cleanups of the first let go
	runtime.ReadMemStats(&stats)
	files, err := os.ReadDir("/proc/self/fd")
	require.NoError(t, err)
	return footprint{int(stats.HeapAlloc+stats.StackInuse) >> 20, runtime.NumGoroutine(), len(files)}
}

// The VM is in the test's own process, where its heap and goroutines can be counted.
func TestSpringBootLevelsOffUnderLoad(t *testing.T) {
	testjdk.Long(t)
	const requests, rounds = 20_000, 4
	defer debug.SetGCPercent(debug.SetGCPercent(200))
	jar, out, ended := testjdk.BootApp(t, testjdk.Boot3, "jar"), &transcript{}, make(chan error, 1)
	vm, err := interp.New(interp.Config{ClassPath: jar, Stdout: out, Stderr: out, Signals: func(os.Signal, interp.SignalAction) {}})
	require.NoError(t, err)
	defer vm.Close()
	go func() { ended <- vm.Run(interp.Program{Jar: jar}) }()

	s := newShop(out.await(t, readyLine, ended)[1])
	var after []footprint
	for range rounds {
		s.serve(t, requests/rounds)
		after = append(after, measure(t))
	}
	t.Logf("after each %d requests: %+v", requests/rounds, after)
	// The database keeps its rows, and Tomcat may yet add a worker for each client. A leak of 300 bytes a request fails.
	first, last := after[0], after[rounds-1]
	assert.LessOrEqual(t, last.megabytes, first.megabytes+4)
	assert.LessOrEqual(t, last.goroutines, first.goroutines+2*clients)
	assert.LessOrEqual(t, last.files, first.files+2*clients)

	require.NoError(t, vm.Signal(syscall.SIGTERM))
	assert.Equal(t, &interp.ExitError{Code: statusSIGTERM}, <-ended)
	assertStoppedCleanly(t, out)
}
