package webapp

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/loader"
)

const (
	defaultSettle = 200 * time.Millisecond
	// pollInterval covers what the system does not report, as on a network drive.
	pollInterval = 2 * time.Second
)

// WatchOptions configure a [Watcher].
type WatchOptions struct {
	Options
	// Settle is how long the files must stay unchanged before they are loaded.
	// The default is 200 ms.
	Settle time.Duration
	// Waiting, if set, is told why changed files cannot be loaded yet.
	Waiting func(error)
}

// A Watcher replaces an application with a fresh one when its files change.
type Watcher struct {
	opts    WatchOptions
	current atomic.Pointer[App]
	events  *fsnotify.Watcher // nil if the system gives none
	closed  context.Context
	cancel  context.CancelFunc

	mu     sync.Mutex // held by Next
	loaded stamps     // the classes and archives that the current application started with
}

// Watch opens an application as [Open] does, and watches its files.
func Watch(parent *loader.Loader, name string, opts WatchOptions) (*Watcher, error) {
	w := &Watcher{opts: opts}
	if w.opts.Settle <= 0 {
		w.opts.Settle = defaultSettle
	}
	if opts.FS == nil {
		w.events, _ = fsnotify.NewWatcher() // polling alone will do
	}
	w.closed, w.cancel = context.WithCancel(context.Background())
	w.loaded = w.survey(&App{name: name, opts: opts.Options})
	app, err := Open(parent, name, opts.Options)
	if err != nil {
		return nil, errors.Join(err, w.Close())
	}
	w.current.Store(app)
	return w, nil
}

// Current returns the application that is running now.
func (w *Watcher) Current() *App { return w.current.Load() }

// Next waits until a class file, a jar or a loaded resource has changed and the
// files have settled. It then starts a fresh application, stops the old one and
// returns the new. While a jar cannot be read, as when it is half written, the
// old application stays. After Close the error is [fs.ErrClosed].
func (w *Watcher) Next(ctx context.Context) (*App, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	old := w.Current()
	var previous, refused stamps
	for w.closed.Err() == nil {
		now, pause := w.survey(old), pollInterval
		switch changed := !maps.Equal(now, w.loaded) || old.Modified(); {
		case !changed || refused != nil && maps.Equal(now, refused):
			previous = nil
		case previous == nil || !maps.Equal(now, previous):
			previous, pause = now, w.opts.Settle
		default:
			fresh, err := w.reopen(old)
			if err == nil {
				w.loaded = now
				w.current.Store(fresh)
				_ = old.Close() // its files were only read
				return fresh, nil
			}
			if previous, refused = nil, now; w.opts.Waiting != nil {
				w.opts.Waiting(err)
			}
		}
		if err := w.wait(ctx, pause, previous == nil); err != nil {
			return nil, err
		}
	}
	return nil, fs.ErrClosed
}

// reopen fails if a jar is unreadable, unless it is as it was for the old application.
func (w *Watcher) reopen(old *App) (*App, error) {
	fresh, err := Open(old.loader.Parent(), old.name, old.opts)
	if err != nil {
		return nil, err
	}
	_, root := old.files()
	for _, broken := range fresh.broken {
		jar := path.Join(root, libFolder, path.Base(broken.Location))
		known := slices.ContainsFunc(old.broken, func(e *classpath.Error) bool { return e.Location == broken.Location })
		if !known || old.archives[jar] != fresh.archives[jar] {
			return nil, errors.Join(broken, fresh.Close())
		}
	}
	for _, added := range old.added.Sources() {
		_ = fresh.AddRepository(added.Location()) // one that is gone stays out
	}
	return fresh, nil
}

// wait sleeps for the pause or, if eager, until the system reports a change.
func (w *Watcher) wait(ctx context.Context, pause time.Duration, eager bool) error {
	var events <-chan fsnotify.Event
	var failures <-chan error
	if w.events != nil {
		events, failures = w.events.Events, w.events.Errors
	}
	for timeout := time.After(pause); ; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-w.closed.Done():
			return fs.ErrClosed
		case <-timeout:
			return nil
		case <-events:
		case <-failures: //nolint:errcheck // whatever it was, the files are looked at again
		}
		if eager { // let the rest of a burst pass
			eager, timeout = false, time.After(w.opts.Settle/4)
		}
	}
}

// survey stamps the archives and class files, and watches each folder that it passes.
func (w *Watcher) survey(a *App) stamps {
	fsys, root := a.files()
	abs, _ := filepath.Abs(a.name)
	watch := func(folder string) {
		if w.events != nil {
			_ = w.events.Add(filepath.Join(abs, folder)) // an absent folder shows up in its parent
		}
	}
	for _, folder := range []string{"..", ".", "WEB-INF", libFolder} {
		watch(folder)
	}
	found := a.stampArchives()
	_ = fs.WalkDir(fsys, path.Join(root, classesFolder), func(name string, d fs.DirEntry, err error) error {
		if err == nil && d.IsDir() {
			watch(name[len(root):])
		} else if path.Ext(name) == ".class" {
			found.add(fsys, name)
		}
		return nil // files come and go during a build
	})
	return found
}

// Close ends any call of Next, and stops the current application.
func (w *Watcher) Close() error {
	w.cancel()
	w.mu.Lock()
	defer w.mu.Unlock()
	var err error
	if w.events != nil {
		err = w.events.Close()
	}
	if app := w.Current(); app != nil {
		err = errors.Join(err, app.Close())
	}
	return err
}
