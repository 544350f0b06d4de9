package interp

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/interp/internal/heap"
	"github.com/gojvm/gojvm/interp/internal/machine"
	"github.com/gojvm/gojvm/loader"
)

// An overload is one of the methods that answer to a name.
type overload struct {
	def      *loader.Method
	resolved atomic.Pointer[Method]
}

func (o *overload) isConstructor() bool { return o.def.Name() == constructorName }
func (o *overload) hasReceiver() bool   { return !o.def.IsStatic() && !o.isConstructor() }

// resolve loads the types of the parameters.
func (o *overload) resolve(t *machine.Thread, owner *Class) (*Method, error) {
	if m := o.resolved.Load(); m != nil {
		return m, nil
	}
	m := &Method{
		owner: owner, method: t.VM().Heap.MethodOf(o.def), isGeneric: o.def.Member().Signature() != "", result: heap.KindOf(string(classfile.ReturnType(o.def.Descriptor()))),
		hasReceiver: o.hasReceiver(), constructs: o.isConstructor(),
	}
	for param := range classfile.ParamTypes(o.def.Descriptor()) {
		class, err := typeIn(t, m.method.Class, param)
		if err != nil {
			return nil, err
		}
		m.params, m.variadic = append(m.params, class), class.Component != nil && o.def.Flags().Has(classfile.AccVarargs)
	}
	o.resolved.Store(m)
	return m, nil
}

// overloadsOf finds the methods with a name, which may include a descriptor. Public
// ones hide the others, so that a library's inner workings make no call ambiguous.
func (c *Class) overloadsOf(name string) []*overload {
	if known, ok := c.overloads.Load(name); ok {
		return known.([]*overload)
	}
	symbol, descriptor := classfile.EncodeString(name), ""
	if i := strings.IndexByte(symbol, '('); i >= 0 {
		symbol, descriptor = symbol[:i], strings.ReplaceAll(symbol[i:], ".", "/")
	}
	var found []*overload
	for _, class := range lineage(c.class.Def) {
		for _, def := range class.Methods() {
			if def.Name() != symbol || !c.inherits(def) || descriptor != "" && descriptor != def.Descriptor() && descriptor != paramsOf(def) {
				continue
			}
			switch i := slices.IndexFunc(found, func(o *overload) bool { return paramsOf(o.def) == paramsOf(def) }); {
			case i < 0:
				found = append(found, &overload{def: def})
			case found[i].def.Flags().Has(classfile.AccBridge) && !def.Flags().Has(classfile.AccBridge):
				found[i].def = def
			}
		}
	}
	found = preferring(found, func(m *loader.Method) bool { return m.Flags().Has(classfile.AccPublic) })
	if descriptor == "" {
		found = preferring(found, func(m *loader.Method) bool { return !c.isBridged(m) })
	}
	if len(found) > 0 {
		c.overloads.Store(name, found)
	}
	return found
}

func preferring(all []*overload, better func(*loader.Method) bool) []*overload {
	if some := slices.DeleteFunc(slices.Clone(all), func(o *overload) bool { return !better(o.def) }); len(some) > 0 {
		return some
	}
	return all
}

// isBridged reports whether m is the erased form of a generic method that the
// class has with more precise parameters, as String has compareTo.
func (c *Class) isBridged(m *loader.Method) bool {
	bridge := c.class.Def.LookupMethod(m.Name(), m.Descriptor())
	if bridge == nil || !bridge.Flags().Has(classfile.AccBridge) {
		return false
	}
	code, _ := bridge.Member().Code()
	for in, err := range code.Instructions() {
		if err == nil && in.Op >= classfile.OpInvokevirtual && in.Op <= classfile.OpInvokeinterface {
			target := bridge.Class().File().Pool.MemberRef(in.Index)
			return target.Name == bridge.Name() && !strings.HasPrefix(target.Descriptor, paramsOf(bridge))
		}
	}
	return false
}

func paramsOf(m *loader.Method) string {
	return strings.TrimSuffix(m.Descriptor(), string(classfile.ReturnType(m.Descriptor())))
}

