//go:build linux && (amd64 || arm64)

package main

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
)

// deploy writes one deployment of each kind to a new working directory, and returns that as URLs spell it.
func deploy(t *testing.T, p testjdk.Probe) string {
	type files = testjdk.Files
	bundle := func(headers ...string) []string { return append(headers, "Bundle-ManifestVersion: 2") }
	war := []files{p.Classes("WEB-INF/classes/", "probe/"), {
		"WEB-INF/classes/": "", "WEB-INF/classes/who.txt": "classes", "WEB-INF/classes/conf/": "", "WEB-INF/classes/conf/x.txt": "x",
		"WEB-INF/lib/lib.jar": p.Library(t, "own"),
	}}
	boot := []files{p.Classes("BOOT-INF/classes/", "probe/"), {
		testjdk.ManifestName:       testjdk.Manifest("Main-Class: org.springframework.boot.loader.launch.JarLauncher", "Start-Class: probe.Probe"),
		"BOOT-INF/classes/who.txt": "classes", "BOOT-INF/lib/a.jar": p.Library(t, "a"), "BOOT-INF/lib/b.jar": p.Library(t, "b"),
		"BOOT-INF/lib/tool.jar":  testjdk.Zip(t, files{testjdk.ManifestName: testjdk.Manifest("Main-Class: probe.Probe")}, p.Classes("", "")),
		"BOOT-INF/classpath.idx": "- \"BOOT-INF/lib/b.jar\"\n- \"BOOT-INF/lib/a.jar\"\n- \"BOOT-INF/lib/tool.jar\"\n", "who.txt": "root",
	}}
	top, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	dir := filepath.Join(top, "my app")
	testjdk.Write(t, dir, files{
		"shop.war": testjdk.Zip(t, war...), "boot.jar": testjdk.Zip(t, boot...), "who.txt": "the working directory",
		"probe.jar": testjdk.Zip(t, p.Classes("", "probe/")), "hidden.jar": testjdk.Zip(t, p.Classes("", "lib/Hidden")),
		"common.jar": p.Library(t, "common"), "core.jar": p.Library(t, "core"), "ext/lib.jar": p.Library(t, "ext"), "module.jar": p.Library(t, "module"),
		"bundles/1.jar": p.Library(t, "one", bundle("Bundle-SymbolicName: lib", "Bundle-Version: 1", "Export-Package: lib;data;version=1")...),
		"bundles/2.jar": p.Library(t, "two", bundle("Bundle-SymbolicName: lib", "Bundle-Version: 2", "Export-Package: lib;data;version=2")...),
	})
	for name, imports := range map[string]string{"old": `lib;version="[0,2)"`, "new": "lib;data;version=2", "lost": "lib;version=3"} {
		testjdk.Write(t, dir, files{"bundles/" + name + ".jar": testjdk.Zip(t, files{
			testjdk.ManifestName: testjdk.Manifest(bundle("Bundle-SymbolicName: "+name, "Import-Package: "+imports, "Bundle-ClassPath: inner.jar")...),
			"inner.jar":          testjdk.Zip(t, p.Classes("", "probe/"), files{"who.txt": name}),
		})})
	}
	for i := range war {
		testjdk.Write(t, filepath.Join(dir, "shop"), war[i])
		testjdk.Write(t, filepath.Join(dir, "boot"), boot[i])
	}
	t.Chdir(dir)
	return top + "/my%20app"
}

const (
	notFound  = "java.lang.ClassNotFoundException: "
	oddFile   = "read=data/a b é#%.txt"
	dataFiles = "[a b é#%.txt:3:odd, sibling.txt:"
)

