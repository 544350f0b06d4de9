// Package layout turns the LAYOUT options of the command line into loaders,
// for the static commands and the launcher alike.
package layout

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/osgi"
	"github.com/gojvm/gojvm/loader/sandbox"
	"github.com/gojvm/gojvm/loader/springboot"
	"github.com/gojvm/gojvm/loader/webapp"
)

// A Layout is the loaders of one deployment.
type Layout struct {
	System *loader.System
	// Loader loads the main class, is the context loader, and is where questions start.
	Loader *loader.Loader
	// Loaders are those that the layout added to the JDK's three, parents first.
	Loaders []*loader.Loader
	// MainClass is what the manifest of -jar says to run, with dots. It may be empty.
	MainClass string
	// Own are the sources with the application's own code, as opposed to its libraries.
	// There are none if the layout does not tell.
	Own []*classpath.Source
	// Skipped says why jars and folders were left out.
	Skipped []*classpath.Error
	// Warnings are other things that the user should know.
	Warnings []string

	Boot   *springboot.Archive // nil for other layouts
	Webapp *webapp.App         // nil for other layouts
	OSGi   *osgi.Framework     // nil for other layouts

	// Wires are the delegations other than to a parent.
	Wires []Wire
	// Notes are remarks on a loader, for drawing it.
	Notes map[*loader.Loader][]string

	executable *classpath.Source // the jar of -jar
	opts       Options
	closers    []io.Closer
	watcher    *webapp.Watcher
	// diagnose suggests why Loader does not find a file, in text that is safe to print.
	diagnose func(file string) []string
	catalog  *catalog
}

// A Wire is one loader's delegation to another.
type Wire struct {
	From, To *loader.Loader
	Label    string
}

// Open builds a layout on a system of its own, for questions that need no
// running VM. If no JDK is installed, it does without and adds a warning.
func Open(opts Options) (*Layout, error) {
	systemOptions := opts.SystemOptions()
	jdk, noJDK := FindJDK(opts.JavaHome, opts.Release)
	if noJDK != nil && !errors.Is(noJDK, classpath.ErrNoJDK) {
		return nil, noJDK
	}
	systemOptions.JDK = jdk
	system, err := loader.NewSystem(systemOptions)
	if err != nil {
		return nil, err
	}
	l, err := Build(system, opts)
	if err != nil {
		return nil, errors.Join(err, system.Close())
	}
	l.closers = slices.Insert(l.closers, 0, io.Closer(system))
	if err := l.applyJavaOptions(); err != nil {
		return nil, errors.Join(err, l.Close())
	}
	if noJDK != nil {
		l.Warnings = append(l.Warnings, "the JDK's classes are not known: "+noJDK.Error())
	}
	return l, nil
}

// Build adds a layout to a system, such as that of a live VM, whose paths are
// those of [Options.SystemOptions]. The caller closes the system.
func Build(system *loader.System, opts Options) (*Layout, error) {
	if err := opts.Check(); err != nil {
		return nil, err
	}
	l := &Layout{System: system, Loader: system.App(), Notes: map[*loader.Loader][]string{}, opts: opts}
	var err error
	switch {
	case opts.Jar != "":
		err = l.addJar()
	case opts.Webapp != "":
		err = l.addWebapp()
	case opts.Bundles != "":
		err = l.addBundles()
	case !opts.Running:
		err = l.findApplication()
	}
	if err == nil && opts.Sandbox != "" {
		err = l.addSandbox()
	}
	if err != nil {
		return nil, errors.Join(err, l.Close())
	}
	if opts.Main != "" {
		l.MainClass = opts.Main
	}
	l.Skipped = slices.Concat(system.BootPath().Skipped(), system.ExtPath().Skipped(), system.ClassPath().Skipped(), l.Skipped)
	return l, nil
}

// Close releases what the layout opened.
func (l *Layout) Close() error {
	var errs []error
	for _, c := range slices.Backward(l.closers) {
		errs = append(errs, c.Close())
	}
	return errors.Join(errs...)
}

// enter adds a loader and makes it the one where questions start.
func (l *Layout) enter(inner *loader.Loader, notes ...string) {
	l.Loader, l.Loaders, l.Notes[inner] = inner, append(l.Loaders, inner), notes
}

// ownOf takes the first element of a class path and its directories for the application's.
func ownOf(sources []*classpath.Source) (own []*classpath.Source) {
	for i, s := range sources {
		if i == 0 || s.Kind() == classpath.Directory {
			own = append(own, s)
		}
	}
	return own
}

// classesOr returns the folder of classes or, if there is none, all the sources:
// some applications ship their own code as jars.
func classesOr(classes *classpath.Source, all []*classpath.Source) []*classpath.Source {
	if classes != nil && hasClasses(classes) {
		return []*classpath.Source{classes}
	}
	return all
}

