package loader

import (
	"bytes"
	"context"
	"slices"

	"github.com/gojvm/gojvm/classfile"
)

// A Redefinition is a new class file for a loaded class, which has passed every check.
type Redefinition struct{ pool *Pool }

// IsModifiable reports whether the class can be redefined: whether it has a class file, and is not hidden.
func (c *Class) IsModifiable() bool { return c.Pool() != nil && !c.hidden }

// Redefine links the class and checks a new class file for it, as the JVM TI's RedefineClasses
// does: code, constants and most attributes may change, and the shape of the class may not.
// A change of shape is an UnsupportedOperationException. The class stays as it is until Commit.
// The basis is what Basis will return, or nil for data. Neither slice may change afterwards.
func (c *Class) Redefine(ctx context.Context, data, basis []byte) (Redefinition, error) {
	if !c.IsModifiable() {
		return Redefinition{}, newError(UnsupportedOperationException, "%s cannot be redefined", c).between(c, nil)
	}
	if err := c.Link(ctx); err != nil {
		return Redefinition{}, err
	}
	old := c.Pool()
	next := &Pool{class: c, file: old.file, basis: basis, positions: old.positions}
	if bytes.Equal(data, old.file.Bytes()) {
		return Redefinition{next}, nil
	}
	var err error
	if next.file, err = c.loader.parse(c.name, data, false); err != nil {
		return Redefinition{}, err
	}
	if name := next.file.Name(); name != c.name {
		return Redefinition{}, &Error{Kind: NoClassDefFoundError, Message: c.name + " (wrong name: " + name + ")", Class: c.name}
	}
	change := classChange(old.file, next.file)
	if change == "" {
		next.positions, change = c.placeMethods(next.file)
	}
	if change != "" {
		return Redefinition{}, newError(UnsupportedOperationException, "class redefinition failed: attempted to %s", change).between(c, nil)
	}
	if err := c.verify(ctx, next.file, nil); err != nil {
		return Redefinition{}, err
	}
	return Redefinition{next}, nil
}

// The flags that have a meaning (JVMS tables 4.1-B, 4.5-A and 4.6-A).
const (
	classFlags  = 0x7631
	fieldFlags  = 0x50df
	methodFlags = 0x1dff
)

// classChange says, in HotSpot's words and order, what is not allowed to differ and does.
func classChange(old, next *classfile.Class) string {
	sameField := func(a, b classfile.Member) bool {
		return a.Name() == b.Name() && a.Descriptor() == b.Descriptor() && (a.Flags^b.Flags)&fieldFlags == 0
	}
	switch {
	case old.SuperName() != next.SuperName() || !slices.Equal(old.Interfaces(), next.Interfaces()):
		return "change superclass or interfaces"
	case modifiersOf(old) != modifiersOf(next):
		return "change the class modifiers"
	case !slices.Equal(relationsOf(old), relationsOf(next)):
		return "change the class NestHost, NestMembers, Record, or PermittedSubclasses attribute"
	case !slices.EqualFunc(old.Fields, next.Fields, sameField):
		return "change the schema (add/remove fields)"
	}
	return ""
}

func modifiersOf(file *classfile.Class) classfile.Flags {
	if file.Major < classfile.Java6 && file.Flags.Has(classfile.AccInterface) {
		return file.Flags&classFlags | accAbstract
	}
	return file.Flags & classFlags
}

// relationsOf lists what the attributes that bind a class to others say. The format check has refused malformed ones.
func relationsOf(file *classfile.Class) (facts []string) {
	set := func(attribute string, names []string) {
		for _, name := range slices.Sorted(slices.Values(names)) {
			facts = append(facts, attribute, name)
		}
	}
	if file.Major >= classfile.Java11 {
		if host := file.NestHost(); host != "" {
			facts = append(facts, "NestHost", host)
		}
		members, _ := file.NestMembers()
		set("NestMembers", members)
	}
	if _, isRecord := file.Attribute("Record"); isRecord && file.Major >= classfile.Java16 {
		facts = append(facts, "Record")
		components, _ := file.Record()
		for _, component := range components {
			facts = append(facts, component.Name, component.Descriptor)
		}
	}
	if file.Major >= classfile.Java17 {
		permitted, _ := file.PermittedSubclasses()
		set("PermittedSubclasses", permitted)
	}
	return facts
}

// placeMethods finds each of the class's methods in a new file, or says what has changed.
func (c *Class) placeMethods(file *classfile.Class) (positions []uint16, change string) {
	positions = make([]uint16, len(c.Methods()))
	for i := range file.Methods {
		declared := &file.Methods[i]
		switch m := c.DeclaredMethod(declared.Name(), declared.Descriptor()); {
		case m == nil:
			return nil, "add a method"
		case (m.Flags()^declared.Flags)&methodFlags&^classfile.AccNative != 0 && m.name != "<clinit>":
			return nil, "change method modifiers"
		default:
			positions[m.index] = uint16(i)
		}
	}
	if len(file.Methods) < len(positions) { // the format check has refused a method that is declared twice
		return nil, "delete a method"
	}
	return positions, ""
}
