package linkage_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/loader/linkage"
)

// An upgrade is an application that is compiled against one body of the class Lib and deployed with another.
// The class Dep, of another vendor, is there for compiling and never deployed.
type upgrade struct {
	name            string
	built, deployed string // deployed is the same as built if empty
	main, members   string // of the class Main
	throws          string // what java throws, without "java.lang."; empty if it runs
	excuse          string // part of the excuse of a warning, if it runs despite a fault
}

const (
	hasRun  = "public static void run() {}"
	hasNone = "public static int other;"
)

var upgrades = []upgrade{
	{name: "unchanged", built: hasRun, main: "Lib.run();"},
	{name: "removed method", built: hasRun, deployed: hasNone, main: "Lib.run();", throws: "NoSuchMethodError"},
	{name: "method reference", built: hasRun, deployed: hasNone, main: "Runnable r = Lib::run;", throws: "NoSuchMethodError"},
	{name: "field type", built: "public static int n;", deployed: "public static long n;", main: "Lib.n++;", throws: "NoSuchFieldError"},
	{name: "made private", built: hasRun, deployed: "private static void run() {}", main: "Lib.run();", throws: "IllegalAccessError"},
	{name: "made final", built: "public static int n;", deployed: "public static final int n = 1;", main: "Lib.n = 2;", throws: "IllegalAccessError"},
	{name: "no longer static", built: hasRun, deployed: "public void run() {}", main: "Lib.run();", throws: "IncompatibleClassChangeError"},
	{name: "removed class", built: "public static class A {}", deployed: hasNone, main: "Object o = new Lib.A[1][1];", throws: "NoClassDefFoundError"},
	{name: "made abstract", built: "public static class A {}", deployed: "public static abstract class A {}", main: "new Lib.A();", throws: "InstantiationError"},
	{
		name: "final superclass", built: "public static class A {}", deployed: "public static final class A {}",
		main: "new Lib.A() {};", throws: "IncompatibleClassChangeError",
	},
	{
		name: "left the hierarchy", built: "public static class A {} public static class B extends A {}", deployed: "public static class A {} public static class B {}",
		main: "Tank.stock();", members: "static class Tank { static Lib.A stock() { return new Lib.B(); } }", throws: "VerifyError",
	},
	{
		name: "new abstract method", built: "public interface I { void a(); } public static void run(I i) {}",
		deployed: "public interface I { void a(); void b(); } public static void run(I i) { i.b(); }",
		main:     "Lib.run(new Lib.I() { public void a() {} });", throws: "AbstractMethodError",
	},
	{
		name: "new abstract method, for a lambda", built: "public interface I { void a(); } public static void run(I i) {}",
		deployed: "public interface I { void a(); void b(); } public static void run(I i) { i.b(); }",
		main:     "Lib.run(() -> {});", throws: "AbstractMethodError",
	},
	{
		name: "new abstract method that nothing calls", built: "public interface I {}", deployed: "public interface I { void b(); }",
		main: "new Lib.I() {};", excuse: "does not reach a call",
	},
	{
		name: "lambda for what is now a class", built: "public interface I { void a(); }", deployed: "public static abstract class I { public abstract void a(); }",
		main: "Lib.I i = () -> {};", throws: "BootstrapMethodError",
	},
	{name: "caught", built: hasRun, deployed: hasNone, main: "try { Lib.run(); } catch (LinkageError e) {}", excuse: "handler"},
	{name: "caught as Throwable", built: hasRun, deployed: hasNone, main: "try { Lib.run(); } catch (Throwable e) {}", excuse: "handler"},
	{name: "caught and thrown on", built: hasRun, deployed: hasNone, main: "try { Lib.run(); } catch (Throwable e) { throw e; }", throws: "NoSuchMethodError"},
	{name: "another error caught", built: hasRun, deployed: hasNone, main: "try { Lib.run(); } catch (NoSuchFieldError e) {}", throws: "NoSuchMethodError"},
	{name: "caught further up", main: "try { helper(); } catch (NoClassDefFoundError e) {}", members: "static void helper() { Dep.run(); }", excuse: "handler"},
	{
		name: "caught on one path only", main: "try { helper(); } catch (NoClassDefFoundError e) {} helper();",
		members: "static void helper() { Dep.run(); }", throws: "NoClassDefFoundError",
	},
	{name: "adapter that is tried", main: "try { new Adapter(); } catch (NoClassDefFoundError e) {}", members: "static class Adapter extends Dep {}", excuse: "handler"},
	{
		name: "tested for by name", main: "if (has(\"DEP.Dep\")) Dep.run();", excuse: "by name",
		members: "static boolean has(String n) { try { Class.forName(n); return true; } catch (ClassNotFoundException e) { return false; } }",
	},
	{name: "required dependency", built: "public static void run() { Dep.run(); }", main: "Lib.run();", throws: "NoClassDefFoundError"},
	{
		name: "required through an interface", main: "Lib.make().a();", throws: "NoClassDefFoundError",
		built: "public interface I { void a(); } public static I make() { return new I() { public void a() { Dep.run(); } }; }",
	},
	{name: "required by an initializer", built: "static { Dep.run(); }" + hasRun, main: "Lib.run();", throws: "NoClassDefFoundError"},
	{name: "required as a superclass", built: "static class A extends Dep {} public static void run() { new A(); }", main: "Lib.run();", throws: "NoClassDefFoundError"},
	{name: "optional dependency", built: "static boolean on; public static void run() { if (on) Dep.run(); }", main: "Lib.run();", excuse: "optional"},
	{name: "optional after a return", built: "static boolean on; public static void run() { if (!on) return; Dep.run(); }", main: "Lib.run();", excuse: "optional"},
	{name: "unused part of a library", built: "public static void unused() { Dep.run(); }" + hasRun, main: "Lib.run();", excuse: "does not reach"},
	{
		name: "implementation that is never made", main: "Lib.make().a();", excuse: "does not reach",
		built: "public interface I { void a(); } static class Unused implements I { public void a() { Dep.run(); } } public static I make() { return () -> {}; }",
	},
	{
		name: "condition that does not hold", excuse: "@ConditionalOnClass",
		members: "@ConditionalOnClass(Dep.class) static class Config { static class Inner { void bean() { Dep.run(); } } }",
	},
	{
		name: "declaration that reflection loads", built: "public static class A {}", deployed: hasNone, main: "Bean.class.getDeclaredMethods();",
		members: "@Deprecated static class Bean { void take(Lib.A a) {} }", throws: "NoClassDefFoundError",
	},
}