func (l *Layout) addJar() error {
	path := l.System.ClassPath()
	before := len(path.Sources())
	if !l.opts.JarIsOnPath {
		if err := path.AppendFile(l.opts.Jar); err != nil {
			return err
		}
	}
	sources := path.Sources()
	root := sources[0] // if the system was made with the jar as its class path
	if len(sources) > before {
		root = sources[before]
	}
	manifest, err := root.Manifest()
	if err != nil {
		return err
	}
	if l.opts.ClassPath != "" {
		l.Warnings = append(l.Warnings, "-cp is ignored, since the jar supplies the class path")
	}
	l.executable = root
	l.MainClass, l.Own = strings.TrimSpace(manifest.Get("Main-Class")), []*classpath.Source{root}
	switch boot := springboot.Detect(root); {
	case !boot && root.Kind() == classpath.Directory:
		return &classpath.Error{Location: l.opts.Jar, Err: errors.New("it is a directory, and not an exploded Spring Boot archive; use -cp or --webapp")}
	case l.MainClass == quarkusMain && !l.opts.Running:
		return l.addQuarkus(root)
	case !boot && !l.opts.Running:
		l.followLauncher(root)
		return nil
	case !boot || l.opts.Running && springboot.HasLauncher(root):
		return nil
	}

	if l.Boot, err = springboot.Open(root, springboot.Options{Release: l.System.Release(), Properties: l.opts.Properties}); err != nil {
		return err
	}
	l.closers, l.Warnings = append(l.closers, l.Boot), append(l.Warnings, l.Boot.Notes()...)
	if l.MainClass, err = l.Boot.StartClass(); err != nil && l.opts.Running {
		return err
	} else if err != nil {
		l.Warnings = append(l.Warnings, err.Error())
	}
	l.enter(l.Boot.NewLoader(l.Loader), "parent first", strings.TrimSpace("Spring Boot "+l.Boot.Version()))
	l.Own, l.Skipped = classesOr(l.Boot.Classes(), l.Boot.Sources()), l.Boot.Skipped()
	return nil
}

func (l *Layout) addWebapp() (err error) {
	if l.opts.Common != "" {
		common := classpath.OpenPath(l.opts.Common, classpath.JavaOptions(l.System.Release(), l.opts.Properties))
		l.closers, l.Skipped = append(l.closers, common), common.Skipped()
		l.enter(l.System.NewLoader("common", l.Loader, loader.ParentFirst(common)), "parent first")
	}
	opts := webapp.Options{Delegate: l.opts.Delegate}
	var app *webapp.App
	if l.opts.Reload {
		if l.watcher, err = webapp.Watch(l.Loader, l.opts.Webapp, webapp.WatchOptions{Options: opts, Waiting: l.opts.Waiting}); err != nil {
			return err
		}
		app, l.closers = l.watcher.Current(), append(l.closers, l.watcher)
	} else {
		if app, err = webapp.Open(l.Loader, l.opts.Webapp, opts); err != nil {
			return err
		}
		l.closers = append(l.closers, app)
	}
	l.enterWebapp(app)
	l.Skipped, l.Warnings = append(l.Skipped, app.Skipped()...), append(l.Warnings, app.Notes()...)
	return nil
}

func (l *Layout) enterWebapp(app *webapp.App) {
	order := "own classes first"
	if app.Delegates() {
		order = "parent first"
	}
	l.enter(app.Loader(), order)
	l.Webapp, l.Own, l.catalog = app, classesOr(app.Classes(), app.Repositories()), nil
}

// NextReload waits for the web application to change, and replaces Loader,
// Webapp and Own. The old loader is stopped. It needs Options.Reload.
func (l *Layout) NextReload(ctx context.Context) error {
	if l.watcher == nil {
		return errors.New("the layout is not being watched")
	}
	app, err := l.watcher.Next(ctx)
	if err != nil {
		return err
	}
	delete(l.Notes, l.Loader)
	l.Loaders = l.Loaders[:len(l.Loaders)-1]
	l.enterWebapp(app)
	return nil
}

// addSandbox puts a namespace beside the application. If that has a loader of
// its own, the module falls back on it.
func (l *Layout) addSandbox() error {
	application := l.Loader
	namespace, err := sandbox.Open(l.System.App(), "sandbox", l.opts.Sandbox)
	if err != nil {
		return err
	}
	l.closers = append(l.closers, namespace)
	l.enter(namespace.Loader(), "own jars first")
	if l.opts.SandboxModule != "" {
		opts := sandbox.ModuleOptions{Routes: append(sandbox.DefaultRoutes(), l.opts.Routes...)}
		if application != l.System.App() {
			opts.Fallback = func(context.Context) *loader.Loader { return application }
		}
		module, err := namespace.OpenModule("sandbox-module", l.opts.SandboxModule, opts)
		if err != nil {
			return err
		}
		l.enter(module.Loader(), "routes, then own jars")
		for _, route := range opts.Routes {
			l.Wires = append(l.Wires, Wire{l.Loader, namespace.Loader(), route})
		}
		if opts.Fallback != nil {
			l.Wires = append(l.Wires, Wire{l.Loader, application, "fall-back"})
		}
	}
	l.Own, l.diagnose = append(l.Own, ownOf(l.Loader.Sources())...), nil
	return nil
}
