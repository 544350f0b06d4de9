package pom

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// plainWords tell nothing about which artifact a package is from.
var plainWords = [...]string{"api", "core", "java", "jvm", "impl", "runtime", "all", "spec", "jdk", "on", "lib", "base", "classes", "org", "com", "net", "io", "apache"}

func words(name string) []string {
	all := strings.FieldsFunc(strings.ToLower(name), func(c rune) bool { return !unicode.IsLetter(c) })
	return slices.DeleteFunc(all, func(word string) bool { return len(word) < 2 || slices.Contains(plainWords[:], word) })
}

// Likeness says how well a package, in internal form, fits the dependency's names. It is 0 if they have nothing to do
// with each other. It is whole if the package has every telling word of the artifact's name.
func (d *Dependency) Likeness(pkg string) (score int, whole bool) {
	in, joined := words(pkg), strings.Join(words(pkg), "")
	has := func(word string) bool {
		const stem = 4 // letters from which a word may be part of another
		return slices.Contains(in, word) || len(word) >= stem && (strings.Contains(joined, word) ||
			slices.ContainsFunc(in, func(part string) bool { return len(part) > stem && strings.HasPrefix(word, part) }))
	}
	hits, misses, ofGroup := 0, 0, 0
	for _, word := range words(d.Artifact) {
		if has(word) {
			hits++
		} else {
			misses++
		}
	}
	// The group's name would be at the start of the package's.
	group, parts := words(d.Group), strings.Split(pkg, "/")
	in = words(strings.Join(parts[:min(len(parts), max(3, 1+strings.Count(d.Group, ".")))], "/"))
	joined = strings.Join(in, "")
	for _, word := range group {
		if has(word) {
			ofGroup++
		}
	}
	// A shared word such as "commons" is not enough: the whole of one name must be there.
	whole = hits > 0 && misses == 0
	if !whole && (ofGroup == 0 || ofGroup < len(group) || d.Group == "org.apache.commons") {
		return 0, false
	}
	return max(1, 8+4*hits-2*misses+ofGroup), whole
}

// IsRootPackage reports whether a package starts with the dependency's group, and ends with its artifact's name.
func (d *Dependency) IsRootPackage(pkg string) bool {
	if !strings.HasPrefix(pkg, strings.ReplaceAll(strings.ReplaceAll(d.Group, "-", "/"), ".", "/")) {
		return false
	}
	_, whole := d.Likeness(pkg)
	in := words(pkg)
	return whole && strings.Contains(strings.Join(words(d.Artifact), ""), in[len(in)-1])
}

// SharesWord reports whether a telling word of the dependency's names starts with one of those at the start of a package's.
func (d *Dependency) SharesWord(pkg string) bool {
	const shortest, start = 4, 3
	parts := strings.Split(pkg, "/")
	for _, part := range words(strings.Join(parts[:min(len(parts), start)], "/")) {
		if len(part) >= shortest && part != "commons" && slices.ContainsFunc(words(d.Group+"."+d.Artifact), func(word string) bool { return strings.HasPrefix(word, part) }) {
			return true
		}
	}
	return false
}

// SplitFileName guesses at the artifact and version of a jar from its name, such as "a-b-1.0.jar".
// An artifact's name may have a version of its own in it, as in "log4j-1.2-api-2.17.jar" and "a_2.13-1.0.jar".
func SplitFileName(name string) (artifact, version string) {
	name = strings.TrimSuffix(name, path.Ext(name))
	at := -1
	for i := 1; i+1 < len(name); i++ {
		rest := strings.TrimLeft(name[i+1:], "0123456789")
		if (name[i] == '-' || name[i] == '_') && len(rest) < len(name[i+1:]) && (rest == "" || rest[0] == '.') &&
			(at < 0 || name[at] == '_' && name[i] == '-' || rest != "" && unicode.IsLetter(rune(name[i-1]))) {
			at = i
		}
	}
	if at < 0 {
		return name, ""
	}
	return name[:at], name[at+1:]
}

// CompareVersions orders versions by their leading numbers.
func CompareVersions(a, b string) int {
	numbers := func(version string) (all [4]int) {
		for i, part := range strings.FieldsFunc(version, func(c rune) bool { return c == '.' || c == '-' }) {
			n, err := strconv.Atoi(part)
			if err != nil || i == len(all) {
				break
			}
			all[i] = n
		}
		return all
	}
	x, y := numbers(a), numbers(b)
	return slices.CompareFunc(x[:], y[:], cmp.Compare)
}
