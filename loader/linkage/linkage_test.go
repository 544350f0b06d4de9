package linkage_test

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	cf "github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/linkage"
)

// hiddenMethod is an application that reaches, through a library, a method that only a hidden jar has.
func hiddenMethod(t *testing.T) *linkage.Report {
	newer := caller("log/Log")
	newer.AddMethod(cf.AccPublic|cf.AccStatic|cf.AccNative, "flush", "()V")
	same := filesOf(caller("log/Same"))
	return checkJars(t,
		filesOf(caller("app/Main", "log/Log.run", "web/Server.run")),
		filesOf(caller("web/Server", "log/Log.run", "log/Log.run", "log/Log.flush", "log/Log.flush")),
		with(filesOf(caller("log/Log")), same, testjdk.Files{"META-INF/maven/org.log/log/pom.properties": "#made\r\nversion = 1.4\r\ngroupId=org.log\r\nartifactId=log\r\n"}),
		with(filesOf(newer), same))
}

func TestAFindingSaysWhereHowAndWhy(t *testing.T) {
	report := hiddenMethod(t)
	require.Len(t, report.Findings, 2, text(t, report))
	f := report.Findings[0]
	assert.Equal(t, "the method is in lib-3.jar, which lib-2.jar hides", f.Cause)
	assert.Equal(t, "web.Server.run(Server.java:3)", f.At.String())
	assert.Equal(t, []linkage.Frame{{Class: "app.Main", Method: "run", File: "Main.java", Line: 2}}, f.Chain)
	assert.Equal(t, "log.Log flush()V", f.Target+" "+f.Member)
	assert.True(t, strings.HasSuffix(f.From.Location, "lib-1.jar"))
	assert.Equal(t, "org.log:log:1.4", f.To.Coordinates)

	duplicate := report.Findings[1]
	assert.Equal(t, linkage.Warning, duplicate.Severity)
	assert.Equal(t, []string{"log.Log"}, duplicate.Duplicates)
	assert.Equal(t, f.To, duplicate.To)
}

func TestServices(t *testing.T) {
	classes := compile(t, map[string]string{
		"lib/Codec.java": "package lib; public interface Codec { static void all() { java.util.ServiceLoader.load(Codec.class); } }",
		"lib/Good.java":  "package lib; public class Good implements Codec {}",
		"lib/Other.java": "package lib; public class Other {}",
		"app/Main.java":  "package app; public class Main { void run() { lib.Codec.all(); } }",
	})
	listing := func(text string) testjdk.Files { return testjdk.Files{"META-INF/services/lib.Codec": text} }
	app, idle, lib := under(classes, "app/"), filesOf(caller("app/Idle")), under(classes, "lib/")

	assert.Empty(t, checkJars(t, app, with(lib, listing("# comment\r\n\r\n\tlib.Good  # why\r\n"))).Findings)
	for entry, message := range map[string]string{
		"lib.Gone": "lib.Codec: Provider lib.Gone not found", "lib.Other": "lib.Codec: lib.Other not a subtype",
		"lib.Good lib.Good": "Illegal configuration-file syntax", "\uFEFFlib.Good": "Illegal provider-class name",
	} {
		report := checkJars(t, app, with(lib, listing(entry)))
		require.Equal(t, []string{linkage.ServiceConfigurationError}, errorKinds(report), entry)
		assert.Contains(t, report.Findings[0].Message, message)
	}
	unused := checkJars(t, idle, with(lib, listing("lib.Gone")))
	assert.Equal(t, []int{0, 1}, []int{unused.Count(linkage.Error), unused.Count(linkage.Warning)})
	assert.Equal(t, 1, checkJars(t, with(idle, listing("lib.Gone")), lib).Count(linkage.Error))
}

func TestWhoseClassesAreTheApplication(t *testing.T) {
	faulty := filesOf(caller("org/lib/Extra", "gone/Dep.run"))
	main := filesOf(caller("com/shop/Main"))
	poms := testjdk.Files{"META-INF/maven/com.shop/app/pom.properties": "", "META-INF/maven/org.lib/lib/pom.properties": ""}
	assert.Equal(t, 1, checkJars(t, with(main, faulty)).Count(linkage.Error))
	assert.Zero(t, checkJars(t, with(main, faulty, poms, manifest("Main-Class: com.shop.Main"))).Count(linkage.Error), "merged jar")
	assert.Zero(t, checkJars(t, with(faulty, manifest("Bundle-SymbolicName: lib"))).Count(linkage.Error), "published library")

	system := newSystem(t, testjdk.Default(t).JDK, jars(t, main, faulty)...)
	assert.Equal(t, 1, check(t, system, linkage.Options{Packages: []string{"org"}}).Count(linkage.Error))
	assert.Zero(t, check(t, system, linkage.Options{Packages: []string{"com.shop"}}).Count(linkage.Error))
	_, err := linkage.Check(t.Context(), system, linkage.Options{Packages: []string{"com.sho"}})
	assert.EqualError(t, err, "no class is in package com.sho")
}