// layoutCases lists, for a command line, each question to the probe and its answer. $ is the working directory.
func layoutCases() map[string][]string {
	return map[string][]string{
		"--webapp shop.war --common common.jar -cp hidden.jar probe.Probe": {
			"chain", "[webapp, common, app, platform]", "context", "webapp", "services", "[webapp]",
			"loader=lib.Lib", "webapp", "loader=lib.Hidden", "app", "loader=java.sql.Date", "platform", "loader=lib/Lib", notFound + "lib/Lib",
			"source=lib.Lib", "jar:file:$/shop.war!/WEB-INF/lib/lib.jar!/", "source=probe.Probe", "jar:file:$/shop.war!/WEB-INF/classes/",
			"version=lib.Lib", "own", "read=who.txt", "classes", "all=who.txt", "[classes, own, common]", "read=absent", "null", oddFile, "odd",
			"url=data/sibling.txt", "jar:file:$/shop.war!/WEB-INF/lib/lib.jar!/data/sibling.txt", "sibling=data/a b é#%.txt", "near own",
			"sibling=conf/x.txt", "java.io.FileNotFoundException: JAR entry WEB-INF/classes/conf/sibling.txt not found in %/shop.war",
			"scan=data/", dataFiles + "8:near own]", "scan=conf", "[x.txt:1:x]", "url=java/lang/Object.class", "jrt:/java.base/java/lang/Object.class",
			"path", "[jar:file:$/shop.war!/WEB-INF/classes/, jar:file:$/shop.war!/WEB-INF/lib/lib.jar!/]", "copy=lib.Lib", "copy", "copy=probe.Probe", "copy",
		},
		"--webapp shop probe.Probe": {
			"chain", "[webapp, app, platform]", "loader=lib.Hidden", notFound + "lib.Hidden", "all=who.txt", "[classes, own]",
			"url=", "file:$/shop/WEB-INF/classes/", "url=conf", "file:$/shop/WEB-INF/classes/conf", "source=lib.Lib", "file:$/shop/WEB-INF/lib/lib.jar",
			"url=data/a b é#%.txt", "jar:file:$/shop/WEB-INF/lib/lib.jar!/data/a%20b%20%c3%a9%23%25.txt", "scan=data/", dataFiles + "8:near own]",
		},
		"--webapp shop --common common.jar --delegate probe.Probe": {"call", "common", "all=who.txt", "[common, classes, own]"},
		"-jar boot.jar": {
			"chain", "[spring-boot, app, platform]", "context", "spring-boot", "version=lib.Lib", "a", "services", "[spring-boot]",
			"all=who.txt", "[root, classes, a, b]", "source=lib.Lib", "jar:file:$/boot.jar!/BOOT-INF/lib/a.jar!/",
		},
		"-jar boot":                            {"version=lib.Lib", "b", "all=who.txt", "[root, classes, b, a]"},
		"-jar boot.jar!/BOOT-INF/lib/tool.jar": {"chain", "[app, platform]", "source=lib.Lib", "jar:file:$/boot.jar!/BOOT-INF/lib/tool.jar!/"},
		"-cp boot.jar!/BOOT-INF/classes:boot.jar!/BOOT-INF/lib/b.jar:common.jar probe.Probe": {
			"version=lib.Lib", "b", "all=who.txt", "[classes, b, common]", "services", "[app]", "scan=data/", dataFiles + "6:near b]", oddFile, "odd",
		},
		"--bundles bundles --from old -cp hidden.jar probe.Probe": {
			"context", "old:0.0.0", "call", "lib:1.0.0", "version=lib.Lib", "one", "all=who.txt", "[old]", "read=data/sibling.txt", "null",
			"loader=lib.Hidden", notFound + "lib.Hidden", "loader=javax.sql.DataSource", notFound + "javax.sql.DataSource",
		},
		"--bundles bundles --from new --boot-delegation javax.sql probe.Probe": {
			"call", "lib:2.0.0", "read=data/sibling.txt", "near two", "loader=javax.sql.DataSource", "platform",
		},
		"-cp common.jar --sandbox core.jar:probe.jar probe.Probe": {
			"chain", "[sandbox, app, platform]", "call", "sandbox", "all=who.txt", "[core]",
		},
		"--sandbox core.jar:hidden.jar --sandbox-module module.jar:probe.jar probe.Probe": {
			"context", "sandbox-module", "call", "sandbox-module", "loader=lib.Hidden", notFound + "lib.Hidden", "all=who.txt", "[module]",
		},
		`--sandbox core.jar --sandbox-module module.jar:probe.jar --route other --route lib\..* probe.Probe`: {"call", "sandbox", "read=who.txt", "module"},
		"--ext-dirs ext -cp common.jar:probe.jar probe.Probe": {
			"call", "platform", "version=lib.Lib", "ext", "source=lib.Lib", "file:$/ext/lib.jar",
			"all=who.txt", "[ext, common]", "services", "[platform]", "installed", "[platform]",
		},
		"-Djava.ext.dirs=ext -cp probe.jar probe.Probe": {"read=who.txt", "ext"},
	}
}

