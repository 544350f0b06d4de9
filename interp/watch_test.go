//go:build linux && (amd64 || arm64)

package interp_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/interp"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/webapp"
)

// A watching is a VM with the class Watched, an active module, and a log of events.
type watching struct {
	*testing.T
	vm     *interp.VM
	class  *interp.Class
	module *interp.Module
	log    []string
}

func startWatching(t *testing.T) *watching {
	vm := startVM(t, interp.Config{})
	w := &watching{T: t, vm: vm, class: classIn(t, vm, "Watched"), module: must(vm.Namespace("test").Load("main"))}
	require.NoError(t, w.module.Activate())
	return w
}

func (w *watching) call(method string, args ...any) any {
	return natural(w.class.Call(w.Context(), method, args...))
}

// only replaces the module's watches, and logs the faults of the new one.
func (w *watching) only(pattern string, advice interp.Advice) *interp.Watch {
	for _, old := range w.module.Watches() {
		old.Close()
	}
	advice.Fault = func(err error) { w.log = append(w.log, err.Error()) }
	return must(w.module.Watch(pattern, advice))
}

func (w *watching) logs(describe func(*interp.Invocation) string) interp.Listener {
	return do(func(call *interp.Invocation) { w.log = append(w.log, describe(call)) })
}

func (w *watching) expect(log ...string) {
	w.Helper()
	assert.Equal(w, log, w.log)
	w.log = nil
}

func (w *watching) ends(prefix string) interp.Advice {
	return interp.Advice{
		Before: w.logs(func(c *interp.Invocation) string { return fmt.Sprint(prefix, c.Method, c.Args) }),
		Return: w.logs(func(c *interp.Invocation) string { return fmt.Sprint(prefix, "= ", c.Result) }),
		Throws: w.logs(func(c *interp.Invocation) string { return fmt.Sprint(prefix, "! ", c.Exception) }),
	}
}

func do(f func(*interp.Invocation)) interp.Listener {
	return func(_ context.Context, call *interp.Invocation) error {
		f(call)
		return nil
	}
}

func returns(x any) interp.Listener { return do(func(call *interp.Invocation) { call.Return(x) }) }

func TestWatchEvents(t *testing.T) {
	w := startWatching(t)
	trace := w.call("trace")

	advice := w.ends("")
	advice.Line = w.logs(func(c *interp.Invocation) string { return fmt.Sprint(c.Line) })
	advice.CallBefore = w.logs(func(c *interp.Invocation) string { return fmt.Sprint(c.Callee) })
	advice.CallReturn = w.logs(func(c *interp.Invocation) string { return c.Callee.Method + " returned" })
	advice.CallThrows = w.logs(func(c *interp.Invocation) string { return c.Callee.Method + ": " + c.Exception.Message })
	w.only("Watched.steps", advice)
	assert.Equal(t, int32(106), w.call("steps", 2))
	w.expect("steps[2]", "15", "16", "18", "{Watched divide (II)I}", "divide: / by zero", "19", "20", "{Watched add (II)I}", "add returned",
		"16", "18", "{Watched divide (II)I}", "divide returned", "21", "16", "23", "= 106")

	w.only("Watched", w.ends(""))
	w.call("factorial", 3)
	w.expect("factorial[3]", "factorial[2]", "factorial[1]", "= 1", "= 2", "= 6")
	thrown(t, failure(w.class.Call(t.Context(), "locked", 0)), "java.lang.ArithmeticException")
	w.expect("locked[0]", "! java.lang.ArithmeticException: / by zero")
	assert.Equal(t, trace, w.call("trace"))
}

