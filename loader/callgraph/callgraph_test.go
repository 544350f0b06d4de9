package callgraph_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/callgraph"
)

const library = `package lib; public class Lib {
	public interface Shape { void draw(); }
	public static class Made implements Shape { public void draw() { sink(); } }
	public static class Unmade extends Made { public void draw() { idle(); } }
	public static class Named implements Shape { public Named() { sink(); byName(); } public void draw() {} }
	public static class Task implements Runnable { public void run() {} }
	public interface Plugin {}
	public static class Provider implements Plugin { static { listed(); } }
	public static void far() { farther(); }
	static void farther() { sink(); }
	static void sink() {}
	static void idle() {}
	static void byName() {}
	static void listed() {}
	public static void referred() {}
}`

const application = `package app; import lib.Lib; public class Main {
	static void draw() { Lib.Shape s = new Lib.Made();
		s.draw(); }
	static void far() { Lib.far(); }
	static void guess() throws Exception { Class.forName("lib.Lib$Named"); new Thread(new Lib.Task()); java.util.ServiceLoader.load(Lib.Plugin.class); }
	static Runnable refer() { return Lib::referred; }
}`

func TestGraph(t *testing.T) {
	classes := testjdk.Compile(t, map[string]string{"lib/Lib.java": library, "app/Main.java": application})
	testjdk.Write(t, classes, testjdk.Files{"META-INF/services/lib.Lib$Plugin": "lib.Lib$Provider"})
	system := must(loader.NewSystem(loader.Options{JDK: testjdk.Default(t).JDK, ClassPath: classes}))
	defer system.Close()
	system.ClassPath().AppendList(testjdk.JarDir(t, "hidden.jar", classes))
	g := must(callgraph.Build(t.Context(), system, callgraph.Options{Packages: []string{"app"}}))

	short := func(c *loader.Class, m *loader.Method) string {
		name := c.Name()[strings.LastIndexAny(c.Name(), "/$")+1:]
		if m != nil {
			name += "." + m.Name()
		}
		return name
	}
	methods := map[string]*loader.Method{}
	for c := range g.Classes() {
		for _, m := range c.Methods() {
			methods[short(c, m)] = m
		}
	}
	describe := func(calls []callgraph.Call) (all []string) {
		for _, c := range calls {
			all = append(all, fmt.Sprint(short(c.Caller.Class(), c.Caller), ":", c.Line, " ", short(c.Callee.Class(), c.Callee)))
		}
		return all
	}
	chain := func(r *callgraph.Reach, target string) (steps []string) {
		for _, s := range r.Chain(func(c *loader.Class, m *loader.Method) bool { return short(c, m) == target }) {
			steps = append(steps, string(s.Kind)+" "+short(s.Class, s.Method))
		}
		return steps
	}

	assert.Len(t, slices.Collect(g.Classes()), 9, "hidden copies are left out")
	assert.Equal(t, []*loader.Class{methods["Made.draw"].Class(), methods["Named.draw"].Class(), methods["Unmade.draw"].Class()}, g.Subtypes(methods["Shape.draw"].Class()))
	assert.Equal(t, []string{"Main.draw:2 Made.<init>", "Main.draw:3 Shape.draw", "Main.draw:3 Made.draw", "Main.draw:3 Named.draw", "Main.draw:3 Unmade.draw"}, describe(g.Callees(methods["Main.draw"])))
	assert.ElementsMatch(t, []string{"Made.draw:3 Lib.sink", "Named.<init>:5 Lib.sink", "Lib.farther:10 Lib.sink"}, describe(g.Callers(methods["Lib.sink"])))

	all, guess := g.Application()
	require.Empty(t, guess)
	var askers sync.WaitGroup
	for target, want := range map[string][]string{
		"Lib.sink":     {"root Main.draw", "virtual call Made.draw", "call Lib.sink"},
		"Lib.idle":     nil,
		"Lib.referred": {"root Main.refer", "call Lib.referred"},
		"Lib.byName":   {"root Main.guess", "reflection Named", "call Named.<init>", "call Lib.byName"},
		"Named.draw":   {"root Main.draw", "guessed receiver Named.draw"},
		"Task.run":     {"root Main.guess", "call-back Task.run"},
		"Lib.listed":   {"root Main.guess", "listed Provider", "use Provider.<clinit>", "call Lib.listed"},
	} {
		askers.Go(func() {
			assert.Equal(t, want, chain(all, target), target)
			assert.Equal(t, want != nil, all.Reaches(methods[target]), target)
			assert.Equal(t, target != "Task.run", len(g.Callers(methods[target])) > 0, target)
		})
	}
	askers.Wait()

	some := g.From(methods["Main.guess"], methods["Main.far"])
	assert.Equal(t, []string{"root Main.far", "call Lib.far", "call Lib.farther", "call Lib.sink"}, chain(some, "Lib.sink"), "a sure chain beats a shorter guess")
	assert.False(t, some.Reaches(methods["Made.draw"]))
}
