package mount

import (
	"io/fs"
	"strings"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/interp/internal/natives/sourceurl"
)

// registerArchives serves the jar: URLs of Go's sources. It steps into the JDK's
// own handler, so that a URL still opens after it has been turned into text and back.
func registerArchives(r *machine.Registry) {
	r.Class("sun/net/www/protocol/jar/Handler", func(b *machine.Bindings) {
		b.Replace("openConnection(Ljava/net/URL;)Ljava/net/URLConnection;", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			if target, served := targetOf(b.VM, a.Ref(1)); served {
				return machine.Result(connect(t, a.Ref(1), target))
			}
			return t.CallOriginal(a...)
		})
	})
	// A URLClassLoader over a nested jar must open URLs, and not look for a file.
	r.Class("jdk/internal/loader/URLClassPath", func(b *machine.Bindings) {
		b.Replace("isDefaultJarHandler", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			if target, served := targetOf(b.VM, a.Ref(0)); served && !sourceurl.JavaCanRead(target.Source) {
				return heap.Bool(false), nil
			}
			return t.CallOriginal(a...)
		})
	})
	r.Class("java/net/URL$DefaultFactory", func(b *machine.Bindings) {
		b.Replace("createURLStreamHandler", func(t *machine.Thread, a machine.Args) (heap.Value, error) {
			if b.VM.GoString(a.Ref(1)) == sourceurl.Protocol {
				return machine.Result(construct(t, protocolHandler, "()V"))
			}
			return t.CallOriginal(a...)
		})
	})
	r.Class(archive, bindArchive)
}

func targetOf(vm *machine.VM, url *heap.Object) (sourceurl.Target, bool) {
	if url == nil {
		return sourceurl.Target{}, false
	}
	return sourceurl.Resolve(vm, "jar:"+vm.GoString(url.Class().Field("file").Ref(url)))
}

func connect(t *machine.Thread, url *heap.Object, target sourceurl.Target) (*heap.Object, error) {
	text := func(s string) heap.Value { return heap.Ref(t.VM().NewString(s)) }
	source, nesting := target.Source, target.Source.Nesting()
	var folder string
	var file heap.Value
	if source.File() != "" {
		if source.Kind() == classpath.JarFolder {
			folder, nesting = nesting[len(nesting)-1], nesting[:len(nesting)-1]
		}
		if len(nesting) == 0 {
			file = text(source.File())
		}
	}
	return construct(t, archiveConnection, "(Ljava/net/URL;"+strings.Repeat("Ljava/lang/String;", 4)+")V",
		heap.Ref(url), text(target.Base), text(folder), text(target.Name), file)
}

func bindArchive(b *machine.Bindings) {
	vm := b.VM
	// withEntry makes a native whose arguments are the base of a source and the name of an entry.
	withEntry := func(absent heap.Value, f func(classpath.Entry) heap.Value) machine.Native {
		return func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
			if e, found := entryOf(vm, a); found {
				return f(e), nil
			}
			return absent, nil
		}
	}
	b.Native("find", withEntry(heap.Ref(nil), func(e classpath.Entry) heap.Value { return heap.Ref(vm.NewString(e.Name())) }))
	b.Native("length", withEntry(heap.Long(-1), func(e classpath.Entry) heap.Value { return heap.Long(e.Size()) }))
	b.Native("modified", withEntry(heap.Long(0), func(e classpath.Entry) heap.Value { return heap.Long(max(e.ModTime().UnixMilli(), 0)) }))
	b.Native("read", readEntry)
	b.Native("list", func(_ *machine.Thread, a machine.Args) (heap.Value, error) {
		var names []string
		if target, open := sourceurl.Resolve(vm, vm.GoString(a.Ref(0))); open {
			entries, _ := target.Source.Entries() // JarFile.entries cannot fail
			for _, e := range entries {
				names = append(names, e.Name())
			}
		}
		return heap.Ref(vm.NewStrings(names)), nil
	})
	b.Native("allocate", func(t *machine.Thread, _ machine.Args) (heap.Value, error) {
		o, err := t.NewObject(b.Class)
		if err == nil {
			// JarFile's final methods would otherwise look for the manifest in a file.
			b.Field("hasCheckedSpecialAttributes").Set(o, heap.Bool(true))
		}
		return heap.Ref(o), err
	})
}

func entryOf(vm *machine.VM, a machine.Args) (classpath.Entry, bool) {
	target, open := sourceurl.Resolve(vm, vm.GoString(a.Ref(0)))
	if !open {
		return classpath.Entry{}, false
	}
	return target.Source.Find(vm.GoString(a.Ref(1)))
}

func readEntry(t *machine.Thread, a machine.Args) (heap.Value, error) {
	vm := t.VM()
	var data []byte
	var err error
	if e, found := entryOf(vm, a); !found {
		err = &classpath.Error{Location: vm.GoString(a.Ref(0)) + vm.GoString(a.Ref(1)), Err: fs.ErrNotExist}
	} else if !e.IsDir() {
		data, err = e.Read()
	}
	if err != nil {
		return machine.Void(asIOException(t, err))
	}
	array, err := t.NewArray(vm.ArrayOf(heap.KindByte), len(data))
	if err == nil {
		copy(array.Bytes(), data)
	}
	return heap.Ref(array), err
}