func TestRunningUnderLoaders(t *testing.T) {
	probe := testjdk.CompileProbe(t)
	url := deploy(t, probe)
	t.Setenv("LC_ALL", "C.UTF-8")
	for line, exchange := range layoutCases() {
		t.Run(line, func(t *testing.T) {
			args, want := strings.Fields(line), ""
			for i := 0; i < len(exchange); i += 2 {
				args, want = append(args, exchange[i]), want+exchange[i+1]+"\n"
			}
			want = strings.NewReplacer("$", url, "%/", strings.ReplaceAll(url, "%20", " ")+"/").Replace(want)
			assert.Equal(t, testjdk.Result{Stdout: want}, runGojvm(t, args...))
		})
	}
	t.Run("failures", testLayoutFailures)
	t.Run("reload", func(t *testing.T) { testReload(t, probe) })
}

func testLayoutFailures(t *testing.T) {
	for line, want := range map[string]string{
		"--webapp shop.war probe.Prob": "Error: Could not find or load main class probe.Prob\nCaused by: " + notFound + "probe.Prob\nHint: ",
		"--webapp shop.war lib.Lib":    "Error: Main method not found in class lib.Lib",
		"--webapp absent.war a.Main":   "Error: absent.war: ",
		"--webapp probe.jar a.Main":    "Error: probe.jar: not a web application",
		"--reload a.Main":              "Error: --reload needs --webapp",
		"--bundles bundles a.Main":     "Error: --bundles needs --from",

		"--bundles bundles --from lost probe.Probe":                       "Import-Package: lib",
		"--sandbox core.jar --sandbox-module module.jar --route ( a.Main": "Error: route (",
		"-cp boot.jar probe.Probe":                                        "give a Spring Boot archive with -jar",
	} {
		got := runGojvm(t, strings.Fields(line)...)
		assert.Contains(t, got.Stderr, want, line)
		assert.Equal(t, 1, got.ExitCode, line)
	}
}

func testReload(t *testing.T, probe testjdk.Probe) {
	cmd := exec.Command(gojvmBinary(t), "--webapp", "shop", "--reload", "probe.Probe", "worker", "read=data/sibling.txt", "sleep")
	out, err := cmd.StdoutPipe()
	require.NoError(t, err)
	cmd.Stderr = cmd.Stdout
	require.NoError(t, cmd.Start())
	defer time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() }).Reset(0)
	lines := bufio.NewScanner(out)
	next := func(n int) (got []string) {
		for len(got) < n && lines.Scan() {
			got = append(got, lines.Text())
		}
		require.Len(t, got, n)
		return got
	}
	assert.Equal(t, []string{"working", "near own"}, next(2))

	const jar = "shop/WEB-INF/lib/lib.jar"
	fresh := probe.Library(t, "fresh")
	testjdk.Write(t, ".", testjdk.Files{jar: fresh[:len(fresh)/2]})
	assert.Contains(t, next(1)[0], "gojvm: waiting: "+jar)
	testjdk.Write(t, ".", testjdk.Files{jar: fresh})
	assert.ElementsMatch(t, []string{"worker stopped", "gojvm: reloaded: running probe.Probe again", "working", "near fresh"}, next(4))

	// A build that has removed the main class ends nothing.
	require.NoError(t, os.Remove("shop/WEB-INF/classes/probe/Probe.class"))
	assert.Contains(t, next(5), "gojvm: waiting for a change")
	testjdk.Write(t, "shop", probe.Classes("WEB-INF/classes/", "probe/"))
	assert.Contains(t, next(3), "near fresh")

	require.NoError(t, cmd.Process.Signal(syscall.SIGTERM))
	assert.False(t, lines.Scan(), lines.Text())
	require.Error(t, cmd.Wait())
	assert.Equal(t, 128+int(syscall.SIGTERM), cmd.ProcessState.ExitCode())
}
