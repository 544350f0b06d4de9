package project

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/internal/properties"
)

// A pom is the little that is needed of a pom.xml, or of the effective ones of a reactor.
type pom struct {
	GroupID    string   `xml:"groupId"`
	ArtifactID string   `xml:"artifactId"`
	Packaging  string   `xml:"packaging"`
	Modules    []string `xml:"modules>module"`
	InProfiles []string `xml:"profiles>profile>modules>module"`
	Target     string   `xml:"build>directory"`
	Output     string   `xml:"build>outputDirectory"`
	Projects   []pom    `xml:"project"`
}

func readPOM(name string) (p pom, err error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return p, err
	}
	decoder := xml.NewDecoder(bytes.NewReader(data))
	decoder.CharsetReader, decoder.Entity = properties.Latin1Reader, xml.HTMLEntity
	if err := decoder.Decode(&p); err != nil {
		return p, fmt.Errorf("%s: %w", name, err)
	}
	return p, nil
}

// reactorRoot returns the highest folder whose modules lead to dir.
func reactorRoot(dir string) string {
	for above := filepath.Dir(dir); above != filepath.Dir(above); above = filepath.Dir(above) {
		p, _ := readPOM(filepath.Join(above, "pom.xml")) // most folders have none
		if slices.ContainsFunc(slices.Concat(p.Modules, p.InProfiles), func(module string) bool { return filepath.Join(above, strings.TrimSpace(module)) == dir }) {
			dir = above
		}
	}
	return dir
}

func mavenModules(b *build) (modules []Module, err error) {
	root := reactorRoot(b.dir)
	top, _ := readPOM(filepath.Join(root, "pom.xml")) // Maven has the better message
	common := []string{"--batch-mode", "--quiet"}
	if len(top.Modules)+len(top.InProfiles) > 0 {
		// Maven resolves a module, or its test-jar, to its classes only after the phases that compile them, which here compile nothing.
		common = append(common, "-Dmaven.main.skip=true", "-Dmaven.test.skip=true", "-Dmaven.resources.skip=true", "test-compile")
	}
	ask := func(scope string, more ...string) error {
		return b.run(root, slices.Concat(common, more, []string{"dependency:build-classpath", "-DincludeScope=" + scope,
			"-Dmdep.outputFile=" + filepath.Join(b.scratch, scope+"_${project.groupId}_${project.artifactId}")})...)
	}
	answer := func(scope string, p pom) []string {
		data, _ := os.ReadFile(filepath.Join(b.scratch, scope+"_"+p.GroupID+"_"+p.ArtifactID)) // absent if there is nothing to say
		return filepath.SplitList(strings.TrimSpace(string(data)))
	}
	effective := filepath.Join(b.scratch, "effective.xml")
	if err := ask("runtime", "help:effective-pom", "-Doutput="+effective); err != nil {
		return nil, err
	}
	all, err := readPOM(effective)
	if err != nil {
		return nil, err
	}
	if all.Projects == nil {
		all.Projects = []pom{all}
	}
	// The container of a war supplies what is provided.
	isWar := func(p pom) bool { return p.Packaging == "war" }
	if slices.ContainsFunc(all.Projects, isWar) {
		if err := ask("provided"); err != nil {
			return nil, err
		}
	}
	for _, p := range all.Projects {
		m := Module{Name: p.ArtifactID, Outputs: []string{p.Output}, ClassPath: answer("runtime", p), dir: filepath.Dir(p.Target)}
		if isWar(p) {
			m.ClassPath = append(m.ClassPath, answer("provided", p)...)
		}
		if len(all.Projects) == 1 || root == b.dir && !strings.HasPrefix(m.dir, root) {
			m.dir = b.dir // its build folder is elsewhere
		}
		if p.Packaging != "pom" {
			modules = append(modules, m)
		}
	}
	return modules, nil
}
