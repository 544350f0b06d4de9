//go:build e2e && linux

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/testjdk"
)

// enterProject makes a project of two modules, and puts gojvm on PATH. Module core uses a library that has
// a dependency, and app uses core. The build file of app gets the lines of the docs in that language.
func enterProject(t *testing.T, language string, build testjdk.Files) {
	docs, err := os.ReadFile("../../docs/check.md")
	require.NoError(t, err)
	_, lines, found := strings.Cut(string(docs), "```"+language+"\n")
	require.True(t, found)
	lines, _, _ = strings.Cut(lines, "```")
	for name, text := range build {
		build[name] = strings.Replace(text, "DOCS", lines, 1)
	}
	build["core/src/main/java/core/Core.java"] = "package core; public class Core { public static Object make() { return new com.fasterxml.jackson.databind.ObjectMapper(); } }"
	build["app/src/main/java/app/Main.java"] = "package app; class Main { Object o = core.Core.make(); }"
	t.Setenv("PATH", filepath.Dir(gojvmBinary(t))+":"+os.Getenv("PATH"))
	t.Chdir(testjdk.Dir(t, build))
}

func replaceIn(t *testing.T, name, old, with string) {
	data, err := os.ReadFile(name)
	require.NoError(t, err)
	testjdk.Write(t, ".", testjdk.Files{name: strings.Replace(string(data), old, with, 1)})
}

func requireBuildFails(t *testing.T, program string, args ...string) {
	build := testjdk.Exec(t, program, args...)
	require.NotZero(t, build.ExitCode)
	require.Contains(t, build.Stdout, "jackson-core-2.9.10.jar", build.Stderr)
	require.Contains(t, build.Stdout, "via     core.Core.make(Core.java:1)")
}

func TestMavenProject(t *testing.T) {
	const parent = "<modelVersion>4.0.0</modelVersion><parent><groupId>shop</groupId><artifactId>shop</artifactId><version>1</version></parent>"
	dependency := func(group, artifact, version string) string {
		return "<dependency><groupId>" + group + "</groupId><artifactId>" + artifact + "</artifactId><version>" + version + "</version></dependency>"
	}
	enterProject(t, "xml", testjdk.Files{
		"pom.xml": `<project><modelVersion>4.0.0</modelVersion><groupId>shop</groupId><artifactId>shop</artifactId><version>1</version><packaging>pom</packaging>
			<properties><maven.compiler.source>17</maven.compiler.source><maven.compiler.target>17</maven.compiler.target></properties>
			<modules><module>core</module><module>app</module></modules></project>`,
		"core/pom.xml": "<project>" + parent + "<artifactId>core</artifactId><dependencies>" +
			dependency("com.fasterxml.jackson.core", "jackson-databind", "2.18.3") + `</dependencies><build><plugins><plugin><artifactId>maven-jar-plugin</artifactId>
			<executions><execution><goals><goal>test-jar</goal></goals></execution></executions></plugin></plugins></build></project>`,
		"app/pom.xml": "<project>" + parent + "<artifactId>app</artifactId><dependencies>" + dependency("shop", "core", "1") +
			strings.Replace(dependency("shop", "core", "1"), "</version>", "</version><type>test-jar</type><scope>test</scope>", 1) +
			dependency("com.fasterxml.jackson.core", "jackson-core", "2.9.10") + "</dependencies><build><plugins>DOCS</plugins></build></project>",
	})
	t.Setenv("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
	runAll(t, "check", []call{{".", 2, "", "nothing is compiled yet in core, app: run mvn compile"}})
	requireBuildFails(t, "mvn", "--batch-mode", "--quiet", "verify")
	runAll(t, "check", []call{{"app", 1, "the pom.xml of jackson-databind-2.18.3.jar asks for jackson-core 2.18.3", "app is a Maven project: running mvn"}})
	replaceIn(t, "app/pom.xml", "2.9.10", "2.18.3")
	runAll(t, "check", []call{{".", 0, "0 errors", ""}})
}

func TestGradleProject(t *testing.T) {
	testjdk.PutOnPath(t, "gradle")
	jars := testjdk.MavenJars(t, "com.fasterxml.jackson.core:jackson-databind:2.18.3")
	older := testjdk.MavenJar(t, "com.fasterxml.jackson.core:jackson-core:2.9.10")
	enterProject(t, "groovy", testjdk.Files{
		"settings.gradle":   "include 'core', 'app'",
		"gradle.properties": "org.gradle.daemon=false\norg.gradle.jvmargs=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
		"core/build.gradle": "plugins { id 'java-library' }\ndependencies { implementation fileTree('" + jars + "') }",
		"app/build.gradle":  "plugins { id 'java' }\ndependencies { implementation files('" + older + "'), project(':core') }\nDOCS",
	})
	requireBuildFails(t, "gradle", "--quiet", "check")
	runAll(t, "check", []call{{".", 1, "core.Core.make(Core.java:1)", ". is a Gradle project: running gradle"}})
	assert.NoFileExists(t, "app/build/libs/app.jar", "asking builds nothing")
}
