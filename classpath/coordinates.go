package classpath

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/gojvm/gojvm/internal/properties"
)

// Coordinates name an artifact as Maven does. The zero value says that they are not known.
type Coordinates struct{ Group, Artifact, Version string }

// String returns "group:artifact:version", or "" for the zero value.
func (c Coordinates) String() string {
	if c == (Coordinates{}) {
		return ""
	}
	return c.Group + ":" + c.Artifact + ":" + c.Version
}

// Coordinates returns what a jar's place in Maven's local repository or Gradle's cache says, or else what the
// source's pom.properties states. Of the several in a merged jar, it takes the one that the jar is named after.
func (s *Source) Coordinates() Coordinates {
	if placed := s.placedCoordinates(); placed.Group != "" {
		return placed
	}
	all := s.EmbeddedCoordinates()
	var best Coordinates
	for _, c := range all {
		if len(c.Artifact) > len(best.Artifact) && (len(all) == 1 || strings.HasPrefix(path.Base(filepath.ToSlash(s.location)), c.Artifact)) {
			best = c
		}
	}
	return best
}

// EmbeddedCoordinates returns those of every META-INF/maven/GROUP/ARTIFACT/pom.properties
// that can be read: one for each artifact that was merged into the source.
func (s *Source) EmbeddedCoordinates() (all []Coordinates) {
	names, _ := s.FilesBelow(metaInf + "maven")
	for _, name := range names {
		if path.Base(name) != "pom.properties" {
			continue
		}
		data, _ := s.ReadFile(name)
		values := properties.Parse(data)
		get := func(key string) string { return strings.TrimSpace(values[key]) }
		if c := (Coordinates{get("groupId"), get("artifactId"), get("version")}); c.Group != "" && c.Artifact != "" && c.Version != "" {
			all = append(all, c)
		}
	}
	return all
}

// placedCoordinates reads repository/a/b/ARTIFACT/VERSION/x.jar and files-2.1/GROUP/ARTIFACT/VERSION/HASH/x.jar.
func (s *Source) placedCoordinates() Coordinates {
	if s.kind != Jar || len(s.nesting) > 0 {
		return Coordinates{}
	}
	parts := strings.Split(filepath.ToSlash(s.file), "/")
	n := len(parts)
	named := func(artifact, version string) bool { return strings.HasPrefix(parts[n-1], artifact+"-"+version) }
	if n > 6 && parts[n-6] == "files-2.1" && named(parts[n-4], parts[n-3]) {
		return Coordinates{parts[n-5], parts[n-4], parts[n-3]}
	}
	for root := n - 5; root >= 0 && named(parts[n-3], parts[n-2]); root-- {
		if parts[root] == "repository" && root > 0 && parts[root-1] == ".m2" {
			return Coordinates{strings.Join(parts[root+1:n-3], "."), parts[n-3], parts[n-2]}
		}
	}
	return Coordinates{}
}
