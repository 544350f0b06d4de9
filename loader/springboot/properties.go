package springboot

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

// applyProperties does what PropertiesLauncher adds to JarLauncher: loader.main
// replaces Start-Class, and loader.path comes before the archive's own class path.
func (a *Archive) applyProperties(system map[string]string) {
	var file map[string]string
	setting := func(name, manifestHeader string) string {
		variable := strings.ToUpper(strings.ReplaceAll(name, ".", "_"))
		return cmp.Or(system[name], os.Getenv(variable), file[name], header(a.manifest, manifestHeader))
	}
	home := setting("loader.home", "Loader-Home")
	file = a.loaderProperties(home)
	a.startClass = setting("loader.main", "Start-Class")
	for element := range strings.SplitSeq(setting("loader.path", "Loader-Path"), ",") {
		element = strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(element), "jar:"), "file:")
		if element = strings.TrimSuffix(element, "/*"); element != "" {
			a.addLoaderPath(home, element)
		}
	}
}

// loaderProperties reads the plain "name=value" lines of loader.properties.
func (a *Archive) loaderProperties(home string) map[string]string {
	const name = "loader.properties"
	data, err := os.ReadFile(filepath.Join(home, name))
	for _, folder := range []string{"", a.classesFolder()} {
		if err != nil {
			data, err = a.root.ReadFile(folder + name)
		}
	}
	properties := map[string]string{}
	for line := range strings.Lines(string(data)) {
		if i := strings.IndexAny(line, "=:"); i > 0 {
			properties[strings.TrimSpace(line[:i])] = strings.TrimSpace(line[i+1:])
		}
	}
	return properties
}

// addLoaderPath adds a jar, or a folder and the jars below it. The element may
// name something on disk, in the archive, or both.
func (a *Archive) addLoaderPath(home, element string) {
	onDisk := element
	if !filepath.IsAbs(element) {
		onDisk = filepath.Join(home, element)
	}
	_, inArchive := a.root.Find(element)
	if _, err := os.Stat(onDisk); err == nil || !inArchive {
		_ = a.path.AppendFile(onDisk) // kept for Skipped
		_ = filepath.WalkDir(onDisk+string(filepath.Separator), func(name string, _ os.DirEntry, _ error) error {
			if isArchive(name) {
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
