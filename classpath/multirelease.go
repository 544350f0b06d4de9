package classpath

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
)

const (
	metaInf        = "META-INF/"
	manifestName   = metaInf + "MANIFEST.MF"
	versionsFolder = metaInf + "versions/"

	// baseRelease is the last Java without multi-release jars. Later ones do
	// honour a folder of that number.
	baseRelease = 8
)

// ForRelease returns s as that Java feature release sees it: in a jar whose
// manifest says "Multi-Release: true", the highest META-INF/versions/N/ with N
// at most release stands in for the root. Any other source is returned as it
// is. The result shares its file with s, and closing either closes both.
func (s *Source) ForRelease(release int) *Source {
	var folders []string
	if release > baseRelease {
		for _, v := range slices.Backward(s.availableVersions()) {
			if baseRelease <= v && v <= release {
				folders = append(folders, versionsFolder+strconv.Itoa(v)+"/")
			}
		}
	}
	if slices.Equal(folders, s.versions) || !s.MultiRelease() {
		return s
	}
	view := *s
	view.versions = folders
	return &view
}

// availableVersions returns each N of META-INF/versions/N/, ascending.
func (s *Source) availableVersions() []int {
	var versions []int
	if s.kind == Jar {
		versions = s.store.(*zipStore).versions
	} else if s.versioned {
		items, _ := s.store.list(s.prefix + versionsFolder) // an archive's list cannot fail
		for _, it := range items {
			versions = appendVersion(versions, it.name[len(s.prefix+versionsFolder):])
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(versions)))
}

// appendVersion adds the number that a name such as "11/a/B.class" starts with.
func appendVersion(versions []int, name string) []int {
	digits, _, _ := strings.Cut(name, "/")
	if v, err := strconv.Atoi(digits); err == nil {
		return append(versions, v)
	}
	return versions
}

// AsJar returns a folder of a jar as if it were a jar with that manifest, and
// multi-release or not, which is how Spring Boot treats BOOT-INF/classes. Any
// other source is returned as it is.
func (s *Source) AsJar(manifest *Manifest, multiRelease bool) *Source {
	if s.kind != JarFolder {
		return s
	}
	view := *s
	view.manifest = func() (*Manifest, error) { return manifest, nil }
	view.versioned, view.versions = multiRelease, nil
	return &view
}

// MultiRelease reports whether s is a jar that declares itself multi-release.
func (s *Source) MultiRelease() bool {
	if s.kind != Jar {
		return s.versioned
	}
	// The JDK wants the header on one line, and reads only the main section.
	data, _, _ := s.manifestBytes()
	if !mentions(data, "multi-release: true") {
		return false
	}
	main, err := (&manifestReader{rest: string(data)}).attributes()
	return err == nil && strings.EqualFold(main.Get("Multi-Release"), "true")
}

// mentions reports whether a manifest holds the lower-case text in any case.
func mentions(manifest []byte, text string) bool {
	return bytes.Contains(bytes.ToLower(manifest), []byte(text))
}

// unversioned returns the name that a versioned entry stands in for.
func (s *Source) unversioned(name string) (string, bool) {
	for _, folder := range s.versions {
		if base, ok := strings.CutPrefix(name, folder); ok {
			return base, base != "" && !strings.HasPrefix(base, metaInf)
		}
	}
	return "", false
}

// applyVersions keeps, under its plain name, each entry that Find would choose.
func (s *Source) applyVersions(entries []Entry) []Entry {
	chosen := entries[:0]
	for _, e := range entries {
		name, versioned := s.unversioned(e.name)
		if !versioned {
			if name = e.name; strings.HasPrefix(name, versionsFolder) {
				continue
			}
		}
		if winner, _ := s.Find(name); winner.item == e.item {
			chosen = append(chosen, winner)
		}
	}
	return chosen
}
