package interp

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/loader"
)

// A property is a field of a struct, and the members of a class that answer to it.
type property struct {
	reflect.StructField
	javaName string
	getter   *overload
	setters  []*overload
	field    *loader.Field
}

// propertiesOf pairs the exported fields of a struct with members, by names that are equal but for case.
func (c *Class) propertiesOf(typ reflect.Type) []property {
	if known, ok := c.properties.Load(typ); ok {
		return known.([]property)
	}
	var properties []property
	for _, f := range reflect.VisibleFields(typ) {
		if name := cmp.Or(f.Tag.Get("java"), f.Name); f.IsExported() && name != "-" && !isFlattened(f) && !inSkipped(typ, f) {
			p := property{StructField: f, javaName: classfile.EncodeString(name)}
			p.findMembers(c)
			properties = append(properties, p)
		}
	}
	c.properties.Store(typ, properties)
	return properties
}

// isFlattened reports whether the fields of an embedded struct count in its place.
func isFlattened(f reflect.StructField) bool {
	return f.Anonymous && f.Type.Kind() == reflect.Struct && f.Tag.Get("java") == ""
}

// inSkipped reports whether a promoted field is within one that is not flattened.
func inSkipped(typ reflect.Type, f reflect.StructField) bool {
	for i := 1; i < len(f.Index); i++ {
		if !isFlattened(typ.FieldByIndex(f.Index[:i])) {
			return true
		}
	}
	return false
}

func (p *property) findMembers(c *Class) {
	for _, class := range lineage(c.class.Def) {
		for _, m := range class.Methods() {
			is := func(prefix string) bool { return strings.EqualFold(m.Name(), prefix+p.javaName) }
			switch params := countParams(m.Descriptor()); {
			case m.IsStatic() || !m.Flags().Has(classfile.AccPublic):
			case params == 1 && is("set") && !c.isBridged(m):
				p.setters = append(p.setters, &overload{def: m})
			case params == 0 && classfile.ReturnType(m.Descriptor()) != "V" && p.getter == nil && (is("get") || is("is") || is("")):
				p.getter = &overload{def: m}
			}
		}
		for _, f := range class.Fields() {
			if p.field == nil && !f.IsStatic() && strings.EqualFold(f.Name(), p.javaName) && isReachable(class, f.Flags()) {
				p.field = f
			}
		}
	}
}

// structure makes a record with its canonical constructor, or a bean with its setters and fields.
func (im importer) structure(x reflect.Value, to javaType) (heap.Value, error) {
	if to.Super == nil || to.Component != nil || to.Def.Flags().Has(classfile.AccAbstract|classfile.AccInterface) {
		return heap.Value{}, errNoAdapter
	}
	c := im.vm.classOf(to.Class)
	properties := c.propertiesOf(x.Type())
	if len(properties) == 0 {
		return heap.Value{}, errNoAdapter
	}
	if to.Super.Def.Name() == "java/lang/Record" {
		return im.record(x, to, properties)
	}
	constructors := c.overloadsOf(constructorName + "()V")
	if len(constructors) == 0 {
		return heap.Value{}, mismatchf("%s does not fit %s, which is no record and has no constructor without parameters", x.Type(), c)
	}
	bean, err := im.callWith(constructors[0], to, heap.Value{})
	for _, p := range properties {
		if err == nil {
			err = inPart(im.setProperty(bean, to, p, x.FieldByIndex(p.Index)), "field %s", p.Name)
		}
	}
	return bean, err
}

func (im importer) setProperty(bean heap.Value, to javaType, p property, x reflect.Value) (err error) {
	for _, setter := range p.setters {
		if _, err = im.callWith(setter, to, bean, x); !isMismatch(err) || isTooDeep(err) {
			return err
		}
	}
	if err != nil || p.field == nil || p.field.Flags().Has(classfile.AccFinal) {
		return cmp.Or(err, mismatchf("%s has no setter or field for it", nameOf(to.Class)))
	}
	f := im.vm.machine.Heap.FieldOf(p.field)
	declared, err := fieldType(im.t, to, f)
	if err != nil {
		return err
	}
	declared.isElement = true
	v, _, err := im.convert(x, declared)
	if err == nil && !im.trial {
		f.Set(bean.Ref, v)
	}
	return err
}

func (im importer) record(x reflect.Value, to javaType, properties []property) (heap.Value, error) {
	components, _ := to.Def.File().Record()
	var args []reflect.Value
	descriptor, unused := "", slices.Clone(properties)
	for _, component := range components {
		i := slices.IndexFunc(unused, func(p property) bool { return strings.EqualFold(p.javaName, component.Name) })
		if i < 0 {
			return heap.Value{}, mismatchf("%s has no field for the component %s of %s", x.Type(), classfile.DecodeString(component.Name), nameOf(to.Class))
		}
		args, descriptor, unused = append(args, x.FieldByIndex(unused[i].Index)), descriptor+component.Descriptor, slices.Delete(unused, i, i+1)
	}
	if len(unused) > 0 {
		return heap.Value{}, mismatchf("%s has no component for the field %s of %s", nameOf(to.Class), unused[0].Name, x.Type())
	}
	constructors := im.vm.classOf(to.Class).overloadsOf(classfile.DecodeString(constructorName + "(" + descriptor + ")V"))
	if len(constructors) == 0 {
		return heap.Value{}, errNoAdapter
	}
	return im.callWith(constructors[0], to, heap.Value{}, args...)
}

// callWith converts the arguments of a constructor or a setter and, unless this is a trial, calls it.
func (im importer) callWith(o *overload, owner javaType, receiver heap.Value, args ...reflect.Value) (heap.Value, error) {
	m, err := o.resolve(im.t, im.vm.classOf(owner.Class))
	if err != nil {
		return heap.Value{}, err
	}
	types, err := paramTypes(im.t, owner, m)
	if err != nil {
		return heap.Value{}, err
	}
	values := []heap.Value{receiver}
	for i, x := range args {
		types[i].isElement = true
		v, _, err := im.convert(x, types[i])
		if err != nil && m.constructs {
			components, _ := owner.Def.File().Record()
			err = inPart(err, "component %s", classfile.DecodeString(components[i].Name))
		}
		if err != nil {
			return v, err
		}
		values = append(values, v)
	}
	if im.trial {
		return heap.Value{}, nil
	}
	made, err := m.run(im.t, values)
	return heap.Ref(made.ref), err
}

func (ex exporter) storeStruct(v Value, to reflect.Value) error {
	properties := v.Class().propertiesOf(to.Type())
	if len(properties) == 0 {
		return errNoAdapter
	}
	return ex.inJava(v, func(ex exporter, _ *jdkCalls) error {
		for _, p := range properties {
			part, err := ex.property(v, p)
			if err == nil {
				err = ex.store(part, to.FieldByIndex(p.Index))
			}
			if err != nil {
				return inPart(err, "field %s", p.Name)
			}
		}
		return nil
	})
}

func (ex exporter) property(v Value, p property) (Value, error) {
	switch {
	case p.getter != nil:
		m, err := p.getter.resolve(ex.t, v.Class())
		if err != nil {
			return Value{}, err
		}
		return m.run(ex.t, []heap.Value{heap.Ref(v.ref)})
	case p.field != nil:
		f := ex.vm.machine.Heap.FieldOf(p.field)
		return ex.vm.wrap(f.Get(v.ref), f.Kind), nil
	}
	return Value{}, mismatchf("%s has no getter or field for it", v.describe())
}
