// Package sourceurl gives jars, folders and their entries the URLs that Java
// code sees, and leads back from a URL to what only Go can read:
//
//	file:/app/classes/a.txt
//	jar:file:/x.jar!/a.txt
//	jar:file:/app.war!/WEB-INF/classes/a.txt
//	jar:file:/app.war!/WEB-INF/lib/x.jar!/a.txt
//	jar:gojvm:/1/name!/a.txt        (a source that is not a file of the host)
package sourceurl

import (
	"cmp"
	"fmt"
	"net/url"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"weak"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
)

// Protocol is that of the archives that are not files of the host.
const Protocol = "gojvm"

type weakSource = weak.Pointer[classpath.Source]

// A table holds a VM's sources weakly, so that a URL keeps no loader's jars alive.
type table struct {
	sync.Mutex
	bases  map[weakSource]string
	served map[string][]weakSource // by base, oldest first
	serial int
	// guestFiles has the sources of Config.FS, by the paths at which Java code can open them.
	guestFiles map[*classpath.Source]string
}

// SetGuestFiles must precede the boot.
func SetGuestFiles(vm *machine.VM, files map[*classpath.Source]string) {
	machine.Shared[table](vm).guestFiles = files
}

// JavaCanRead reports whether the class library could open a source by itself.
func JavaCanRead(s *classpath.Source) bool {
	return s.Kind() == classpath.Module || s.File() != "" && len(s.Nesting()) == 0
}

// Location is the URL of a source, as a code source and URLClassLoader have it.
func Location(vm *machine.VM, s *classpath.Source) string {
	if s.Kind() == classpath.Module {
		return s.Location()
	}
	tb := machine.Shared[table](vm)
	base := tb.baseOf(s, false)
	if s.Kind() == classpath.Jar && (JavaCanRead(s) || tb.guestFiles[s] != "") {
		return base[len("jar:") : len(base)-len("!/")]
	}
	return base
}

// Entry is the URL of the entry that was found under a name. If serve is set,
// Go reads it even from a plain jar: the class library would keep that open for
// good, and read its old contents after a reload.
func Entry(vm *machine.VM, e classpath.Entry, name string, serve bool) string {
	s, real := e.Source(), e.RealName()
	if !strings.HasSuffix(name, "/") {
		real = strings.TrimSuffix(real, "/")
	}
	if s.Kind() == classpath.Module {
		return s.Location() + "/" + escape(real)
	}
	return machine.Shared[table](vm).baseOf(s, serve && s.Kind() == classpath.Jar) + escape(real)
}

// Object makes a java.net.URL.
func Object(t *machine.Thread, text string) (heap.Value, error) {
	return machine.Result(t.Construct("java/net/URL", "(Ljava/lang/String;)V", heap.Ref(t.VM().NewString(text))))
}

// baseOf returns what the names of a source's entries are appended to.
func (tb *table) baseOf(s *classpath.Source, serve bool) string {
	key := weak.Make(s)
	tb.Lock()
	defer tb.Unlock()
	if tb.bases == nil {
		tb.bases, tb.served = map[weakSource]string{}, map[string][]weakSource{}
	}
	base, known := tb.bases[key]
	if !known {
		base = tb.newBase(s)
		tb.bases[key] = base
		runtime.AddCleanup(s, tb.forget, key)
	}
	if (serve || !JavaCanRead(s)) && !slices.Contains(tb.served[base], key) {
		tb.served[base] = append(tb.served[base], key)
	}
	return base
}

func (tb *table) newBase(s *classpath.Source) string {
	file := cmp.Or(s.File(), tb.guestFiles[s])
	if file == "" {
		tb.serial++
		return fmt.Sprintf("jar:%s:/%d/%s!/", Protocol, tb.serial, url.PathEscape(s.Location()))
	}
	if canonical, err := filepath.EvalSymlinks(file); err == nil {
		file = canonical
	}
	path := "file:" + escape(strings.Join(append([]string{file}, s.Nesting()...), "!/"))
	switch s.Kind() {
	case classpath.Directory:
		return strings.TrimSuffix(path, "/") + "/"
	case classpath.Jar:
		return "jar:" + path + "!/"
	}
	return "jar:" + path
}

func (tb *table) forget(key weakSource) {
	tb.Lock()
	defer tb.Unlock()
	base := tb.bases[key]
	delete(tb.bases, key)
	if tb.served[base] = slices.DeleteFunc(tb.served[base], func(k weakSource) bool { return k == key }); len(tb.served[base]) == 0 {
		delete(tb.served, base)
	}
}

// A Target is what a URL names in a source that Go serves.
type Target struct {
	Source *classpath.Source
	Base   string // the part of the URL that names the source
	Name   string // of the entry, which need not exist
}

// Resolve finds the open source that a URL leads into. Of several that were
// opened from one file, as by reloading, it takes the newest.
func Resolve(vm *machine.VM, text string) (Target, bool) {
	tb := machine.Shared[table](vm)
	tb.Lock()
	defer tb.Unlock()
	for end := strings.LastIndexByte(text, '/'); end >= 0 && len(tb.served) > 0; end = strings.LastIndexByte(text[:end], '/') {
		for _, key := range slices.Backward(tb.served[text[:end+1]]) {
			if s := key.Value(); s != nil && !s.Closed() {
				name, err := url.PathUnescape(text[end+1:])
				return Target{s, text[:end+1], name}, err == nil
			}
		}
	}
	return Target{}, false
}

// escape spells a path as the class library does, since URLs are compared as text.
func escape(path string) string {
	var escaped strings.Builder
	for _, c := range []byte(path) {
		if c <= ' ' || c >= 0x7f || strings.IndexByte("\"#%;<=>?[\\]^`{|}", c) >= 0 {
			fmt.Fprintf(&escaped, "%%%02x", c)
		} else {
			escaped.WriteByte(c)
		}
	}
	return escaped.String()
}
