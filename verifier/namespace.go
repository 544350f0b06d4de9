package verifier

import (
	"errors"
	"fmt"
	"strings"

	"github.com/gojvm/gojvm/classfile"
)

// A Namespace makes hierarchies for a tool that has class files and no need of
// class loaders. It takes the classes as they come, as if one loader defined
// them all; the loader package also applies the JVM's rules for inheriting.
//
// It keeps the classes that it has read, and is not safe for concurrent use.
type Namespace struct {
	read    func(name string) ([]byte, error)
	classes map[string]*fileClass // nil while a class's supertypes are being read
}

// NewNamespace returns a namespace that gets the bytes of a class, given a name
// such as java/lang/String, from read. Its errors are returned unchanged.
func NewNamespace(read func(name string) ([]byte, error)) *Namespace {
	return &Namespace{read: read, classes: map[string]*fileClass{}}
}

// Hierarchy reads the supertypes of a class and returns the hierarchy to verify
// it in. There the class takes the place of any other with its name.
func (n *Namespace) Hierarchy(file *classfile.Class) (Hierarchy, error) {
	self, err := n.define(file)
	if err != nil {
		return nil, err
	}
	for super := self.super; super != nil; super = super.super {
		if super.name == self.name {
			return nil, circularity(self.name)
		}
	}
	return &fileHierarchy{n, self}, nil
}

// ErrCircular is matched by the error for a class that is among its own supertypes.
var ErrCircular = errors.New("its own supertype")

func circularity(name string) error { return fmt.Errorf("class %q is %w", name, ErrCircular) }

func (n *Namespace) load(name string) (*fileClass, error) {
	if class, known := n.classes[name]; class != nil {
		return class, nil
	} else if known {
		return nil, circularity(name)
	}
	data, err := n.read(name)
	if err != nil {
		return nil, err
	}
	file, err := classfile.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("class %q: %w", name, err)
	} else if file.Name() != name {
		return nil, fmt.Errorf("class %q: its file holds %q", name, file.Name())
	}
	n.classes[name] = nil
	class, err := n.define(file)
	delete(n.classes, name)
	if err == nil {
		n.classes[class.name] = class
	}
	return class, err
}

func (n *Namespace) define(file *classfile.Class) (class *fileClass, err error) {
	class = &fileClass{name: file.Name(), file: file, interfaces: make([]*fileClass, file.NumInterfaces())}
	for i, name := range file.Interfaces() {
		if class.interfaces[i], err = n.load(name); err != nil {
			return nil, err
		}
	}
	if file.Super != 0 {
		class.super, err = n.load(file.SuperName())
	}
	return class, err
}

type fileHierarchy struct {
	namespace *Namespace
	self      *fileClass
}

func (h *fileHierarchy) Self() Class { return fileView{h.self, h.self} }

func (h *fileHierarchy) Load(name string) (Class, error) {
	class, err := h.namespace.load(name)
	if err != nil {
		return nil, err
	}
	return fileView{self: h.self}.of(class), nil
}

type fileClass struct {
	name       string
	file       *classfile.Class
	super      *fileClass
	interfaces []*fileClass
}

// A fileView presents a class to the verifier of self.
type fileView struct{ class, self *fileClass }

func (v fileView) of(class *fileClass) Class {
	switch {
	case class == nil:
		return nil
	case class.name == v.self.name:
		return fileView{v.self, v.self}
	}
	return fileView{class, v.self}
}

func (v fileView) Name() string      { return v.class.name }
func (v fileView) IsInterface() bool { return v.class.file.Flags.Has(classfile.AccInterface) }
func (v fileView) Superclass() Class { return v.of(v.class.super) }

func (v fileView) Interfaces() []Class {
	views := make([]Class, len(v.class.interfaces))
	for i, face := range v.class.interfaces {
		views[i] = v.of(face)
	}
	return views
}

func (v fileView) Member(name, descriptor string) (classfile.Flags, bool) {
	find := v.class.file.Field
	if strings.HasPrefix(descriptor, "(") {
		find = v.class.file.Method
	}
	if member := find(name, descriptor); member != nil {
		return member.Flags, true
	}
	return 0, false
}

func (v fileView) SamePackage(other Class) bool {
	packageOf := func(name string) string { return name[:strings.LastIndexByte(name, '/')+1] }
	return packageOf(v.Name()) == packageOf(other.Name())
}
