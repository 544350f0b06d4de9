package classpath_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gojvm/gojvm/internal/test/testjdk"
)

func TestCoordinates(t *testing.T) {
	pom := func(artifact string) testjdk.Files {
		return testjdk.Files{"META-INF/maven/g/" + artifact + "/pom.properties": "groupId=g\r\nartifactId=" + artifact + "\r\nversion = 1 \r\n"}
	}
	for want, jar := range map[string]string{
		"g:a:1":       testjdk.Jar(t, "renamed.jar", pom("a")),
		"g:a-all:1":   testjdk.Jar(t, "a-all-1.jar", pom("a"), pom("a-all"), pom("b")),
		"":            testjdk.Jar(t, "merged.jar", pom("a"), pom("b")),
		"org.x:y:2":   testjdk.Jar(t, ".m2/repository/org/x/y/2/y-2.jar", testjdk.Files{"r": ""}),
		"org.x:y:2.1": testjdk.Jar(t, "files-2.1/org.x/y/2.1/0af3/y-2.1.jar", testjdk.Files{"r": ""}),
	} {
		assert.Equal(t, want, open(t, jar).Coordinates().String())
	}
}
