// Package verify judges every class file in a set of jars and directories, for gojvm verify.
// The loader package does the judging, as it does in a run.
package verify

import (
	"context"
	"errors"
	"iter"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/cmd/gojvm/internal/layout"
	"github.com/gojvm/gojvm/cmd/gojvm/internal/target"
	"github.com/gojvm/gojvm/loader"
)

// Options say what to verify, and against what.
type Options struct {
	// Targets are class files, directories, archives, jrt:/ and jrt:/MODULE.
	Targets []string
	// ClassPath has classes that the targets need, as for java -cp.
	ClassPath string
	// JDK supplies the class library and decides whose rules apply. Nil implies AllowMissing.
	JDK *classpath.JDK
	// AllowMissing assumes the best of classes that cannot be found.
	AllowMissing bool
	// Preview accepts classes that use preview features.
	Preview bool
	// Modules make up the boot layer. A target that declares one of its modules is judged as that module.
	Modules layout.Modules
	// Properties are the system properties.
	Properties map[string]string
}

// A Job is a list of class files, and the loaders to judge them with.
type Job struct {
	opener    target.Opener
	targets   targets
	libraries *classpath.Path
	system    *loader.System
	loader    *loader.Loader
	modules   map[string]*loader.Loader

	mu     sync.Mutex
	rivals map[folder]*loader.Loader // see loaderFor

	warnings []string
	assuming bool
	retained atomic.Int64 // bytes of the targets' classes that were loaded just to be judged
}

// Open lists the class files of the targets. Those it cannot read are left to [Job.Problems].
func Open(opts Options) (*Job, error) {
	j := &Job{targets: targets{release: classfile.LatestRelease, byPath: map[string]classpath.Entry{}, loose: map[string][]classpath.Entry{}}}
	j.opener.JDK = opts.JDK
	if opts.JDK != nil {
		j.targets.release = opts.JDK.Release
	}
	pathOptions := classpath.JavaOptions(j.targets.release, opts.Properties)
	j.targets.release = pathOptions.Release
	for _, name := range opts.Targets {
		j.targets.add(name, &j.opener)
	}
	j.libraries = classpath.NewPath(pathOptions)
	for _, jar := range j.targets.withClassPath {
		_ = j.libraries.AppendFile(jar) // Skipped has the error
	}
	if opts.ClassPath != "" {
		j.libraries.AppendList(opts.ClassPath)
	}
	if err := j.makeLoaders(opts); err != nil {
		return nil, errors.Join(err, j.Close())
	}
	return j, nil
}

func (j *Job) makeLoaders(opts Options) (err error) {
	system := loader.Options{JDK: opts.JDK, Preview: opts.Preview, Properties: opts.Properties}
	opts.Modules.Configure(&system)
	if system.ModulePath != "" && system.MainModule == "" && system.AddModules == nil {
		system.AddModules = []string{"ALL-MODULE-PATH"}
	}
	if opts.AllowMissing || opts.JDK == nil {
		system.AssumeMissing = func(string) bool { return true }
	}
	if j.targets.inImage = j.targets.inImage || j.holdsJDKModule(); j.targets.inImage {
		system.AddModules = append(system.AddModules, "ALL-SYSTEM")
	}
	// A target with java.lang.Object, such as rt.jar, is a class library. It takes
	// the place of the JDK's, since only the bootstrap loader may define java.*.
	object, isLibrary := j.targets.byPath["java/lang/Object.class"]
	if isLibrary = isLibrary && !j.targets.inImage; isLibrary {
		system.JDK = nil
	}
	j.assuming = system.AssumeMissing != nil || system.JDK == nil
	if j.system, err = loader.NewSystem(system); err != nil {
		return err
	}
	modules := opts.Modules
	for _, source := range j.targets.sources {
		if source.Kind() == classpath.Jar && len(source.Nesting()) == 0 {
			modules = modules.WithManifest(source)
		}
	}
	if j.warnings, err = modules.Apply(j.system); err != nil {
		return err
	}
	j.loader = j.newLoader(&j.targets, j.libraries)
	j.rivals = map[folder]*loader.Loader{}
	if isLibrary {
		j.loader = j.system.Bootstrap()
		boot := j.system.BootPath()
		boot.Append(slices.Concat([]*classpath.Source{object.Source()}, j.targets.sources, j.libraries.Sources())...)
		if opts.JDK != nil {
			boot.Append(opts.JDK.BootPath().Sources()...)
		}
	}
	j.modules = map[string]*loader.Loader{}
	for l := range j.system.Loaders() {
		for _, module := range l.Modules() {
			j.modules[module.Name()] = l
		}
	}
	return nil
}