func TestWatchChanges(t *testing.T) {
	w := startWatching(t)
	w.only("Watched.mixed", interp.Advice{Before: do(func(call *interp.Invocation) {
		for i, x := range []any{1 << 40, -0.5, nil, -3, 'é', true} {
			call.SetArg(i, x)
		}
	})})
	assert.Equal(t, "1099511627776 -0.5 null -3 é true", w.call("mixed", 1, 2.0, "s", 4, 'c', false))

	w.only("Watched.add", interp.Advice{Before: returns(-7)})
	assert.Equal(t, int32(-7), w.call("add", 1, 2))
	assert.Equal(t, int32(0), natural(w.class.Get(t.Context(), "runs")))
	w.only("Watched.add", interp.Advice{Return: returns(9)})
	assert.Equal(t, int32(9), w.call("add", 1, 2))
	assert.Equal(t, int32(1), natural(w.class.Get(t.Context(), "runs")))

	w.only("Watched.divide", interp.Advice{Throws: returns(1000)})
	assert.Equal(t, int32(1006), w.call("steps", 2))
	throws := do(func(call *interp.Invocation) { call.Throw(&interp.Exception{Class: "java.lang.ArithmeticException"}) })
	for _, advice := range []interp.Advice{{Before: throws}, {Return: throws}} {
		w.only("Watched.divide", advice)
		assert.Equal(t, int32(300), w.call("steps", 3), "the caller's handler runs")
		w.only("Watched.steps", advice)
		thrown(t, failure(w.class.Call(t.Context(), "steps", 1)), "java.lang.ArithmeticException")
	}

	held, release, err := w.vm.Hold(t.Context())
	require.NoError(t, err)
	defer release()
	for _, advice := range []interp.Advice{{Before: returns(5)}, {Throws: returns(5)}} {
		w.only("Watched.locked", advice)
		assert.Equal(t, int32(5), natural(w.class.Call(held, "locked", 0)))
		assert.Equal(t, false, natural(w.class.Call(held, "holdsLock")))
	}

	w.only("java.lang.System.nanoTime", interp.Advice{Return: returns(42)})
	assert.Equal(t, int64(42), natural(classIn(t, w.vm, "java.lang.System").Call(t.Context(), "nanoTime")))
	w.expect()
}

func TestWatchReachesEveryCall(t *testing.T) {
	w := startWatching(t)
	instance := must(w.class.New(t.Context()))
	unwatched := func() {
		assert.Equal(t, int32(4), w.call("shortcuts", instance))
		assert.Equal(t, int32(4), w.call("everyWay"))
		w.expect()
	}
	unwatched() // this links and inlines the calls
	for _, pattern := range []string{"Watched.nothing", "Watched$Base.<init>", "Watched.size", "java.lang.Math.floorMod", "java.lang.Math.max(II)"} {
		watch := w.only(pattern, interp.Advice{Before: w.logs((*interp.Invocation).String)})
		w.call("shortcuts", instance)
		w.expect(strings.TrimSuffix(pattern, "(II)"))
		watch.Close()
		unwatched()
	}
	w.only("Watched.add", interp.Advice{Return: returns(10)})
	assert.Equal(t, int32(40), w.call("everyWay"))
	w.module.Unload()
	unwatched()
}

func TestWatchOfClassesLoadedLater(t *testing.T) {
	w := startWatching(t)
	names := w.only("Watched$Base+.name", interp.Advice{Return: returns("seen")})
	must(w.module.Watch("*$Late.<clinit>", w.ends("")))
	require.Nil(t, w.vm.Loaders().App().Loaded("Watched$Late"))
	assert.Equal(t, "seen", w.call("late"))
	w.expect("<clinit>[]", "= null")
	assert.Equal(t, []string{"java.lang.String Watched$Base.name()", "java.lang.String Watched$Late.name()"}, names.Methods())
}

func TestWatchPatterns(t *testing.T) {
	w := startWatching(t)
	const add, compare = "int Watched.add(int, int)", "int Watched$Base.compareTo(Watched$Base)"
	classIn(t, w.vm, "Watched$Base")
	for pattern, want := range map[string][]string{
		"Watched.add": {add}, " Watched#add\r\n": {add}, "Watched::a?d": {add}, "W*.add(II)": {add}, "Watched.add(II)I": {add}, "*.add": {add},
		"Watched.add(J)": nil, "watched.add": nil, "*.compareTo": {compare}, "Watched$Base": {compare, "java.lang.String Watched$Base.name()"},
		"java/lang/Integer.parseInt(Ljava.lang.String;)": {"int java.lang.Integer.parseInt(java.lang.String)"}, "java.util.List.size": nil,
	} {
		assert.Equal(t, want, w.only(pattern, interp.Advice{}).Methods(), pattern)
	}
	assert.Contains(t, w.only("java.util.List+.size", interp.Advice{}).Methods(), "int java.util.ArrayList.size()")
	for _, pattern := range []string{"", ".", "a..b", "A.", "A#", "A.b(int)", "A.[b", "A#b#c", "\xff", strings.Repeat("*a", 501)} {
		assert.ErrorContains(t, failure(w.module.Watch(pattern, interp.Advice{})), "pattern", pattern)
	}
}

