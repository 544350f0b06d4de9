//go:build e2e && linux

package benchmarks

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/test/testjdk"
)

const shadePOM = `<project><modelVersion>4.0.0</modelVersion><groupId>t</groupId><artifactId>t</artifactId><version>1</version>
<dependencies>%s</dependencies><build><plugins>
<plugin><artifactId>maven-jar-plugin</artifactId><version>3.4.2</version></plugin>
<plugin><artifactId>maven-shade-plugin</artifactId><version>3.6.0</version><configuration>
<outputFile>maven.jar</outputFile><createDependencyReducedPom>false</createDependencyReducedPom><relocations>%s</relocations>
<transformers><transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/></transformers>
</configuration></plugin></plugins></build></project>`

// relocate shades Guava and Jackson, with what they depend on. Both must come to the same classes.
func (r race) relocate(b *testing.B) {
	artifacts := []string{"com.google.guava:guava:33.4.0-jre", "com.fasterxml.jackson.core:jackson-databind:2.18.2"}
	var dependencies, relocations string
	for _, artifact := range artifacts {
		parts := strings.Split(artifact, ":")
		dependencies += fmt.Sprintf("<dependency><groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version></dependency>", parts[0], parts[1], parts[2])
	}
	ours, err := filepath.Glob(testjdk.MavenJars(b, artifacts...) + "/*.jar")
	require.NoError(b, err)
	for _, name := range []string{"com.google", "com.fasterxml"} {
		relocations += fmt.Sprintf("<relocation><pattern>%s</pattern><shadedPattern>shaded.%[1]s</shadedPattern></relocation>", name)
		ours = append(ours, "--rename", name+"=shaded."+name)
	}
	dir := testjdk.Dir(b, testjdk.Files{"pom.xml": fmt.Sprintf(shadePOM, dependencies, relocations)})
	maven := []string{"mvn", "--batch-mode", "--quiet", "--file", dir, "jar:jar", "shade:shade"}
	requireSuccess(b, testjdk.Exec(b, maven[0], maven[1:]...)) // fetches the plugins
	timeCommands(b, append([]string{r.gojvm, "relocate", "-o", dir + "/gojvm.jar"}, ours...), append(maven, "--offline"), requireSuccess)
	require.ElementsMatch(b, baseClassesIn(b, dir+"/maven.jar"), baseClassesIn(b, dir+"/gojvm.jar"))
}

// baseClassesIn leaves out the multi-release entries, whose paths Maven does not rename.
func baseClassesIn(b *testing.B, jar string) (names []string) {
	source, err := classpath.Open(jar)
	require.NoError(b, err)
	defer source.Close()
	entries, err := source.Entries()
	require.NoError(b, err)
	for _, e := range entries {
		if name := e.Name(); strings.HasSuffix(name, ".class") && !strings.HasPrefix(name, "META-INF/") && name != "module-info.class" {
			names = append(names, name)
		}
	}
	return names
}
