// Package awt lets AWT's plain classes work without libawt: colours, geometry,
// rasters, images and the codecs that are written in Java. Their only natives
// look up fields for C code, which never runs.
package awt

import (
	"cmp"
	"fmt"
	"strings"
	"sync"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/lang"
)

// Register adds the package's natives. They give way to those of a libawt that is loaded.
func Register(r *machine.Registry) {
	r.Unbound = func(m *heap.Method) machine.Native {
		switch {
		case !isDesktop(m.Class):
			return nil
		case m.Def.Name() == "initIDs" && isPlain(m.Class):
			return func(*machine.Thread, machine.Args) (heap.Value, error) { return heap.Value{}, nil }
		}
		return func(t *machine.Thread, _ machine.Args) (heap.Value, error) {
			reason := cmp.Or(lang.NoNativeCode(t.VM()), "the JDK lacks them, or another VM in this process has them")
			return machine.Void(t.Throw(machine.UnsatisfiedLinkError,
				fmt.Sprintf("'%s': drawing and fonts need the JDK's native libraries, and %s", m, reason)))
		}
	}
	// Libraries such as POI swallow this class's failure, and go on with made-up widths.
	r.Class("sun/font/FontManagerFactory", func(b *machine.Bindings) {
		var warn sync.Once
		b.Replace("getInstance", func(t *machine.Thread, _ machine.Args) (heap.Value, error) {
			manager, err := t.CallOriginal()
			if reason := lang.NoNativeCode(b.VM); err != nil && reason != "" {
				warn.Do(func() {
					fmt.Fprintf(b.VM.Options.Stderr, "gojvm: warning: text cannot be measured or drawn: %s\n", reason)
				})
			}
			return manager, err
		})
	})
}

func isDesktop(c *heap.Class) bool {
	return c.Def.Module().Name() == "java.desktop" && c.Def.Loader() == c.Def.Loader().System().Bootstrap()
}

// isPlain leaves out the classes whose only purpose is to draw, so that drawing fails at its start.
func isPlain(c *heap.Class) bool {
	name := c.Def.Name()
	return strings.HasPrefix(name, "java/awt/") || strings.HasSuffix(name, "Raster") ||
		name == "sun/java2d/Disposer" || name == "sun/java2d/pipe/Region"
}
