// Package pom reads what a jar's Maven descriptor says about its dependencies.
package pom

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/properties"
)

// A Dependency is an artifact that a project uses at run time, or may. Its version is empty if the descriptor does not settle it.
type Dependency struct {
	classpath.Coordinates
	Optional bool // or left to the container
	// Excludes are the artifacts that the project does without, though this dependency asks for them.
	Excludes []string
}

type project struct {
	GroupID    string `xml:"groupId"`
	Version    string `xml:"version"`
	Parent     entry  `xml:"parent"`
	Properties struct {
		All []struct {
			XMLName xml.Name
			Value   string `xml:",chardata"`
		} `xml:",any"`
	} `xml:"properties"`
	Managed      []entry `xml:"dependencyManagement>dependencies>dependency"`
	Dependencies []entry `xml:"dependencies>dependency"`
}

type entry struct {
	GroupID    string   `xml:"groupId"`
	ArtifactID string   `xml:"artifactId"`
	Version    string   `xml:"version"`
	Scope      string   `xml:"scope"`
	Type       string   `xml:"type"`
	Optional   string   `xml:"optional"`
	Excludes   []string `xml:"exclusions>exclusion>artifactId"`
}

// Of returns the dependencies of a jar. The descriptor is the one beside it in a repository, with the parents
// that are there too, or else the one in it. One that is absent or malformed says nothing.
func Of(jar *classpath.Source, c classpath.Coordinates) []Dependency {
	repository, data := beside(jar, c)
	if data == nil {
		data, _ = jar.ReadFile("META-INF/maven/" + c.Group + "/" + c.Artifact + "/pom.xml")
	}
	const mostParents = 16
	var lineage []project
	for data != nil && len(lineage) < mostParents {
		p, err := parse(data)
		if err != nil {
			break
		}
		if lineage, data = append(lineage, p), nil; repository != "" && p.Parent.ArtifactID != "" {
			if name := place(classpath.Coordinates{Group: p.Parent.GroupID, Artifact: p.Parent.ArtifactID, Version: p.Parent.Version}); filepath.IsLocal(name) {
				data, _ = os.ReadFile(filepath.Join(repository, name))
			}
		}
	}
	return dependencies(lineage, c)
}

// place returns where a Maven repository keeps a descriptor.
func place(c classpath.Coordinates) string {
	return filepath.Join(strings.ReplaceAll(c.Group, ".", "/"), c.Artifact, c.Version, c.Artifact+"-"+c.Version+".pom")
}

// beside reads the descriptor of a jar that lies in Maven's repository, which it also returns, or in Gradle's cache.
func beside(jar *classpath.Source, c classpath.Coordinates) (repository string, data []byte) {
	if jar.File() == "" || len(jar.Nesting()) > 0 || c.Artifact == "" {
		return "", nil
	}
	folder, name := filepath.Dir(jar.File()), filepath.Base(place(c))
	if repository, ok := strings.CutSuffix(filepath.Join(folder, name), place(c)); ok {
		data, _ = os.ReadFile(filepath.Join(folder, name))
		return repository, data
	}
	if version := filepath.Dir(folder); filepath.Base(version) == c.Version {
		hashes, _ := os.ReadDir(version) // Gradle gives each file a folder
		for i := 0; i < len(hashes) && data == nil; i++ {
			data, _ = os.ReadFile(filepath.Join(version, hashes[i].Name(), name))
		}
	}
	return "", data
}

func parse(data []byte) (p project, err error) {
	decoder := xml.NewDecoder(bytes.NewReader(data))
	decoder.CharsetReader, decoder.Entity = properties.Latin1Reader, xml.HTMLEntity
	err = decoder.Decode(&p)
	return p, err
}

// dependencies applies inheritance, properties and dependency management. The lineage starts with the project itself.
func dependencies(lineage []project, self classpath.Coordinates) (all []Dependency) {
	values := map[string]string{}
	for _, p := range slices.Backward(lineage) {
		for _, property := range p.Properties.All {
			values[property.XMLName.Local] = property.Value
		}
		values["project.parent.version"] = p.Parent.Version
	}
	values["project.groupId"], values["project.version"], values["pom.groupId"], values["pom.version"] = self.Group, self.Version, self.Group, self.Version
	expand := func(text string) string {
		text = properties.Expand(text, "", func(name string) (string, bool) { value, set := values[name]; return value, set })
		if strings.Contains(text, "${") {
			return ""
		}
		return strings.TrimSpace(text)
	}
	managed, seen := map[string]entry{}, map[string]bool{}
	for _, p := range slices.Backward(lineage) {
		for _, e := range p.Managed {
			managed[expand(e.ArtifactID)] = e
		}
	}
	for _, p := range lineage {
		for _, e := range p.Dependencies {
			artifact := expand(e.ArtifactID)
			m := managed[artifact]
			scope := cmp.Or(expand(cmp.Or(e.Scope, m.Scope, "compile")), "unknown")
			if artifact == "" || seen[artifact] || scope == "test" || e.Type == "pom" || e.Type == "test-jar" {
				continue
			}
			seen[artifact] = true
			all = append(all, Dependency{
				Coordinates: classpath.Coordinates{Group: expand(e.GroupID), Artifact: artifact, Version: expand(cmp.Or(e.Version, m.Version))},
				Optional:    e.Optional != "" && expand(e.Optional) != "false" || scope != "compile" && scope != "runtime",
				Excludes:    slices.Concat(e.Excludes, m.Excludes),
			})
		}
	}
	return all
}