// holdsJDKModule reports whether a target is a copy of one of the JDK's modules, as a jmod file is.
func (j *Job) holdsJDKModule() bool {
	asked := map[string]bool{"": true}
	for _, file := range j.targets.files {
		if !asked[file.module] {
			asked[file.module] = true
			if image, err := j.opener.Image(); err == nil && slices.Contains(image.Modules(), file.module) {
				return true
			}
		}
	}
	return false
}

// Warnings returns the options that had no effect.
func (j *Job) Warnings() []string { return j.warnings }

// newLoader returns a loader that looks in each place and then in the JDK, which alone may supply java.*.
func (j *Job) newLoader(places ...loader.Finder) *loader.Loader {
	jdk := j.system.App()
	return j.system.NewLoader("verify", jdk, loader.PolicyFunc(func(q *loader.Query) {
		for _, place := range places {
			if !strings.HasPrefix(q.Name(), "java/") && q.Find(place, "the targets and the class path") {
				return
			}
		}
		q.Delegate(jdk, "the JDK")
	}))
}

// A folder is the root of some packages within a source.
type folder struct {
	source *classpath.Source
	prefix string
}

func (f folder) Find(path string) (classpath.Entry, bool) { return f.source.Find(f.prefix + path) }

// loaderFor returns the loader to judge a file in. A class that an earlier one
// hides belongs to another version of some library, so it sees its own neighbors first.
func (j *Job) loaderFor(file classFile) *loader.Loader {
	if l := j.modules[file.module]; l != nil && (target.ModuleOf(file.entry) == file.module || l.ModuleOf(path.Dir(file.path)).Name() == file.module) {
		return l
	}
	first, indexed := j.targets.byPath[file.path]
	hidden := indexed && first != file.entry && first.Location() != file.entry.Location()
	if !hidden || file.typed != "" || j.loader == j.system.Bootstrap() {
		return j.loader
	}
	own := folder{source: file.entry.Source()}
	if file.since == 0 {
		own.prefix = strings.TrimSuffix(file.entry.Name(), file.path)
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.rivals[own] == nil {
		j.rivals[own] = j.newLoader(folder{own.source.ForRelease(j.targets.release), own.prefix}, &j.targets, j.libraries)
	}
	return j.rivals[own]
}

// Len returns the number of class files.
func (j *Job) Len() int { return len(j.targets.files) }

// Problems returns why targets, or archives in them, could not be read.
func (j *Job) Problems() []error { return j.targets.problems }

// Skipped returns why elements of the class path were passed over.
func (j *Job) Skipped() []*classpath.Error { return j.libraries.Skipped() }

// Close releases the files.
func (j *Job) Close() error {
	err := errors.Join(j.opener.Close(), j.libraries.Close())
	for _, source := range j.targets.inner {
		err = errors.Join(err, source.Close())
	}
	if j.system != nil {
		err = errors.Join(err, j.system.Close())
	}
	return err
}

// Results judges the class files on every core, and yields the results in the targets' order.
func (j *Job) Results(ctx context.Context) iter.Seq[Result] {
	const batchSize, batchesAhead = 32, 8 // for each worker
	type batch struct {
		files   []classFile
		results chan []Result
	}
	return func(yield func(Result) bool) {
		workers := runtime.GOMAXPROCS(0)
		todo := make(chan batch, workers*batchesAhead)
		var running sync.WaitGroup
		defer running.Wait()
		defer close(todo)
		for range workers {
			running.Go(func() {
				for b := range todo {
					results := make([]Result, len(b.files))
					for i, file := range b.files {
						results[i] = j.judge(ctx, file)
					}
					b.results <- results
				}
			})
		}

		var pending []batch
		for rest := j.targets.files; (len(rest) > 0 || len(pending) > 0) && ctx.Err() == nil; pending = pending[1:] {
			for len(rest) > 0 && len(pending) < cap(todo) {
				b := batch{rest[:min(batchSize, len(rest))], make(chan []Result, 1)}
				rest, pending = rest[len(b.files):], append(pending, b)
				todo <- b
			}
			for _, result := range <-pending[0].results {
				if !yield(result) {
					return
				}
			}
		}
	}
}
