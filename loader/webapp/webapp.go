// Package webapp loads the classes of a war or an exploded web application as
// Tomcat does, and reloads them when they change.
package webapp

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/loader"
)

const (
	classesFolder = "WEB-INF/classes"
	libFolder     = "WEB-INF/lib"
)

// Options configure an [App].
type Options struct {
	// Name is the loader's name. The default is "webapp".
	Name string
	// Delegate asks the parent before the application, for every name.
	Delegate bool
	// FS is where the application is looked up. Nil means the host's file system.
	FS fs.FS
}

// An App is one started web application. Applications with the same parent
// share its classes, and never see each other's.
type App struct {
	name    string // of the war or directory
	opts    Options
	root    *classpath.Source
	loader  *loader.Loader
	stopped atomic.Bool

	delegate     bool
	system       *loader.System
	containerAPI string // "jakarta/" or, up to Tomcat 9, "javax/"
	notes        []string

	before, after mounts              // from context.xml
	mounted       []*classpath.Source // what those were opened from

	classes *classpath.Source // nil if there is no such folder
	jars    *classpath.Path
	added   *classpath.Path
	broken  []*classpath.Error

	archives stamps   // the war, or the jars of WEB-INF/lib, when it started
	served   sync.Map // each classpath.Entry of a classes directory that was asked for, to its time
}

// Open starts the war or directory with that name. The parent is Tomcat's
// common loader, or the app loader if there is none. Jars that cannot be read
// are left out; see [App.Skipped]. The application's META-INF/context.xml is obeyed, with the system's properties for its ${placeholders}.
func Open(parent *loader.Loader, name string, opts Options) (*App, error) {
	pathOptions := classpath.Options{Release: parent.System().ClassPath().Release(), FS: opts.FS}
	a := &App{name: name, opts: opts, system: parent.System(), delegate: opts.Delegate, containerAPI: containerAPI(parent), jars: classpath.NewPath(pathOptions), added: classpath.NewPath(pathOptions)}
	a.archives = a.stampArchives() // first, so that no change is missed
	var err error
	if a.root, err = classpath.OpenFS(opts.FS, name); err != nil {
		return nil, err
	}
	if err := a.openRepositories(); err != nil {
		return nil, errors.Join(err, a.Close())
	}
	a.loader = parent.System().NewLoader(cmp.Or(opts.Name, "webapp"), parent, policy{a})
	return a, nil
}

func (a *App) openRepositories() error {
	webInf, err := a.root.Sub("WEB-INF")
	if err != nil {
		return &classpath.Error{Location: a.name, Err: errors.New("not a web application: it has no WEB-INF folder")}
	}
	defer webInf.Close()
	if a.classes, err = a.root.Sub(classesFolder); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	names, err := a.root.FilesBelow(libFolder)
	if err != nil {
		return err
	}
	config, err := a.readContext()
	if err != nil {
		return err
	}
	var files, last []libraryFile
	a.before, files = a.mountAll(config.Resources.PreResources)
	a.after, last = a.mountAll(slices.Concat(config.Resources.JarResources, config.Resources.PostResources))
	for _, name := range slices.Sorted(slices.Values(names)) {
		if isLibrary(name) {
			files = append(files, libraryFile{path.Base(name), a.root, name})
			a.noteLink(name, config)
		}
	}
	taken := map[string]bool{}
	a.openJars(slices.DeleteFunc(append(files, last...), func(f libraryFile) bool {
		hidden := taken[f.name]
		taken[f.name] = true
		return hidden
	}))
	return nil
}

// noteLink reports a jar that is a symbolic link, which Tomcat follows only if told to. Its global context.xml may do that.
func (a *App) noteLink(name string, config contextConfig) {
	if a.root.Kind() != classpath.Directory || a.root.File() == "" || strings.EqualFold(config.Resources.AllowLinking, "true") {
		return
	}
	if info, err := os.Lstat(filepath.Join(a.root.File(), name)); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		a.note(`%s is a symbolic link, which Tomcat ignores unless the context has <Resources allowLinking="true">`, name)
	}
}

// openJars uses every core, since the jars of a war are usually compressed and each must be inflated.
func (a *App) openJars(files []libraryFile) {
	jars, errs := make([]*classpath.Source, len(files)), make([]error, len(files))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(files)) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(files)); i = next.Add(1) - 1 {
				jars[i], errs[i] = files[i].parent.Sub(files[i].entry)
			}
		})
	}
	workers.Wait()
	for i, jar := range jars {
		if broken, ok := errors.AsType[*classpath.Error](errs[i]); ok {
			a.broken = append(a.broken, broken)
		} else {
			a.jars.Append(jar)
		}
	}
}

// isLibrary reports whether Tomcat puts a file of the application on its class path.
func isLibrary(name string) bool { return path.Dir(name) == libFolder && path.Ext(name) == ".jar" }

// Loader returns the application's loader.
func (a *App) Loader() *loader.Loader { return a.loader }

// Root returns the war or directory.
func (a *App) Root() *classpath.Source { return a.root }

// Classes returns WEB-INF/classes, or nil if there is none.
func (a *App) Classes() *classpath.Source { return a.classes }

// Repositories returns what the loader reads, in search order: WEB-INF/classes,
// the jars of WEB-INF/lib by name, and those added, with what context.xml mounts. A stopped loader reads nothing.
func (a *App) Repositories() []*classpath.Source {
	if a.Stopped() {
		return nil
	}
	var own []*classpath.Source
	if a.classes != nil {
		own = append(own, a.classes)
	}
	return slices.Concat(a.before.whole(), own, a.jars.Sources(), a.after.whole(), a.added.Sources())
}

// AddRepository adds a jar or directory after the application's own, as addURL does.
func (a *App) AddRepository(name string) error {
	if a.Stopped() {
		return stoppedError(loader.IllegalStateException, name)
	}
	return a.added.AppendFile(name)
}

// Skipped returns why jars of WEB-INF/lib were left out. Tomcat would refuse
// to start an application that has any.
func (a *App) Skipped() []*classpath.Error { return slices.Clone(a.broken) }

// Notes returns the settings that change which class Tomcat finds, and that are not followed here.
func (a *App) Notes() []string { return slices.Clone(a.notes) }

// Delegates reports whether the parent is asked first, by the options or by context.xml.
func (a *App) Delegates() bool { return a.delegate }

// Ignored returns the names of the archives below WEB-INF that Tomcat does not
// read, such as those in a subfolder of lib or with a name in upper case.
func (a *App) Ignored() []string {
	names, _ := a.root.FilesBelow("WEB-INF") // what cannot be listed is not reported
	return slices.DeleteFunc(names, func(name string) bool {
		ext := strings.ToLower(path.Ext(name))
		return isLibrary(name) || ext != ".jar" && ext != ".zip"
	})
}

// Stopped reports whether the application has been closed.
func (a *App) Stopped() bool { return a.stopped.Load() }

// Close stops the loader and releases its files. Classes that are loaded stay
// usable, but any further search fails.
func (a *App) Close() error {
	a.stopped.Store(true)
	a.served.Clear()
	err := errors.Join(a.jars.Close(), a.added.Close(), a.root.Close())
	for _, source := range a.mounted {
		err = errors.Join(err, source.Close())
	}
	if a.classes != nil {
		err = errors.Join(err, a.classes.Close())
	}
	return err
}
