package linkage

import (
	"strings"

	cf "github.com/gojvm/gojvm/classfile"
)

const visibleAnnotations = "RuntimeVisibleAnnotations"

// reflect guesses what a framework does with a class that it is given the name of: it makes
// an instance, calls the annotated methods, and goes on to the classes in the annotations.
func (c *checker) reflect(k *class, p route) {
	c.arrive(&k.initialized, p)
	if k.loaded == nil {
		return
	}
	if k.loaded.CheckInstantiable() == nil {
		c.arrive(&k.created, p)
	}
	for i := range k.methods {
		n := &k.methods[i]
		if _, annotated := n.method.Member().Attribute(visibleAnnotations); annotated || n.method.Name() == "<init>" {
			c.arrive(n, p)
		}
	}
	if k.isAnnotated() {
		c.followAnnotations(k, route{&k.reflected, 0, p.doubt | reflective})
	}
}

// followAnnotations reaches the classes that k names in its annotations or has nested in it.
func (c *checker) followAnnotations(k *class, p route) {
	file := k.loaded.File()
	reflect := func(name string) {
		if other := c.locate(k.home.loader, name); other != nil && other.visible {
			c.arrive(&other.reflected, p)
		}
	}
	var visit func(value any)
	visit = func(value any) {
		switch v := value.(type) {
		case cf.Type:
			reflect(v.ClassName())
		case cf.Annotation:
			reflect(v.Type.ClassName())
			for _, element := range v.Elements {
				visit(element.Value)
			}
		case []any:
			for _, element := range v {
				visit(element)
			}
		}
	}
	annotations, _ := file.Annotations() // malformed ones fail only when they are read
	for _, a := range annotations {
		visit(a)
	}
	nested, _ := file.InnerClasses()
	for _, inner := range nested {
		if inner.Outer == k.name {
			reflect(inner.Inner)
		}
	}
}

// classConditions returns the doubt that the conditions on a class, or on those that it is nested in, put on its code.
func (c *checker) classConditions(k *class) doubt {
	d := c.conditions(k, k.loaded.File().AttributeTable)
	if i := strings.LastIndexByte(k.name, '$'); i > 0 {
		if outer := c.byClass[k.home.loader.Loaded(k.name[:i])]; outer != nil {
			d |= c.classConditions(outer)
		}
	}
	return d
}

// conditions evaluates Spring Boot's @ConditionalOnClass, which is how its configurations declare optional dependencies.
func (c *checker) conditions(k *class, annotated cf.AttributeTable) doubt {
	annotations, _ := annotated.Annotations() // malformed ones fail only when they are read
	for _, a := range annotations {
		if !strings.HasSuffix(a.Type.ClassName(), "/ConditionalOnClass") {
			continue
		}
		for _, element := range a.Elements {
			values, _ := element.Value.([]any)
			for _, value := range values {
				name, _ := value.(string)
				if t, isClass := value.(cf.Type); isClass {
					name = t.ClassName()
				}
				if _, err := k.home.loader.Load(c.ctx, cf.InternalName(name)); err != nil {
					return skipped
				}
			}
		}
	}
	return 0
}