func TestListenerFaultsDoNoHarm(t *testing.T) {
	w := startWatching(t)
	setsArg := func(i int, x any) interp.Listener { return do(func(call *interp.Invocation) { call.SetArg(i, x) }) }
	throws := func(err error) interp.Listener { return do(func(call *interp.Invocation) { call.Throw(err) }) }
	for want, advice := range map[string]interp.Advice{
		"panic in Go: oops":      {Before: do(func(call *interp.Invocation) { call.Return(0); panic("oops") })},
		"failed":                 {Return: func(_ context.Context, call *interp.Invocation) error { call.Return(0); return errors.New("failed") }},
		"there is no argument 2": {Before: setsArg(2, 0)},
		"nil cannot be thrown":   {Before: throws(nil)},
		"a/Missing":              {Before: throws(&interp.Exception{Class: "a.Missing"})},
		"is not a Throwable":     {Before: throws(&interp.Exception{Class: "java.lang.StringBuilder"})},

		"argument 1: string does not fit int": {Before: do(func(call *interp.Invocation) { call.SetArg(0, 50); call.SetArg(1, "two") })},
		"the result: null does not fit int":   {Return: returns(nil)},
		"only Before can change":              {Return: setsArg(0, 0)},
		"only Before, Return and Throws":      {Line: returns(0)},
	} {
		w.only("Watched.divide", advice)
		assert.Equal(t, int32(3), w.call("divide", 6, 2), want)
		if assert.Len(t, w.log, 1, want) {
			assert.Contains(t, w.log[0], want)
		}
		w.log = nil
	}
	w.only("Watched.<init>", interp.Advice{Before: returns(nil)})
	assert.Equal(t, int32(1), natural(must(w.class.New(t.Context())).Call(t.Context(), "size")))
	w.expect("a listener of Watched.<init>: to return would leave the object or class uninitialized")

	thread := classIn(t, w.vm, "java.lang.Thread")
	w.only("Watched.add", interp.Advice{Before: func(ctx context.Context, _ *interp.Invocation) error { return failure(thread.Call(ctx, "interrupted")) }})
	assert.Equal(t, true, w.call("keepsInterrupt"))
}

func TestListenerIsNotReentered(t *testing.T) {
	w := startWatching(t)
	w.only("Watched.add", interp.Advice{Before: func(ctx context.Context, call *interp.Invocation) error {
		for _, ctx := range []context.Context{ctx, context.Background()} {
			w.log = append(w.log, must(call.Class.Call(ctx, "add", call.Args[0], 10)).String())
		}
		return nil
	}})
	assert.Equal(t, int32(3), w.call("add", 1, 2))
	w.expect("11", "11")
}

