package project

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

//go:embed classpath.gradle
var initScript []byte

type gradleProject struct {
	Name, Dir                string
	Outputs, Jars, ClassPath []string
}

func gradleModules(b *build) (modules []Module, err error) {
	script, answer := filepath.Join(b.scratch, "classpath.gradle"), filepath.Join(b.scratch, "answers")
	if err := os.WriteFile(script, initScript, 0o600); err != nil {
		return nil, err
	}
	if err := b.run(b.dir, "--quiet", "--init-script", script, "-Pgojvm.answers="+answer,
		"-Dorg.gradle.configuration-cache=false", "-Dorg.gradle.configureondemand=false", ":gojvmClassPath"); err != nil {
		return nil, err
	}
	files, _ := os.ReadDir(answer) // absent if no project has the java plug-in
	projects, outputs := make([]gradleProject, len(files)), map[string][]string{}
	for i, file := range files {
		data, err := os.ReadFile(filepath.Join(answer, file.Name()))
		if err == nil {
			err = json.Unmarshal(data, &projects[i])
		}
		if err != nil {
			return nil, fmt.Errorf("reading Gradle's answer: %w", err)
		}
		for _, jar := range projects[i].Jars {
			outputs[jar] = projects[i].Outputs
		}
	}
	for _, p := range projects {
		m := Module{Name: p.Name, Outputs: p.Outputs, dir: p.Dir}
		for _, element := range p.ClassPath {
			if folders := outputs[element]; folders != nil { // the jar may be stale, or not built
				m.ClassPath = append(m.ClassPath, folders...)
			} else if !slices.Contains(p.Outputs, element) {
				m.ClassPath = append(m.ClassPath, element)
			}
		}
		modules = append(modules, m)
	}
	return modules, nil
}
