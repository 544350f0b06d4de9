package mount

import (
	"embed"

	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/loader"
)

// After a change below java/, this compiles it into classes/.
//go:generate go test -run TestSupportClassesAreFresh -update

//go:embed classes/gojvm
var compiled embed.FS

// The support classes.
const (
	goLoader          = "gojvm/GoLoader"
	archive           = "gojvm/Archive"
	archiveEntry      = "gojvm/Archive$Entry"
	archiveConnection = "gojvm/ArchiveConnection"
	protocolHandler   = "gojvm/Handler"
)

// construct makes an instance of a support class. It first gives the bootstrap
// loader that class and those that it uses, so a program that needs none pays nothing.
func construct(t *machine.Thread, class, descriptor string, args ...heap.Value) (*heap.Object, error) {
	needed := []string{class}
	if class == archiveConnection {
		needed = append(needed, archive, archiveEntry)
	}
	boot := t.VM().System.Bootstrap()
	for _, name := range needed {
		if boot.Loaded(name) != nil {
			continue
		}
		data, err := compiled.ReadFile("classes/" + name + ".class")
		if err == nil {
			_, err = boot.Define(t.Context, name, data, loader.DefineOptions{Source: loader.Origin{Location: "gojvm"}})
		}
		if boot.Loaded(name) == nil { // another thread may have been first
			return nil, err
		}
	}
	return t.Construct(class, descriptor, args...)
}