// compileUpgrades gives each upgrade its own packages, so that two runs of javac serve them all.
func compileUpgrades(t *testing.T) (built, deployed testjdk.Files) {
	before, after := map[string]string{}, map[string]string{}
	for i, u := range upgrades {
		dep := fmt.Sprintf("package dep%d; public class Dep { %s }", i, hasRun)
		lib := func(body string) string {
			return fmt.Sprintf("package lib%d; import dep%d.*; public class Lib { %s }", i, i, body)
		}
		before[fmt.Sprintf("dep%d/Dep.java", i)], after[fmt.Sprintf("dep%d/Dep.java", i)] = dep, dep
		before[fmt.Sprintf("lib%d/Lib.java", i)], after[fmt.Sprintf("lib%d/Lib.java", i)] = lib(u.built), lib(cmp.Or(u.deployed, u.built))
		before[fmt.Sprintf("app%d/Main.java", i)] = fmt.Sprintf(
			"package app%[1]d; import lib%[1]d.*; import dep%[1]d.*; public class Main { public static void main(String[] args) { %s } %s }",
			i, strings.ReplaceAll(u.main, "DEP", fmt.Sprint("dep", i)), u.members)
		before[fmt.Sprintf("app%d/ConditionalOnClass.java", i)] = fmt.Sprintf("package app%d; import java.lang.annotation.*; @Retention(RetentionPolicy.RUNTIME) @interface ConditionalOnClass { Class<?>[] value(); }", i)
	}
	return compile(t, before), compile(t, after)
}

func TestUpgradesAreJudgedAsTheyRun(t *testing.T) {
	testjdk.Long(t)
	built, deployed := compileUpgrades(t)
	args := []string{"testdata/RunEach.java", testjdk.Jar(t, "app.jar", under(built, "app")), testjdk.Jar(t, "lib.jar", under(deployed, "lib"))}
	for i := range upgrades {
		args = append(args, fmt.Sprintf("app%d.Main", i))
	}
	outcomes := strings.Fields(testjdk.Default(t).Run(t, "java", args...))
	require.Len(t, outcomes, len(upgrades))

	for i, u := range upgrades {
		t.Run(u.name, func(t *testing.T) {
			app, lib := under(built, fmt.Sprintf("app%d/", i)), fmt.Sprintf("lib%d/", i)
			assert.Empty(t, checkJars(t, app, under(built, lib), under(built, fmt.Sprintf("dep%d/", i))).Findings, "as built")
			report := checkJars(t, app, under(deployed, lib))
			if u.throws != "" {
				require.Equal(t, "java.lang."+u.throws, outcomes[i], "on java")
				assert.Equal(t, []string{outcomes[i]}, errorKinds(report), text(t, report))
				return
			}
			require.Equal(t, "none", outcomes[i], "on java")
			assert.Empty(t, errorKinds(report), text(t, report))
			excused := slices.ContainsFunc(report.Findings, func(f linkage.Finding) bool { return strings.Contains(f.Excuse, u.excuse) })
			assert.Equal(t, u.excuse != "", excused, text(t, report))
		})
	}
}
