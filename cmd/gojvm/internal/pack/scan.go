package pack

import (
	"path"
	"runtime"
	"strings"
	"sync"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
)

// A scan finds the modules whose classes a program names: in its code, in descriptors, or in strings, as for Class.forName.
type scan struct {
	*jdkModules
	release int
	classes chan classpath.Entry

	mu    sync.Mutex
	named map[string]bool
}

// namedBy passes over what cannot be read or parsed, which the program may never load.
func (j *jdkModules) namedBy(sources []*classpath.Source, release int) map[string]bool {
	s := &scan{jdkModules: j, release: release, classes: make(chan classpath.Entry, 64), named: map[string]bool{}}
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			var data []byte
			for entry := range s.classes {
				data, _ = entry.AppendTo(data[:0])
				s.class(data)
			}
		})
	}
	var nested []*classpath.Source
	for _, source := range sources {
		nested = append(nested, s.source(source)...)
	}
	close(s.classes)
	workers.Wait()
	for _, source := range nested {
		_ = source.Close() // only ever read
	}
	return s.named
}

// source returns the jars that it has opened within.
func (s *scan) source(source *classpath.Source) (nested []*classpath.Source) {
	entries, _ := source.Entries()
	for _, entry := range entries {
		switch strings.ToLower(path.Ext(entry.Name())) {
		case ".class":
			s.classes <- entry
		case ".jar", ".war":
			if jar, err := source.Sub(entry.Name()); err == nil {
				nested = append(append(nested, s.source(jar.ForRelease(s.release))...), jar)
			}
		}
	}
	return nested
}

func (s *scan) class(data []byte) {
	class, err := classfile.Parse(data)
	if err != nil {
		return
	}
	for i := range class.Pool.Len() {
		if class.Pool.Tag(i) != classfile.TagUTF8 {
			continue
		}
		text := class.Pool.UTF8(i)
		if !strings.Contains(text, ";") {
			s.name(classfile.InternalName(text))
			continue
		}
		for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ';' || r == '<' }) {
			_, name, _ := strings.Cut(part, "L")
			s.name(name)
		}
	}
}

func (s *scan) name(class string) {
	module := s.byPackage[class[:max(strings.LastIndexByte(class, '/'), 0)]]
	if module == "" || module == baseModule {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.named[module] {
		_, s.named[module] = s.image.Find(module, class+".class")
	}
}
