package linkage

import cf "github.com/gojvm/gojvm/classfile"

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
		c.followAnnotations(k, route{&k.reflected, 0, p.doubt | uncertain})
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
