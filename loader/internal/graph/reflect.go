package graph

import (
	"slices"
	"strings"

	cf "github.com/gojvm/gojvm/classfile"
)

const visibleAnnotations = "RuntimeVisibleAnnotations"

// reflect guesses what a framework does with a class that it is given the name of: it makes
// an instance, calls the annotated methods, and goes on to the classes in the annotations.
func (s *Search) reflect(k *Class, p Route) {
	s.arrive(&k.Initialized, p)
	if k.Loaded == nil {
		return
	}
	if k.Loaded.CheckInstantiable() == nil {
		s.arrive(&k.Created, p)
	}
	for i := range k.Methods {
		n := &k.Methods[i]
		_, isAnnotated := n.Method.Member().Attribute(visibleAnnotations)
		if name := n.Method.Name(); isAnnotated || name == "<init>" || name == "provider" && n.Method.IsStatic() { // ServiceLoader's factory
			s.arrive(n, p)
		}
	}
	if k.IsAnnotated() {
		s.followAnnotations(k, Route{&k.Reflected, 0, p.Doubt | annotated})
	}
}

// followAnnotations reaches the classes that k names in its annotations, has scanned for, or has nested in it.
func (s *Search) followAnnotations(k *Class, p Route) {
	reflect := func(name string, extra Doubt) {
		if other := s.visible(k.Home.Loader, name); other != nil {
			s.arrive(&other.Reflected, Route{p.From, 0, p.Doubt | extra})
		}
	}
	var visit func(value any, extra Doubt)
	visit = func(value any, extra Doubt) {
		switch v := value.(type) {
		case cf.Type:
			reflect(v.ClassName(), extra)
		case cf.Annotation:
			reflect(v.Type.ClassName(), extra)
			if !strings.HasPrefix(simpleName(v), "Import") { // any other may name a class only to test for it, or to leave it out
				extra |= Inferred
			}
			for _, element := range v.Elements {
				visit(element.Value, extra)
			}
			for _, pkg := range s.scannedPackages(k, v) {
				s.scanPackage(k, pkg, p)
			}
		case []any:
			for _, element := range v {
				visit(element, extra)
			}
		}
	}
	file := k.Loaded.File()
	annotations, _ := file.Annotations() // malformed ones fail only when they are read
	for _, a := range annotations {
		visit(a, 0)
	}
	nested, _ := file.InnerClasses()
	for _, inner := range nested {
		if inner.Outer == k.Name {
			reflect(inner.Inner, Inferred)
		}
	}
}

func simpleName(a cf.Annotation) string {
	name := a.Type.ClassName()
	return name[strings.LastIndexAny(name, "/$")+1:]
}

// valuesOf returns the class names and texts among the elements of an annotation.
func valuesOf(a cf.Annotation, elements ...string) (names []string, isClass []bool) {
	for _, element := range a.Elements {
		values, _ := element.Value.([]any)
		for _, value := range values {
			if text, isText := value.(string); isText && slices.Contains(elements, element.Name) {
				names, isClass = append(names, cf.InternalName(text)), append(isClass, false)
			} else if t, isType := value.(cf.Type); isType && slices.Contains(elements, element.Name) {
				names, isClass = append(names, t.ClassName()), append(isClass, true)
			}
		}
	}
	return names, isClass
}

// metaAnnotations returns the annotations on an annotation's type.
func (g *Graph) metaAnnotations(on *Class, a cf.Annotation) (all []cf.Annotation) {
	if declared := g.visible(on.Home.Loader, a.Type.ClassName()); declared != nil && declared.Loaded != nil {
		all, _ = declared.Loaded.File().Annotations() // malformed ones fail only when they are read
	}
	return all
}

// scannedPackages returns the packages in which an annotation such as @ComponentScan has a framework look for classes.
func (g *Graph) scannedPackages(k *Class, a cf.Annotation) []string {
	scans := func(a cf.Annotation) bool { return strings.HasSuffix(simpleName(a), "Scan") }
	if k.Loaded.Flags().Has(cf.AccAnnotation) || !scans(a) && !slices.ContainsFunc(g.metaAnnotations(k, a), scans) {
		return nil
	}
	packages, isClass := valuesOf(a, "value", "basePackages", "basePackageClasses", "scanBasePackages", "scanBasePackageClasses")
	for i := range packages {
		if isClass[i] {
			packages[i] = PackageOf(packages[i])
		}
	}
	if packages == nil {
		return []string{PackageOf(k.Name)}
	}
	return packages
}

// scanPackage reaches the components in and below a package: the classes with an annotation that is itself marked as one.
func (s *Search) scanPackage(from *Class, pkg string, p Route) {
	for _, k := range s.Classes {
		if k.Home.Loader != from.Home.Loader || !strings.HasPrefix(k.Name, pkg+"/") || !k.IsAnnotated() || k.Loaded.IsInterface() {
			continue
		}
		annotations, _ := k.Loaded.File().Annotations() // malformed ones fail only when they are read
		if slices.ContainsFunc(annotations, func(a cf.Annotation) bool { return s.isComponent(k, a, 0) }) {
			s.arrive(&k.Reflected, p)
		}
	}
}

func (g *Graph) isComponent(on *Class, a cf.Annotation, depth int) bool {
	const deepest = 3
	name := simpleName(a)
	return name == "Component" || name == "Named" ||
		depth < deepest && slices.ContainsFunc(g.metaAnnotations(on, a), func(meta cf.Annotation) bool { return g.isComponent(on, meta, depth+1) })
}

// inheritConditions puts the conditions on each class also on those that are nested in it.
func (g *Graph) inheritConditions() {
	for _, k := range slices.SortedFunc(slices.Values(g.Classes), func(a, b *Class) int { return len(a.Name) - len(b.Name) }) {
		if i := strings.LastIndexByte(k.Name, '$'); i > 0 {
			if outer := g.visible(k.Home.Loader, k.Name[:i]); outer != nil {
				k.doubt |= outer.doubt
			}
		}
	}
}

// conditions returns the doubt that annotations such as Spring's @Conditional put on a class or method.
// Only those that test for classes can be evaluated.
func (g *Graph) conditions(k *Class, on cf.AttributeTable) (d Doubt) {
	if _, isAnnotated := on.Attribute(visibleAnnotations); !isAnnotated {
		return 0
	}
	isCondition := func(a cf.Annotation) bool { return strings.HasPrefix(simpleName(a), "Conditional") }
	missing := func(name string) bool {
		_, err := k.Home.Loader.Load(g.ctx, name)
		if err != nil && len(g.Copies[name]) == 0 {
			k.Probes = append(k.Probes, name)
		}
		return err != nil
	}
	annotations, _ := on.Annotations() // malformed ones fail only when they are read
	for _, a := range annotations {
		names, _ := valuesOf(a, "value", "name", "type", "classes")
		switch name := simpleName(a); {
		case name == "ConditionalOnClass" || name == "Requires" && slices.ContainsFunc(a.Elements, func(e cf.Element) bool { return e.Name == "classes" }):
			if slices.ContainsFunc(names, missing) {
				return skipped
			}
		case name == "ConditionalOnMissingClass":
			if slices.ContainsFunc(names, func(name string) bool { return !missing(name) }) {
				return skipped
			}
		case isCondition(a) || name == "Requires" || slices.ContainsFunc(g.metaAnnotations(k, a), isCondition):
			d = Undecided | Conditional
		}
	}
	return d
}

// IsConditional reports whether the class, or one that it is nested in, has a condition that could not be evaluated.
func (k *Class) IsConditional() bool { return k.doubt&Undecided != 0 }
