package springboot

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/properties"
)

// settings are the sources of PropertiesLauncher's configuration, the strongest first.
type settings struct {
	system, file map[string]string
	manifests    []*classpath.Manifest
}

func (s *settings) lookup(name string) (string, bool) {
	if value, set := s.system[name]; set {
		return value, true
	}
	underscored := strings.ReplaceAll(name, ".", "_")
	for _, variable := range []string{name, underscored, strings.ToUpper(underscored)} {
		if value, set := os.LookupEnv(variable); set {
			return value, true
		}
	}
	if value, set := s.file[name]; set {
		return value, true
	}
	var builtIn string
	switch name {
	case "user.dir":
		builtIn, _ = os.Getwd()
	case "user.home":
		builtIn, _ = os.UserHomeDir()
	}
	return builtIn, builtIn != ""
}

// get returns a setting with its placeholders replaced. Its manifest header is the name with dashes, unless one is given.
func (s *settings) get(name, manifestHeader string) string {
	value, set := s.lookup(name)
	for _, m := range s.manifests {
		if !set {
			value, set = m.Lookup(cmp.Or(manifestHeader, strings.ReplaceAll(name, ".", "-")))
		}
	}
	return strings.TrimSpace(properties.Expand(value, ":", s.lookup))
}

// applyProperties does what PropertiesLauncher adds to JarLauncher: loader.main
// replaces Start-Class, and loader.path comes before the archive's own class path.
func (a *Archive) applyProperties(system map[string]string) {
	s := &settings{system: system, manifests: []*classpath.Manifest{a.manifest}}
	home := s.get("loader.home", "")
	if data, err := os.ReadFile(filepath.Join(home, "META-INF", "MANIFEST.MF")); err == nil {
		inHome, _ := classpath.ParseManifest(data) // a broken one says nothing
		s.manifests = []*classpath.Manifest{inHome, a.manifest}
	}
	s.file = a.readConfiguration(s, home)
	a.startClass = s.get("loader.main", "Start-Class")
	if class := s.get("loader.classLoader", ""); class != "" {
		a.notes = append(a.notes, "loader.classLoader names "+class+", whose rules are not known; the launcher's own are used")
	}
	for element := range strings.SplitSeq(s.get("loader.path", ""), ",") {
		element = withoutScheme(strings.TrimPrefix(strings.TrimSpace(element), "jar:"))
		if element = strings.TrimPrefix(strings.TrimSuffix(element, "/*"), "./"); element != "" {
			a.addLoaderPath(home, element)
		}
	}
}

// withoutScheme turns a file: URL into a path, and leaves anything else.
func withoutScheme(location string) string {
	rest, isFile := strings.CutPrefix(location, "file:")
	if decoded, err := url.QueryUnescape(rest); isFile && err == nil {
		return strings.TrimPrefix(decoded, "//")
	}
	return rest
}

// readConfiguration returns the first properties file that is found.
func (a *Archive) readConfiguration(s *settings, home string) map[string]string {
	locations := []string{s.get("loader.config.location", "")}
	if locations[0] == "" {
		locations = nil
		for name := range strings.SplitSeq(cmp.Or(s.get("loader.config.name", ""), "loader"), ",") {
			name += ".properties"
			locations = append(locations, filepath.Join(home, name), "classpath:"+name, "classpath:"+a.classesFolder()+name)
		}
	}
	for _, location := range locations {
		read, name := os.ReadFile, withoutScheme(location)
		if inArchive, ok := strings.CutPrefix(location, "classpath:"); ok {
			read, name = a.root.ReadFile, strings.TrimLeft(inArchive, "/")
		} else if strings.Contains(name, "://") {
			a.notes = append(a.notes, "loader.config.location is "+location+", which is not fetched; give its settings with -D")
			continue
		}
		if data, err := read(name); err == nil {
			return properties.Parse(data)
		}
	}
	return nil
}

// addLoaderPath adds a jar, or a folder and the jars below it. The element may
// name something on disk, in the archive, or both.
func (a *Archive) addLoaderPath(home, element string) {
	onDisk := filepath.Clean(element)
	if !filepath.IsAbs(element) {
		onDisk = filepath.Join(home, element)
	}
	_, inArchive := a.root.Find(element)
	if _, err := os.Stat(onDisk); err == nil || !inArchive {
		_ = a.path.AppendFile(onDisk) // kept for Skipped
		_ = filepath.WalkDir(onDisk+string(filepath.Separator), func(name string, _ os.DirEntry, _ error) error {
			// Up to Boot 3.1, the search goes one folder down and no further.
			within, _ := filepath.Rel(onDisk, name)
			if isArchive(name) && (a.isRewrittenLauncher() || strings.Count(within, string(filepath.Separator)) < 2) {
				_ = a.path.AppendFile(name)
			}
			return nil
		})
	}
	if !inArchive {
		return
	}
	_ = a.path.AppendEntry(a.root, element)
	if !isArchive(element) {
		names, _ := a.root.FilesBelow(element) // AppendEntry has noted any failure
		for _, name := range names {
			if isArchive(name) {
				_ = a.path.AppendEntry(a.root, name)
			}
		}
	}
}

func isArchive(name string) bool {
	name = strings.ToLower(name)
	return strings.HasSuffix(name, ".jar") || strings.HasSuffix(name, ".zip")
}
