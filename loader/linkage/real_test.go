//go:build e2e

package linkage_test

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	goruntime "runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/test/testjdk"
	"github.com/gojvm/gojvm/loader/linkage"
	"github.com/gojvm/gojvm/loader/springboot"
)

func checkApplication(t *testing.T, name string) *linkage.Report {
	system := newSystem(t, testjdk.Default(t).JDK, name)
	archive := must(springboot.Open(system.ClassPath().Sources()[0], springboot.Options{}))
	defer archive.Close()
	defer goruntime.KeepAlive(archive.NewLoader(system.App()))
	return check(t, system, linkage.Options{Own: []*classpath.Source{archive.Classes()}})
}

// requirePredicted checks that the last linkage error in a program's output is among the errors, word for word but for how loaders are named.
func requirePredicted(t *testing.T, report *linkage.Report, run testjdk.Result) {
	thrown := regexp.MustCompile(`java\.lang\.\w+Error: [^\r\n]*`).FindAllString(run.Stdout+run.Stderr, -1)
	require.NotEmpty(t, thrown, run.Stdout+run.Stderr)
	want, _, _ := strings.Cut(thrown[len(thrown)-1], " the class loader ")
	t.Log(want)
	require.True(t, slices.ContainsFunc(report.Findings, func(f linkage.Finding) bool {
		return f.Severity == linkage.Error && strings.HasPrefix(f.Error+": "+f.Message, want)
	}), want)
}

func TestWorkingSpringBootApplicationsHaveNoError(t *testing.T) {
	for version, packagings := range testjdk.BootBuilds() {
		for _, packaging := range packagings {
			report := checkApplication(t, testjdk.BootApp(t, version, packaging))
			assert.Greater(t, report.Classes, 10000)
			assert.Empty(t, errorKinds(report), version+packaging)
		}
	}
}

func TestSwappedLibrariesFailAsPredicted(t *testing.T) {
	for _, old := range []string{
		"ch.qos.logback:logback-core:1.2.13",
		"com.fasterxml.jackson.core:jackson-core:2.12.7",
		"com.fasterxml.jackson.core:jackson-databind:2.9.10",
		"org.springframework:spring-beans:6.0.0",
	} {
		t.Run(old, func(t *testing.T) {
			jar := swap(t, testjdk.BootApp(t, testjdk.Boot3, "jar"), strings.Split(old, ":")[1], testjdk.MavenJar(t, old))
			requirePredicted(t, checkApplication(t, jar), testjdk.Default(t).Java(t, "-XX:TieredStopAtLevel=1", "-jar", jar, "--shop.exit=true"))
		})
	}
}

// swap returns a copy of a Spring Boot jar with another file in the place of one library.
func swap(t *testing.T, application, artifact, replacement string) string {
	in, err := zip.OpenReader(application)
	require.NoError(t, err)
	defer in.Close()
	var copied bytes.Buffer
	out := zip.NewWriter(&copied)
	library := regexp.MustCompile(`/lib/` + artifact + `-\d`)
	for _, f := range in.File {
		switch {
		case f.FileInfo().IsDir():
			must(out.Create(f.Name))
		case library.MatchString(f.Name):
			w := must(out.CreateHeader(&zip.FileHeader{Name: "BOOT-INF/lib/" + filepath.Base(replacement), Method: zip.Store}))
			must(w.Write(must(os.ReadFile(replacement))))
		default:
			require.NoError(t, out.Copy(f))
		}
	}
	require.NoError(t, out.Close())
	return filepath.Join(testjdk.Dir(t, testjdk.Files{"swapped.jar": copied.String()}), "swapped.jar")
}

func TestTomcatConfirmsAConstraintViolation(t *testing.T) {
	classes := tokenClasses(t)
	common := []string{
		testjdk.MavenJar(t, "org.apache.tomcat.embed:tomcat-embed-core:10.1.48"), testjdk.MavenJar(t, "org.apache.tomcat:tomcat-annotations-api:10.1.48"),
		testjdk.Jar(t, "common.jar", under(classes, "api/"), under(classes, "model/")),
	}
	path := strings.Join(common, string(os.PathListSeparator))
	listener := compile(t, map[string]string{"app/Start.java": `package app; import jakarta.servlet.*;
		@jakarta.servlet.annotation.WebListener
		public class Start implements ServletContextListener { public void contextInitialized(ServletContextEvent e) { Main.main(null); } }`,
	}, "-cp", path+string(os.PathListSeparator)+testjdk.Dir(t, classes))
	own := prefixed("WEB-INF/classes/", with(under(classes, "app/"), listener))
	start := func(war string) testjdk.Result {
		return testjdk.Default(t).Java(t, "-cp", path, "testdata/StartWar.java", war, t.TempDir())
	}

	working := testjdk.Jar(t, "app.war", own)
	run := start(working)
	require.Zero(t, run.ExitCode, run.Stderr)
	assert.Empty(t, errorKinds(checkWar(t, working, common...)))

	broken := testjdk.Jar(t, "app.war", own, testjdk.Files{"WEB-INF/lib/model.jar": testjdk.Zip(t, under(classes, "model/"))})
	requirePredicted(t, checkWar(t, broken, common...), start(broken))
}

func TestFelixConfirmsAConstraintViolation(t *testing.T) {
	classes, felix := tokenClasses(t), testjdk.MavenJar(t, "org.apache.felix:org.apache.felix.framework:7.0.5")
	start := func(dir string) testjdk.Result {
		return testjdk.Default(t).Java(t, "-cp", felix, "testdata/RunBundle.java", dir, t.TempDir())
	}
	run := start(tokenBundles(t, classes, nil, "api,model"))
	require.Zero(t, run.ExitCode, run.Stderr)

	broken := tokenBundles(t, classes, under(classes, "model/"), "api")
	requirePredicted(t, checkBundles(t, broken), start(broken))
}