func TestAMissingJarOfTheSameProjectIsNotOptional(t *testing.T) {
	for dependency, errors := range map[string]int{"org/json/core/Parser": 1, "org/other/Parser": 0} {
		lib := caller("org/json/bind/Mapper")
		code := lib.AddMethod(cf.AccPublic|cf.AccStatic, "read", "()V").NewCode(1, 0)
		end := code.NewLabel()
		code.Int(1).Branch(cf.OpIfeq, end).Invoke(cf.OpInvokestatic, dependency, "run", "()V").Bind(end).Frame(nil, nil).Op(cf.OpReturn)
		report := checkJars(t, filesOf(caller("app/Main", "org/json/bind/Mapper.read")), filesOf(lib))
		require.Len(t, report.Findings, 1)
		assert.Equal(t, errors, report.Count(linkage.Error), text(t, report))
	}
}

func TestAgainstOtherJDKs(t *testing.T) {
	app := filesOf(caller("app/Main", "javax/xml/bind/JAXB.run", "sun/security/util/Debug.Help"))
	report := checkJars(t, app)
	require.Len(t, report.Findings, 2)
	assert.Contains(t, report.Findings[0].Cause, "no longer has package javax.xml.bind")
	assert.Equal(t, "it needs --add-exports java.base/sun.security.util=ALL-UNNAMED", report.Findings[1].Hint)

	t.Run("none", func(t *testing.T) {
		report := checkOn(t, nil, with(app, filesOf(caller("app/Other", "app/Main.gone"))))
		require.Len(t, report.Findings, 1)
		assert.Equal(t, "gone()V", report.Findings[0].Member)
	})
	t.Run("8", func(t *testing.T) {
		tooNew := cf.NewBuilder(cf.Java11, cf.AccPublic, "app/New", "java/lang/Object")
		report := checkOn(t, testjdk.Release(t, 8).JDK, filesOf(tooNew, caller("app/Main", "java/lang/Thread.onSpinWait", "sun/security/util/Debug.Help")))
		assert.ElementsMatch(t, []string{loader.NoSuchMethodError, loader.UnsupportedClassVersionError}, errorKinds(report))
	})
}

func TestDamagedAndMisplacedClasses(t *testing.T) {
	main := filesOf(caller("app/Main"))
	report := checkJars(t, with(main, testjdk.Files{"app/Cut.class": main["app/Main.class"][:40], "old/app/Main.class": main["app/Main.class"]}))
	require.Len(t, report.Findings, 1)
	assert.Equal(t, loader.ClassFormatError+" app.Cut", report.Findings[0].Error+" "+report.Findings[0].Class)
}

func TestClojureTypesMayBePartial(t *testing.T) {
	for file, errors := range map[string]int{"core.clj": 0, "Task.java": 1} {
		task := cf.NewBuilder(cf.Java8, cf.AccPublic, "app/Task", "java/lang/Object", "java/lang/Runnable")
		task.SetSourceFile(file)
		assert.Equal(t, errors, checkJars(t, filesOf(task)).Count(linkage.Error), file)
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := linkage.Check(ctx, newSystem(t, nil, jars(t, filesOf(caller("app/Main")))...), linkage.Options{})
	assert.ErrorIs(t, err, context.Canceled)
}

func TestDeepHierarchiesAreJudgedAlikeInAnyOrder(t *testing.T) {
	const depth, limit = 4300, 2047 // below Object
	files := testjdk.Files{}
	for i := range depth { // the jar has the lowest class first
		super := fmt.Sprintf("p/C%04d", i+1)
		if i == depth-1 {
			super = "java/lang/Object"
		}
		maps.Copy(files, filesOf(cf.NewBuilder(cf.Java8, cf.AccPublic, fmt.Sprintf("p/C%04d", i), super)))
	}
	report := checkJars(t, files)
	assert.Equal(t, []string{loader.StackOverflowError}, errorKinds(report))
	assert.Len(t, report.Findings, depth-limit)
}

func TestACallInADeepHierarchyReachesTheNearestOverride(t *testing.T) {
	files, super := testjdk.Files{}, "java/lang/Object"
	for i := range 60 {
		name := fmt.Sprint("lib/C", i)
		b := cf.NewBuilder(cf.Java8, cf.AccPublic, name, super)
		b.AddMethod(cf.AccPublic, "<init>", "()V").NewCode(1, 1).Op(cf.OpAload0).Invoke(cf.OpInvokespecial, super, "<init>", "()V").Op(cf.OpReturn)
		if i%10 == 0 {
			b.AddMethod(cf.AccPublic, "run", "()V").NewCode(0, 1).Invoke(cf.OpInvokestatic, "gone/Gone", "run", "()V").Op(cf.OpReturn)
		}
		files, super = with(files, filesOf(b)), name
	}
	main := cf.NewBuilder(cf.Java8, cf.AccPublic, "app/Main", "java/lang/Object")
	main.AddMethod(cf.AccStatic, "run", "()V").NewCode(2, 0).Class(cf.OpNew, "lib/C45").Op(cf.OpDup).
		Invoke(cf.OpInvokespecial, "lib/C45", "<init>", "()V").Invoke(cf.OpInvokevirtual, "lib/C5", "run", "()V").Op(cf.OpReturn)
	report := checkJars(t, filesOf(main), files)
	require.Equal(t, 1, report.Count(linkage.Error))
	assert.Equal(t, "lib.C40", report.Findings[0].Class)
}
