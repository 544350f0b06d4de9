package springboot

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classpath"
)

// readIndex calls parse with each line that is not blank, of the index that the
// manifest header locates. An absent index has none.
func (a *Archive) readIndex(manifestHeader, fallback, expected string, parse func(line string) bool) error {
	e, found := a.root.Find(cmp.Or(header(a.manifest, manifestHeader), a.prefix+fallback))
	if !found || e.IsDir() {
		return nil
	}
	data, err := e.Read()
	if err != nil {
		return err
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	for i, line := range strings.Split(text, "\n") {
		if strings.TrimSpace(line) != "" && !parse(line) {
			return &classpath.Error{Location: e.Location(), Err: fmt.Errorf("line %d, %.200q, is malformed: expected %s", i+1, line, expected)}
		}
	}
	return nil
}

func between(line, before, after string) (string, bool) {
	line, starts := strings.CutPrefix(line, before)
	line, ends := strings.CutSuffix(line, after)
	return line, starts && ends
}

func (a *Archive) classPathIndex() (names []string, err error) {
	err = a.readIndex("Spring-Boot-Classpath-Index", "classpath.idx", `- "BOOT-INF/lib/x.jar"`, func(line string) bool {
		name, ok := between(line, `- "`, `"`)
		names = append(names, name)
		return ok
	})
	return names, err
}

// A Layer is a part of the archive that becomes one layer of a container image.
type Layer struct {
	Name  string
	Paths []string // a final slash covers a folder
}

// Layers are those of layers.idx, in its order. They play no part in loading.
type Layers []Layer

// Layers reads layers.idx. An archive without one has no layers.
func (a *Archive) Layers() (layers Layers, err error) {
	err = a.readIndex("Spring-Boot-Layers-Index", "layers.idx", `- "layer": or, below that, an indented - "path"`, func(line string) bool {
		if name, ok := between(line, `- "`, `":`); ok {
			layers = append(layers, Layer{Name: name})
			return true
		}
		path, ok := between(line, `  - "`, `"`)
		if !ok || layers == nil {
			return false
		}
		last := &layers[len(layers)-1]
		last.Paths = append(last.Paths, path)
		return true
	})
	return layers, err
}

// Of returns the name of the first layer that covers an entry of the archive, or "".
func (layers Layers) Of(entry string) string {
	covers := func(path string) bool {
		return entry == path || strings.HasSuffix(path, "/") && strings.HasPrefix(entry, path)
	}
	for _, layer := range layers {
		if slices.ContainsFunc(layer.Paths, covers) {
			return layer.Name
		}
	}
	return ""
}
