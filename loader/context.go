package loader

import "context"

// maxDepth limits how deeply loads nest, and so how many superclasses a class has.
// HotSpot's default stack runs out at about the same depth.
const maxDepth = 2048

// A definition is a context that records a class whose supertypes are being loaded.
// Keeping this in the context, not in the loader, lets threads load without waiting for each other.
type definition struct {
	context.Context
	outer *definition
	class *Class
	depth int
}

type definitionKey struct{}

func (d *definition) Value(key any) any {
	if key == (definitionKey{}) {
		return d
	}
	return d.Context.Value(key)
}

// enterDefinition fails if c is already being defined further up the stack, which makes it its own supertype.
func enterDefinition(ctx context.Context, c *Class) (context.Context, error) {
	outer, _ := ctx.Value(definitionKey{}).(*definition)
	d := &definition{Context: ctx, outer: outer, class: c}
	for ; outer != nil; outer = outer.outer {
		if outer.class.loader == c.loader && outer.class.name == c.name {
			return nil, newError(ClassCircularityError, "%s", c.name).between(c, d.outer.class)
		}
		d.depth++
	}
	if d.depth >= maxDepth {
		return nil, tooDeep(c.name, true)
	}
	return d, nil
}

// needSupertype also finds a circle that two threads have entered at different classes. Each would
// otherwise wait for ever, in a loader written in Java, for the lock that the other has on a name.
func (c *Class) needSupertype(ctx context.Context, name string) (*Class, error) {
	l := c.loader
	if !l.system.live || l.isBuiltIn() || c.hidden || l.Loaded(name) != nil {
		return c.need(ctx, name)
	}
	l.extending.Store(c.name, name)
	defer l.extending.Delete(c.name)
	next, extends := l.extending.Load(name)
	for steps := 0; extends && next != c.name && steps < maxDepth; steps++ {
		next, extends = l.extending.Load(next)
	}
	if next == c.name && !isBeingDefined(ctx, l, name) {
		return nil, newError(ClassCircularityError, "%s", c.name).between(c, c)
	}
	return c.need(ctx, name)
}

func isBeingDefined(ctx context.Context, l *Loader, name string) bool {
	d, _ := ctx.Value(definitionKey{}).(*definition)
	for d != nil && (d.class.loader != l || d.class.name != name) {
		d = d.outer
	}
	return d != nil
}

func tooDeep(name string, nested bool) error {
	err := newError(StackOverflowError, "class %s lies more than %d levels deep in a hierarchy", dotted(name), maxDepth)
	err.Class, err.nested = name, nested
	return err
}
