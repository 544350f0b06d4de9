package webapp

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/gojvm/gojvm/classpath"
)

// A stamp tells versions of a file apart.
type stamp struct{ size, modified int64 }

// stamps are by file name.
type stamps map[string]stamp

func (s stamps) add(fsys fs.FS, name string) {
	if info, err := fs.Stat(fsys, name); err == nil && !info.IsDir() {
		s[name] = stamp{info.Size(), info.ModTime().UnixNano()}
	}
}

// files returns a file system, and the name in it of the directory or the outermost archive.
func (a *App) files() (fsys fs.FS, name string) {
	if fsys, name = a.opts.FS, path.Clean(a.name); fsys == nil {
		abs, _ := filepath.Abs(a.name)
		top := filepath.VolumeName(abs) + string(filepath.Separator)
		fsys, name = os.DirFS(top), filepath.ToSlash(strings.TrimPrefix(abs, top))
	}
	if _, err := fs.Stat(fsys, name); err != nil {
		name, _, _ = strings.Cut(name, "!/")
	}
	return fsys, name
}

// stampArchives stamps the war, or the jars of WEB-INF/lib.
func (a *App) stampArchives() stamps {
	fsys, root := a.files()
	found := stamps{}
	found.add(fsys, root)
	jars, _ := fs.ReadDir(fsys, path.Join(root, libFolder)) // a war has none
	for _, jar := range jars {
		if name := libFolder + "/" + jar.Name(); isLibrary(name) {
			found.add(fsys, path.Join(root, name))
		}
	}
	return found
}

// Modified reports whether the application needs reloading, by Tomcat's rule: a
// class or resource that was already loaded has another time or is gone, or a
// jar of WEB-INF/lib was added, removed or touched. For a war, it reports
// whether the war has changed.
func (a *App) Modified() bool {
	for e, modified := range a.served.Range {
		if !e.(classpath.Entry).ModTime().Equal(modified.(time.Time)) {
			return true
		}
	}
	return !maps.Equal(a.archives, a.stampArchives())
}