// inherits reports whether a method of c's lineage can be called through c (JLS §8.4.8).
func (c *Class) inherits(m *loader.Method) bool {
	own := m.Class() == c.class.Def
	return isReachable(m.Class(), m.Flags()) && m.Name() != "<clinit>" &&
		(own || m.Name() != constructorName && (!m.IsStatic() || !m.Class().IsInterface()))
}

func namesOf(overloads []*overload) (names []string) {
	for _, o := range overloads {
		names = append(names, o.String())
	}
	return names
}

// String is the name by which the method can be asked for.
func (o *overload) String() string { return classfile.DecodeString(o.def.Name() + o.def.Descriptor()) }

func (c *Class) noSuchMethod(name, sort string) error {
	bare, _, _ := strings.Cut(name, "(")
	return &MemberError{Class: c.String(), Member: name, Candidates: namesOf(c.overloadsOf(bare)), sort: sort + "method"}
}

// A candidate is a method that can take a call's arguments.
type candidate struct {
	*overload
	method *Method
	fits   []fit
}

func (c candidate) phase() fit {
	if len(c.fits) == 0 {
		return exact
	}
	phase := slices.Max(c.fits).phase()
	if phase == adapted && c.gathers() {
		return adaptedAndGathered
	}
	return phase
}

func (c candidate) gathers() bool { return slices.Contains(c.fits, gathered) }

// suitsAsWellAs is the "more specific" of JLS §15.12.2.5, for methods of one phase.
func (c candidate) suitsAsWellAs(other candidate) bool {
	gather := c.gathers()
	for i, f := range c.fits {
		mine, theirs := c.method.param(i, gather), other.method.param(i, gather)
		if f > other.fits[i] || f == other.fits[i] && f != gathered && !mine.IsSubtypeOf(theirs) {
			return false
		}
	}
	return true
}

// choose picks the method for a call much as javac does (JLS §15.12.2).
func (c *Class) choose(t *machine.Thread, name string, hasReceiver bool, args []any) (*Method, error) {
	found := c.overloadsOf(name)
	if wrongSort := func(o *overload) bool { return o.hasReceiver() != hasReceiver }; slices.ContainsFunc(found, wrongSort) {
		found = slices.DeleteFunc(slices.Clone(found), wrongSort)
	}
	switch {
	case len(found) == 0 && name == constructorName:
		return nil, &MemberError{Class: c.String(), Member: name}
	case len(found) == 0:
		return nil, c.noSuchMethod(name, staticOrInstance(!hasReceiver)+" ")
	case len(found) == 1:
		return found[0].resolve(t, c)
	}
	var best []candidate
	refusals := make([]error, len(found))
	for i, o := range found {
		next := candidate{overload: o}
		if next.method, refusals[i] = o.resolve(t, c); refusals[i] == nil {
			_, next.fits, refusals[i] = next.method.arrange(t, args)
		}
		switch err := refusals[i]; {
		case isMismatch(err) || errors.Is(err, loader.ErrLinkage): // the types of an overload may be from a jar that is optional
		case err != nil:
			return nil, err
		case len(best) == 0 || next.phase() < best[0].phase():
			best = append(best[:0], next)
		case next.phase() == best[0].phase():
			best = append(best, next)
		}
	}
	if len(best) == 0 {
		var text strings.Builder
		for i, o := range found {
			fmt.Fprintf(&text, "\n\t%s: %v", o, refusals[i])
		}
		return nil, mismatchf("no %s.%s takes (%s):%s", c, name, describeAll(args), &text)
	}
	var unbeaten []*overload
	for _, one := range best {
		if !slices.ContainsFunc(best, func(other candidate) bool { return other.suitsAsWellAs(one) && !one.suitsAsWellAs(other) }) {
			unbeaten = append(unbeaten, one.overload)
		}
	}
	if len(unbeaten) != 1 {
		return nil, &AmbiguityError{c.String(), name, namesOf(unbeaten), "(" + describeAll(args) + ")"}
	}
	return unbeaten[0].resolve(t, c)
}

func describeAll(args []any) string {
	types := make([]string, len(args))
	for i, arg := range args {
		types[i] = describe(arg)
	}
	return strings.Join(types, ", ")
}

// describe names an argument's type for messages.
func describe(arg any) string {
	switch arg := arg.(type) {
	case nil:
		return "nil"
	case Value:
		return arg.describe()
	}
	return fmt.Sprintf("%T", arg)
}
