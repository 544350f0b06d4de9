package pom

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/test/testjdk"
)

const child = `<?xml version="1.0" encoding="ISO-8859-1"?><project>
	<parent><groupId>g</groupId><artifactId>parent</artifactId><version>1</version></parent><name>` + "\xe9" + `&nbsp;</name>
	<dependencies>
		<dependency><groupId>${project.groupId}</groupId><artifactId>own</artifactId><version>${project.version}</version></dependency>
		<dependency><groupId>o</groupId><artifactId>managed</artifactId></dependency>
		<dependency><groupId>o</groupId><artifactId>junit</artifactId><scope>test</scope></dependency>
	</dependencies></project>`

func TestDependenciesInherit(t *testing.T) {
	repository := testjdk.Dir(t, testjdk.Files{
		"g/a/2/a-2.jar": testjdk.Zip(t, testjdk.Files{"r": ""}), "g/a/2/a-2.pom": child,
		"g/parent/1/parent-1.pom": `<project><properties><v>3</v></properties><dependencyManagement><dependencies>
			<dependency><artifactId>managed</artifactId><version>${v}</version><scope>provided</scope></dependency></dependencies></dependencyManagement></project>`,
	})
	jar, err := classpath.Open(filepath.Join(repository, "g/a/2/a-2.jar"))
	require.NoError(t, err)
	defer jar.Close()
	assert.Equal(t, []Dependency{
		{Coordinates: classpath.Coordinates{Group: "g", Artifact: "own", Version: "2"}},
		{Coordinates: classpath.Coordinates{Group: "o", Artifact: "managed", Version: "3"}, Optional: true},
	}, Of(jar, classpath.Coordinates{Group: "g", Artifact: "a", Version: "2"}))
}

func TestNames(t *testing.T) {
	lang := Dependency{Coordinates: classpath.Coordinates{Group: "org.apache.commons", Artifact: "commons-lang3"}}
	for pkg, want := range map[string]bool{"org/apache/commons/lang3/text": true, "org/apache/commons/io": false} {
		score, _ := lang.Likeness(pkg)
		assert.Equal(t, want, score > 0, pkg)
	}
	assert.True(t, lang.IsRootPackage("org/apache/commons/lang3"))
	assert.False(t, lang.IsRootPackage("org/apache/commons/codec/language"))
	for file, want := range map[string][2]string{
		"log4j-1.2-api-2.17.jar": {"log4j-1.2-api", "2.17"}, "guava-33.3.1-android.jar": {"guava", "33.3.1-android"},
		"pekko-actor_2.13-1.1.1.jar": {"pekko-actor_2.13", "1.1.1"}, "org.eclipse.osgi_3.18.0.v2022.jar": {"org.eclipse.osgi", "3.18.0.v2022"},
		"app.jar": {"app", ""}, "a-1.0-2.jar": {"a", "1.0-2"}, "s3-2.20.jar": {"s3", "2.20"},
	} {
		artifact, version := SplitFileName(file)
		assert.Equal(t, want, [2]string{artifact, version})
	}
	assert.Negative(t, CompareVersions("4.1.50.Final", "4.1.110.Final"))
}

func FuzzDependencies(f *testing.F) {
	f.Add(child)
	f.Fuzz(func(t *testing.T, text string) {
		if p, err := parse([]byte(text)); err == nil {
			for _, d := range dependencies([]project{p, p}, classpath.Coordinates{}) {
				assert.NotEmpty(t, d.Artifact)
			}
		}
	})
}
