// Package project asks a Maven or Gradle build for the class paths of what it builds.
package project

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

// A Module is one part of a build. Its paths are absolute.
type Module struct {
	Name      string
	Outputs   []string // folders of classes and resources
	ClassPath []string // at run time; other modules are there as their Outputs
	dir       string
}

// A Project is what a build tool says about a folder.
type Project struct {
	// Applications are the modules in the folder that no other there depends on. Each has its own class path.
	Applications []Module
	// Outputs are those of all the build's modules.
	Outputs  []string
	Warnings []string
}

// A tool is a build tool.
type tool struct {
	name, command, wrapper, windowsWrapper string
	markers                                []string
	compile                                string // the goal or task
	modules                                func(b *build) ([]Module, error)
}

func toolFor(dir string) *tool {
	for _, t := range []*tool{
		{"Maven", "mvn", "mvnw", "mvnw.cmd", []string{"pom.xml"}, "compile", mavenModules},
		{"Gradle", "gradle", "gradlew", "gradlew.bat", []string{"build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"}, "classes", gradleModules},
	} {
		if slices.ContainsFunc(t.markers, func(name string) bool { return exists(filepath.Join(dir, name)) }) {
			return t
		}
	}
	return nil
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

// Is reports whether a folder has a build file, and is not itself a deployment.
func Is(dir string) bool {
	return toolFor(dir) != nil && !exists(filepath.Join(dir, "WEB-INF")) && !exists(filepath.Join(dir, "BOOT-INF"))
}

// A build is one tool at work on one folder.
type build struct {
	*tool
	ctx          context.Context
	dir, scratch string
	program      string
}

// Open runs the build tool of a folder for which [Is] holds. It first calls announce with what it is about to do.
func Open(ctx context.Context, dir string, announce func(string)) (_ *Project, err error) {
	b := &build{tool: toolFor(dir), ctx: ctx}
	if b.dir, err = filepath.Abs(dir); err == nil {
		b.dir, err = filepath.EvalSymlinks(b.dir)
	}
	if err != nil {
		return nil, err
	}
	if b.program, err = b.findProgram(); err != nil {
		return nil, err
	}
	if b.scratch, err = os.MkdirTemp("", "gojvm-project"); err != nil {
		return nil, err
	}
	defer os.RemoveAll(b.scratch)
	announce(fmt.Sprintf("%s is a %s project: running %s to ask for its run-time class path", dir, b.name, b.program))
	modules, err := b.modules(b)
	if err != nil {
		return nil, err
	}
	return b.assemble(modules)
}

// findProgram prefers the wrapper of the folder, or of the build that the folder is part of.
func (b *build) findProgram() (string, error) {
	wrapper := b.wrapper
	if runtime.GOOS == "windows" {
		wrapper = b.windowsWrapper
	}
	for dir := b.dir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if name := filepath.Join(dir, wrapper); exists(name) && toolFor(dir) != nil {
			return name, nil
		} else if exists(filepath.Join(dir, ".git")) {
			break
		}
	}
	if _, err := exec.LookPath(b.command); err != nil {
		return "", fmt.Errorf("%s is a %s project, but it has no %s and %s is not on PATH; install it, or give the class path with -cp", b.dir, b.name, wrapper, b.command)
	}
	return b.command, nil
}

// run runs the tool in a folder. What it prints is shown only if it fails.
func (b *build) run(dir string, args ...string) error {
	args = slices.Insert(args, 0, b.program)
	if info, err := os.Stat(b.program); err == nil && filepath.IsAbs(b.program) && info.Mode()&0o111 == 0 && runtime.GOOS != "windows" {
		args = slices.Insert(args, 0, "sh") // a wrapper that was committed from Windows
	}
	cmd := exec.CommandContext(b.ctx, args[0], args[1:]...)
	cmd.Dir, cmd.WaitDelay = dir, time.Second // a daemon may keep the output open
	if output, err := cmd.CombinedOutput(); err != nil && (cmd.ProcessState == nil || !cmd.ProcessState.Success()) {
		const shown = 20
		lines := strings.Split(strings.TrimSpace(string(output)), "\n")
		return fmt.Errorf("%s failed in %s: %w\n%s", b.program, dir, err, strings.Join(lines[:min(len(lines), shown)], "\n"))
	}
	return nil
}

// assemble picks the applications, and makes sure that all that they need has been compiled.
func (b *build) assemble(modules []Module) (*Project, error) {
	p, needed := &Project{}, map[string]bool{}
	within := func(m Module) bool {
		rel, err := filepath.Rel(b.dir, m.dir)
		return err == nil && filepath.IsLocal(rel)
	}
	for _, m := range modules {
		for _, element := range m.ClassPath {
			needed[element] = needed[element] || within(m)
		}
	}
	advice := fmt.Sprintf("run %s %s", b.program, b.compile)
	var unbuilt []string
	for _, m := range modules {
		isNeeded := slices.ContainsFunc(m.Outputs, func(output string) bool { return needed[output] })
		if !within(m) && !isNeeded {
			continue
		}
		written, compiled := newest([]string{filepath.Join(m.dir, "src", "main")}, ".java", ".kt", ".scala"), newest(m.Outputs, ".class")
		switch {
		case compiled.IsZero() && !written.IsZero():
			unbuilt = append(unbuilt, m.Name)
		case compiled.Before(written):
			p.Warnings = append(p.Warnings, fmt.Sprintf("%s has sources that are newer than its classes; %s", m.Name, advice))
		}
		m.Outputs = slices.DeleteFunc(slices.Clone(m.Outputs), func(output string) bool { return !exists(output) })
		m.ClassPath = slices.DeleteFunc(m.ClassPath, func(element string) bool { return filepath.Ext(element) != ".jar" && !isDir(element) })
		if p.Outputs = append(p.Outputs, m.Outputs...); !isNeeded && len(m.Outputs)+len(m.ClassPath) > 0 {
			p.Applications = append(p.Applications, m)
		}
	}
	switch {
	case unbuilt != nil:
		return nil, fmt.Errorf("nothing is compiled yet in %s: %s in %s first", strings.Join(unbuilt, ", "), advice, b.dir)
	case newest(p.Outputs, ".class").IsZero():
		return nil, fmt.Errorf("no module of %s has classes: %s there first", b.dir, advice)
	}
	return p, nil
}

func isDir(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

// newest returns the time of the latest file with one of the extensions, or zero if there is none.
func newest(folders []string, extensions ...string) (latest time.Time) {
	for _, folder := range folders {
		_ = filepath.WalkDir(folder, func(name string, d fs.DirEntry, err error) error {
			// A package-info.java may be compiled to nothing.
			if err == nil && slices.Contains(extensions, filepath.Ext(name)) && d.Name() != "package-info.java" {
				if info, err := d.Info(); err == nil && info.ModTime().After(latest) {
					latest = info.ModTime()
				}
			}
			return nil
		})
	}
	return latest
}
