package rewrite

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/verifier"
)

// A Hierarchy reads class files to learn how classes are related. It keeps what
// it has learned, and is safe for concurrent use.
type Hierarchy struct {
	read      func(file string) ([]byte, error)
	close     func() error
	classes   sync.Map // by name: a *class, which is nil for a missing one
	workspace verifier.Workspace
}

// NewHierarchy returns a hierarchy that gets class files, by names such as
// "java/lang/String.class", from read. For a class that is missing, the error
// must match [fs.ErrNotExist]. [classpath.Path.ReadFile] is such a function.
func NewHierarchy(read func(file string) ([]byte, error)) *Hierarchy {
	return &Hierarchy{read: read, close: func() error { return nil }}
}

// OpenHierarchy returns the hierarchy of a JDK and of a class path as given to
// "java -cp", which may be empty. A nil jdk is the one that [classpath.FindJDK] finds.
func OpenHierarchy(jdk *classpath.JDK, classPath string) (h *Hierarchy, err error) {
	if jdk == nil {
		if jdk, err = classpath.FindJDK(""); err != nil {
			return nil, err
		}
	}
	files := jdk.BootPath()
	h = &Hierarchy{read: files.ReadFile, close: files.Close}
	if jdk.Modular() {
		image, err := jdk.OpenImage()
		if err != nil {
			return nil, err
		}
		files = classpath.NewPath(classpath.Options{Release: jdk.Release})
		h.close = func() error { return errors.Join(files.Close(), image.Close()) }
		h.read = func(file string) ([]byte, error) {
			if module, ok := image.ModuleOf(path.Dir(file)); ok {
				if entry, ok := image.Find(module, file); ok {
					return entry.Read()
				}
			}
			return files.ReadFile(file)
		}
	}
	if before := len(files.Skipped()); classPath != "" {
		// java would go on without the element, but here its classes would be missed with no word of why.
		if files.AppendList(classPath); len(files.Skipped()) > before {
			return nil, errors.Join(files.Skipped()[before], h.close())
		}
	}
	return h, nil
}

// Close closes the files that [OpenHierarchy] opened.
func (h *Hierarchy) Close() error { return h.close() }

// A class is what a Hierarchy keeps of a class file.
type class struct {
	name, super string
	isInterface bool
	interfaces  []string
}

// find returns a class, or nil if it is missing. The hierarchy may be nil.
func (h *Hierarchy) find(name string) (*class, error) {
	if h == nil {
		return nil, nil
	}
	if c, ok := h.classes.Load(name); ok {
		return c.(*class), nil
	}
	file, err := h.parse(name)
	if err != nil {
		return nil, err
	}
	var c *class
	if name = strings.Clone(name); file != nil { // clones let the class files go
		c = &class{name, strings.Clone(file.SuperName()), file.Flags.Has(classfile.AccInterface), file.Interfaces()}
		for i, face := range c.interfaces {
			c.interfaces[i] = strings.Clone(face)
		}
	}
	h.classes.Store(name, c)
	return c, nil
}

// parse returns a class's file, or nil if it is missing.
func (h *Hierarchy) parse(name string) (*classfile.Class, error) {
	fileName := classfile.DecodeString(name) + ".class"
	data, err := h.read(fileName)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	file, err := classfile.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%q: %w", fileName, err)
	} else if file.Name() != name {
		return nil, fmt.Errorf("%q holds the class %q", fileName, file.Name())
	}
	return file, nil
}

// maxDepth bounds a chain of superclasses, and so ends a circular one.
const maxDepth = 4096

func tooDeep(name string) error {
	return fmt.Errorf("class %q has over %d supertypes above it, or is %w", name, maxDepth, verifier.ErrCircular)
}
