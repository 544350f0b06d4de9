package classpath

import (
	"path"
	"strconv"
	"strings"
)

const jarIndexName = metaInf + "INDEX.LIST"

// JavaOptions returns the options with which java of that release reads jars, given its system properties:
// jdk.util.jar.version, jdk.util.jar.enableMultiRelease and jdk.net.URLClassPath.enableJarIndex.
func JavaOptions(release int, properties map[string]string) Options {
	const lastWithIndex, lastWithSwitch = 17, 20
	opts := Options{Release: release, JarIndex: release <= lastWithIndex}
	if value, set := properties["jdk.net.URLClassPath.enableJarIndex"]; set && release > lastWithIndex && release <= lastWithSwitch {
		opts.JarIndex = value == "true" || value == ""
	}
	feature, _, _ := strings.Cut(properties["jdk.util.jar.version"], ".")
	if version, err := strconv.Atoi(feature); err == nil {
		opts.Release = min(release, version)
	}
	if properties["jdk.util.jar.enableMultiRelease"] == "false" {
		opts.Release = min(release, baseRelease)
	}
	return opts
}

// A listing is what an INDEX.LIST says that one jar holds: folders, and files at its root.
type listing map[string]bool

// covers reports whether the JDK would look for a name in the jar. A nil listing covers everything.
func (l listing) covers(name string) bool { return l == nil || l[name] || l[path.Dir(name)] }

// readJarIndex returns the jars that an INDEX.LIST names, in order. Any line that ends in .jar starts a section.
func readJarIndex(data []byte) (jars []string, listings map[string]listing) {
	listings = map[string]listing{}
	var current listing
	for line := range strings.FieldsFuncSeq(string(data), func(c rune) bool { return c == '\n' || c == '\r' }) {
		if strings.HasSuffix(line, ".jar") {
			if listings[line] == nil {
				jars, listings[line] = append(jars, line), listing{}
			}
			current = listings[line]
		} else if current != nil {
			current[line] = true
		}
	}
	return jars, listings
}
