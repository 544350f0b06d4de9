package layout

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/internal/modules"
	"github.com/gojvm/gojvm/loader"
)

// findApplication sets Own for a class path and a module path, as far as the command line tells.
// The application is the main module or the main class's jar, and every folder.
func (l *Layout) findApplication() error {
	mainModule, mainClass, _ := strings.Cut(l.opts.MainModule, "/")
	mainClass = cmp.Or(mainClass, l.opts.Main)
	foundMain := false
	for _, s := range l.System.App().Sources() {
		if s.Kind() == classpath.Module {
			continue
		}
		_, isMain := s.Find(fileOf(mainClass, false))
		if mainModule != "" && mainClass == "" {
			isMain = slices.ContainsFunc(l.System.App().Modules(), func(m *loader.Module) bool { return m.Name() == mainModule && m.Location() == s.Location() })
			if d, err := modules.Declared(s); isMain && err == nil {
				l.MainClass = classfile.BinaryName(d.MainClass)
			}
		}
		if isMain && !foundMain || s.Kind() == classpath.Directory {
			l.Own = append(l.Own, s)
		}
		foundMain = foundMain || isMain
	}
	if !foundMain {
		l.addFirstJar()
	}
	if mainClass != "" {
		if l.MainClass = mainClass; !foundMain {
			return fmt.Errorf("the main class %s is in none of the jars and folders", mainClass)
		}
	}
	return nil
}

// addFirstJar takes a jar that is named first for the application's, if it is alone or there are folders of classes too.
// Among many jars and nothing else, the order says too little.
func (l *Layout) addFirstJar() {
	sources := slices.DeleteFunc(l.System.App().Sources(), func(s *classpath.Source) bool { return s.Kind() == classpath.Module })
	if len(sources) == 0 || slices.Contains(l.Own, sources[0]) {
		return
	}
	named := slices.Contains(filepath.SplitList(l.opts.AppClassPath()), sources[0].Location())
	if len(sources) == 1 || l.opts.firstIsOwn || named && slices.ContainsFunc(l.Own, hasClasses) {
		l.Own = slices.Insert(l.Own, 0, sources[0])
	}
}

func hasClasses(s *classpath.Source) bool {
	entries, _ := s.Entries()
	return slices.ContainsFunc(entries, func(e classpath.Entry) bool { _, isClass := e.ClassName(); return isClass })
}

// followLauncher adds the jar that has the main class, if an executable jar only points to it. It also
// warns of jars within, which some launcher of its own must load.
func (l *Layout) followLauncher(root *classpath.Source) {
	if main, found := l.System.ClassPath().Find(fileOf(l.MainClass, false)); found && main.Source() != root {
		l.Own = append(l.Own, main.Source())
	}
	entries, _ := root.Entries()
	if i := slices.IndexFunc(entries, func(e classpath.Entry) bool { return strings.HasSuffix(e.Name(), ".jar") }); i >= 0 && l.MainClass != "" {
		l.Warnings = append(l.Warnings, "jars within the jar, such as "+entries[i].Location()+", are on no class path that is known; if it loads them, name them with -cp")
	}
}

const (
	quarkusLauncher = "quarkus-run.jar"
	quarkusMain     = "io.quarkus.bootstrap.runner.QuarkusEntryPoint"
)

// addQuarkus adds the loader of a fast-jar, whose launcher has only its own libraries on its Class-Path.
// Rewritten classes hide their originals, and generated ones are part of the application.
func (l *Layout) addQuarkus(launcher *classpath.Source) error {
	path := classpath.NewPath(classpath.Options{Release: l.System.ClassPath().Release()})
	l.closers, l.Own, l.MainClass = append(l.closers, path), nil, ""
	for _, folder := range []string{"quarkus", "app", "lib/main"} {
		dir := filepath.Join(filepath.Dir(launcher.Location()), folder)
		jars := classpath.ExpandList(filepath.Join(dir, "*"))
		if folder == "quarkus" {
			slices.Reverse(jars) // transformed-bytecode.jar, then generated-bytecode.jar
		}
		for _, jar := range jars {
			before := len(path.Sources())
			if !isFile(jar) {
				return fmt.Errorf("%s has no jars: a Quarkus application is the whole of its quarkus-app folder", dir)
			}
			if path.AppendFile(jar) == nil && len(path.Sources()) > before && (folder == "app" || filepath.Base(jar) == "generated-bytecode.jar") {
				l.Own = append(l.Own, path.Sources()[before])
			}
		}
	}
	l.enter(l.System.NewLoader("quarkus", l.Loader, loader.ChildFirst(path)), "own jars first")
	l.Skipped = path.Skipped()
	return nil
}
