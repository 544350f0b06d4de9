package linkage

import (
	"cmp"
	"errors"
	"strings"

	cf "github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/internal/graph"
	"github.com/gojvm/gojvm/verifier"
)

// A target is the class that a fault is about, as the loader of the faulty class sees it.
type target struct {
	name        string
	found       bool
	class       *graph.Class    // nil if it is missing or the JDK's
	jdkSource   string          // if it is found in the JDK
	ofJDK       bool            // it is the JDK's, or is missing and would be
	packageHome *graph.Artifact // some holder of its package
}

type targetKey struct {
	from *loader.Loader
	name string
}

func (t *target) artifact() *Artifact {
	switch {
	case t.class != nil:
		return new(describe(t.class.Home))
	case t.jdkSource != "":
		return &Artifact{Location: t.jdkSource}
	}
	return nil
}

func (c *checker) targetOf(s *suspect) *target {
	name := cmp.Or(s.err.Target, s.err.Class, s.named, s.class.Name)
	if rejection, ok := errors.AsType[*verifier.Error](s.err); ok && c.Copies[cf.InternalName(rejection.Found)] != nil {
		name = cf.InternalName(rejection.Found)
	}
	l := s.class.Home.Loader
	if through := c.Locate(l, s.err.Class); through != nil {
		l = through.Home.Loader
	}
	key := targetKey{l, name}
	if c.targets[key] == nil {
		t := &target{name: name, class: c.Locate(l, name), packageHome: c.Packages[graph.PackageOf(name)]}
		if t.found = t.class != nil; !t.found {
			if r := l.Locate(c.ctx, name); r != nil && r.Source != nil {
				t.found, t.jdkSource = true, r.Source.Location()
			}
			t.ofJDK = t.found || t.packageHome == nil && (c.inJDKPackage(name) || droppedFromJDK(name) != "")
		}
		c.targets[key] = t
	}
	return c.targets[key]
}

func (c *checker) inJDKPackage(name string) bool {
	if image := c.System.Image(); image != nil && graph.PackageOf(name) != "" {
		if _, found := image.ModuleOf(graph.PackageOf(name)); found {
			return true
		}
	}
	return strings.HasPrefix(name, "java/") || strings.HasPrefix(name, "sun/") || strings.HasPrefix(name, "jdk/")
}

// droppedFromJDK says where a class that JDK 8 had is to be had now, or returns "".
func droppedFromJDK(name string) string {
	for _, moved := range [][2]string{
		{"javax/xml/bind/", "JAXB 2"}, {"javax/xml/ws/", "JAX-WS 2"}, {"javax/xml/soap/", "SAAJ 1"}, {"javax/jws/", "JAX-WS 2"},
		{"javax/activation/", "the Activation Framework 1"}, {"org/omg/", "a CORBA implementation"}, {"jdk/nashorn/", "Nashorn"},
	} {
		if strings.HasPrefix(name, moved[0]) {
			return moved[1]
		}
	}
	return ""
}
