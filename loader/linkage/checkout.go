package linkage

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A checkout is the source and build files of a repository, by paths relative to its root.
type checkout struct {
	root    string
	sources map[string][]string // by base name
	builds  []string            // the shallowest first
}

func readCheckout(root string) (_ *checkout, err error) {
	const mostFiles = 1 << 20
	c, seen := &checkout{sources: map[string][]string{}}, 0
	if c.root, err = filepath.Abs(root); err != nil {
		return nil, err
	}
	err = fs.WalkDir(os.DirFS(root), ".", func(name string, d fs.DirEntry, err error) error {
		switch base := path.Base(name); {
		case name == ".":
			return err
		case err != nil: // what cannot be read has no findings placed in it
		case d.IsDir() && (base[0] == '.' || base == "node_modules" || (base == "target" || base == "build") && !strings.Contains("/"+name, "/src/")):
			return fs.SkipDir
		case slices.Contains([]string{"pom.xml", "build.gradle", "build.gradle.kts", "libs.versions.toml"}, base):
			c.builds = append(c.builds, name)
		case slices.Contains([]string{".java", ".kt", ".scala", ".groovy", ".clj"}, path.Ext(base)):
			c.sources[base] = append(c.sources[base], name)
		}
		if seen++; seen > mostFiles {
			return fs.SkipAll
		}
		return nil
	})
	slices.SortStableFunc(c.builds, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	return c, err
}

// relative returns the path in the checkout of the file that holds a location or, if it is outside, the file as it was named.
func (c *checkout) relative(location string) string {
	file, _, _ := strings.Cut(location, "!/")
	if absolute, err := filepath.Abs(file); c != nil && err == nil {
		if within, err := filepath.Rel(c.root, absolute); err == nil && filepath.IsLocal(within) {
			file = within
		}
	}
	return filepath.ToSlash(file)
}

// source finds a package's source file, or returns "". Of several, it takes the one nearest to the compiled classes.
// Only Java insists on a folder for each package, so other files may be known by the package that they declare.
func (c *checkout) source(folder, base, classes string) (best string) {
	classes, bestScore := c.relative(classes), -1
	for _, name := range c.sources[base] {
		if !strings.HasSuffix("/"+name, "/"+folder+base) && !c.declares(name, folder) {
			continue
		}
		score := 0
		for score < min(len(name), len(classes)) && name[score] == classes[score] {
			score++
		}
		if score *= 2; !strings.Contains(name, "src/test/") {
			score++
		}
		if score > bestScore {
			best, bestScore = name, score
		}
	}
	return best
}

func (c *checkout) declares(name, folder string) bool {
	data, _ := os.ReadFile(filepath.Join(c.root, name))
	want := "package " + strings.ReplaceAll(strings.TrimSuffix(folder, "/"), "/", ".")
	return slices.ContainsFunc(strings.Split(string(data), "\n"), func(line string) bool { return strings.Trim(line, "; \t\r") == want })
}

// lastResort returns the line of a build file that names one of a finding's jars, else the main build file, else the jar. The checkout may be nil.
func (c *checkout) lastResort(f *Finding) (file string, line int) {
	if c == nil || len(c.builds) == 0 {
		return c.relative(f.From.Location), 0
	}
	for _, a := range []*Artifact{f.OutOfStep, &f.From, f.To} {
		for i := 0; a != nil && i < len(c.builds); i++ {
			data, _ := os.ReadFile(filepath.Join(c.root, c.builds[i]))
			name, _ := a.identify()
			for _, spelling := range []string{">" + name + "<", ":" + name + ":", ":" + name + `"`, ":" + name + "'"} {
				if at := bytes.Index(data, []byte(spelling)); at >= 0 {
					return c.builds[i], 1 + bytes.Count(data[:at], []byte("\n"))
				}
			}
		}
	}
	return c.builds[0], 0
}
