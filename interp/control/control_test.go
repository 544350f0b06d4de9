//go:build linux && (amd64 || arm64)

package control_test

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/remote"
	"github.com/gojvm/gojvm/interp"
	"github.com/gojvm/gojvm/interp/control"
)

func serve(t *testing.T) (*interp.VM, remote.Client) {
	vm, err := interp.New(interp.Config{})
	require.NoError(t, err)
	server, err := control.Listen(vm)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, errors.Join(server.Close(), vm.Close())) })
	return vm, remote.Client{PID: os.Getpid()}
}

// during returns the result of a static method under a watch, and the watch's report of that call.
func during(t *testing.T, vm *interp.VM, request remote.Request, args ...any) (result interp.Value, report *remote.Call) {
	name, method, _ := strings.Cut(request.Pattern, "#")
	class, err := vm.Class(t.Context(), name)
	require.NoError(t, err)
	request.Count = 1
	require.NoError(t, remote.Client{PID: os.Getpid()}.Watch(t.Context(), request, func(event remote.Event) (err error) {
		if event.Started != nil {
			result, err = class.Call(t.Context(), method, args...)
		} else if event.Call != nil {
			report = event.Call
		}
		assert.Empty(t, event.Fault)
		return err
	}))
	return result, report
}

func TestModulesOfTheProgram(t *testing.T) {
	require.NoError(t, os.WriteFile(remote.SocketPath(os.Getpid()), nil, 0o600)) // as if left by a killed process
	vm, client := serve(t)
	_, err := control.Listen(vm)
	require.ErrorContains(t, err, "is in use")

	module, err := vm.Namespace("a b&c").Load("d/é")
	require.NoError(t, err)
	changed, err := client.Change(t.Context(), "activate", "a b&c", "d/é")
	require.NoError(t, err)
	assert.Equal(t, interp.ModuleActive, module.State())
	assert.Equal(t, []remote.Module{{Namespace: "a b&c", Name: "d/é", State: "active", Watches: []remote.Watch{}}}, changed)
}

func TestInjectedValues(t *testing.T) {
	vm, _ := serve(t)
	const object = "java.util.Objects#requireNonNull(Ljava/lang/Object;)"
	for _, c := range []struct {
		method    string
		arg       any
		text      string
		typ, want string
	}{
		{"java.lang.Long#reverse", 1, " -9223372036854775808 ", "long", "-9223372036854775808"},
		{"java.lang.Long#valueOf(J)", 1, "7", "java.lang.Long", "7"},
		{"java.lang.Byte#parseByte(Ljava/lang/String;)", "1", "-5", "byte", "-5"},
		{"java.lang.Math#abs(F)", 1, "0.1", "float", "0.1"},
		{"java.lang.Math#sqrt", 1, "-Infinity", "double", "-Infinity"},
		{"java.lang.Boolean#parseBoolean", "no", "TRUE", "boolean", "true"},
		{"java.lang.Character#toUpperCase(C)", "a", "é", "char", "'é'"},
		{"java.lang.String#valueOf(I)", 1, "", "java.lang.String", `""`},
		{"java.lang.String#valueOf(I)", 1, "12", "java.lang.String", `"12"`},
		{"java.lang.String#valueOf(I)", 1, "null", "java.lang.String", "null"},
		{"java.lang.String#valueOf(I)", 1, `"null"`, "java.lang.String", `"null"`},
		{object, 1, "12", "java.lang.Integer", "12"}, {object, 1, "1.5", "java.lang.Double", "1.5"},
		{object, 1, "false", "java.lang.Boolean", "false"}, {object, 1, "a b", "java.lang.String", `"a b"`},
	} {
		_, report := during(t, vm, remote.Request{Pattern: c.method, Return: &c.text}, c.arg)
		assert.Equal(t, c.typ+" "+c.want, report.Result.Type+" "+report.Result.String(), c.method)
	}
	_, report := during(t, vm, remote.Request{Pattern: "java.lang.System#exit", Return: new("void")}, 1)
	assert.Nil(t, report.Result)
}

func TestBadRequests(t *testing.T) {
	vm, _ := serve(t)
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true, DialContext: func(context.Context, string, string) (net.Conn, error) {
		return net.Dial("unix", remote.SocketPath(os.Getpid()))
	}}}
	for body, want := range map[string]string{
		"": "EOF", "[]": "cannot unmarshal", "{}": "is not a pattern", `{"patern":"A.b"}`: "unknown field",
		`{"pattern":"A.b","count":-1}`: "negative", strings.Repeat(" ", 1<<20+1): "too large",
	} {
		response, err := client.Post("http://gojvm/watch", "application/json", strings.NewReader(body))
		require.NoError(t, err)
		text, _ := io.ReadAll(response.Body)
		require.NoError(t, response.Body.Close())
		assert.Equal(t, http.StatusBadRequest, response.StatusCode)
		assert.Contains(t, string(text), want)
	}
	assert.Empty(t, vm.Namespaces())
}

func TestRoundsLeakNothing(t *testing.T) {
	vm, _ := serve(t)
	after := func(rounds int) (heap, goroutines int) {
		for range rounds {
			result, report := during(t, vm, remote.Request{Pattern: "java.lang.Integer#toHexString", Calls: true}, 255)
			require.Equal(t, "ff", result.String())
			require.Equal(t, `"ff"`, report.Result.String())
		}
		time.Sleep(100 * time.Millisecond) // for the last connection to go
		var memory runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&memory)
		return int(memory.HeapAlloc), runtime.NumGoroutine()
	}
	const rounds, slack = 1000, 100 // bytes a round, which is less than any part of a watch
	heap, goroutines := after(200)
	laterHeap, laterGoroutines := after(rounds)
	t.Log(heap, laterHeap)
	assert.Less(t, laterHeap, heap+rounds*slack)
	assert.LessOrEqual(t, laterGoroutines, goroutines+2)
}