func TestModulesAndNamespaces(t *testing.T) {
	w := startWatching(t)
	w.module.Unload()
	north, south := w.vm.Namespace("north"), w.vm.Namespace("south")
	outer, inner := must(north.Load("log")), must(south.Load("log"))
	assert.ErrorIs(t, failure(north.Load("log")), interp.ErrModuleExists)
	assert.Equal(t, []interp.Namespace{north, south}, w.vm.Namespaces())
	must(outer.Watch("Watched.add", w.ends("n ")))
	must(inner.Watch("Watched.add", w.ends("s ")))
	after := func(err error, state string, log ...string) {
		t.Helper()
		require.NoError(t, err)
		assert.Equal(t, state, outer.State().String())
		w.call("add", 1, 2)
		w.expect(log...)
	}
	after(nil, "loaded")
	after(inner.Activate(), "loaded", "s add[1 2]", "s = 3")
	after(outer.Activate(), "active", "n add[1 2]", "s add[1 2]", "s = 3", "n = 3")
	after(outer.Freeze(), "frozen", "s add[1 2]", "s = 3")
	after(outer.Activate(), "active", "n add[1 2]", "s add[1 2]", "s = 3", "n = 3")
	north.Unload()
	<-outer.Done()
	after(nil, "unloaded", "s add[1 2]", "s = 3")
	assert.ErrorIs(t, outer.Activate(), interp.ErrUnloaded)
	assert.ErrorIs(t, failure(outer.Watch("A.b", interp.Advice{})), interp.ErrUnloaded)
	assert.Nil(t, north.Module("log"))
	assert.Same(t, inner, south.Module("log"))

	must(inner.Watch("Watched.add", interp.Advice{Before: do(func(*interp.Invocation) { inner.Unload() })}))
	after(nil, "unloaded", "s add[1 2]")

	last := must(north.Load("log"))
	require.NoError(t, last.Activate())
	watch := must(last.Watch("java.lang.Math.max", interp.Advice{Before: do(func(*interp.Invocation) { assert.NoError(t, w.vm.Close()) })}))
	assert.ErrorIs(t, failure(classIn(t, w.vm, "java.lang.Math").Call(t.Context(), "max", 1, 2)), interp.ErrClosed)
	<-last.Done()
	assert.Empty(t, watch.Methods())
	assert.ErrorIs(t, failure(north.Load("more")), interp.ErrClosed)
}

func TestWatchesComeAndGoUnderLoad(t *testing.T) {
	w := startWatching(t)
	instance := must(w.class.New(t.Context()))
	var stop atomic.Bool
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			for !stop.Load() && assert.Equal(t, int32(109), w.call("steps", 3)) && assert.Equal(t, int32(4), w.call("shortcuts", instance)) {
				runtime.Gosched()
			}
		})
	}
	for round := 0; round < 100 && !t.Failed(); round++ {
		seen, module := make(chan struct{}), must(w.vm.Namespace("test").Load("round"))
		quiet := do(func(*interp.Invocation) {})
		tell := sync.OnceFunc(func() { close(seen) })
		must(module.Watch("Watched", interp.Advice{Before: quiet, Line: quiet, CallThrows: quiet, Return: do(func(*interp.Invocation) { tell() })}))
		require.NoError(t, module.Activate())
		<-seen
		if round%25 == 0 {
			must(classIn(t, w.vm, "java.lang.System").Call(t.Context(), "gc"))
		}
		module.Unload()
	}
	stop.Store(true)
	callers.Wait()
}

func TestWatchKeepsNothingAlive(t *testing.T) {
	w := startWatching(t)
	root := t.TempDir()
	testjdk.Write(t, filepath.Join(root, "WEB-INF", "classes"), guestClasses(t))
	use := func() (weak.Pointer[loader.Loader], weak.Pointer[[64]int]) {
		state := new([64]int)
		must(w.module.Watch("Watched.add", interp.Advice{Return: returns(5)}))
		closed := must(w.module.Watch("Watched.add", interp.Advice{Before: do(func(*interp.Invocation) { state[0]++ })}))
		defer closed.Close()
		mount := must(w.vm.Mount(must(webapp.Open(w.vm.Loaders().App(), root, webapp.Options{})).Loader()))
		defer mount.Close()
		class := must(mount.Class(t.Context(), "Watched"))
		assert.Equal(t, int32(5), natural(class.Call(t.Context(), "add", 1, 1)))
		assert.Equal(t, int32(5), w.call("add", 1, 1))
		assert.Equal(t, 2, state[0])
		return weak.Make(class.Loader()), weak.Make(state)
	}
	mounted, state := use()
	assert.Eventually(t, func() bool { runtime.GC(); return mounted.Value() == nil && state.Value() == nil }, 10*time.Second, 10*time.Millisecond)
}
