package linkage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	cf "github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/loader"
)

// This file turns faults into findings, and decides which are errors.

// A judge holds what judging many faults has in common.
type judge struct {
	*checker
	probed   map[string]bool // the families of missing classes that the application asks for by name
	reported map[faultKey]int
	targets  map[targetKey]*target
}

// A faultKey identifies the faults that make one finding.
type faultKey struct {
	class                *class
	in                   *node
	kind, target, member string
}

func (c *checker) add(f Finding) {
	f.Severity = Error
	if f.Excuse != "" {
		f.Severity = Warning
	}
	c.report.Findings = append(c.report.Findings, f)
}

func (c *checker) reportFaults() {
	j := &judge{checker: c, probed: map[string]bool{}, reported: map[faultKey]int{}, targets: map[targetKey]*target{}}
	for _, k := range c.classes {
		for _, name := range k.probes {
			j.probed[familyOf(name)] = true
		}
	}
	for _, k := range c.classes {
		if k.err != nil {
			j.reportClass(k)
		}
		for _, f := range k.faults {
			j.reportInstruction(k, f)
		}
		if k.reflected.reached && k.err == nil {
			j.reportSignatures(k)
		}
	}
	for _, f := range c.undispatched {
		j.reportDispatch(f)
	}
	for _, k := range c.classes {
		if k.role == own && k.loaded != nil && k.loaded.CheckInstantiable() == nil && len(k.loaded.Assumptions()) == 0 {
			j.reportUnimplemented(k)
		}
	}
}

// A suspect is a fault with its circumstances.
type suspect struct {
	class       *class
	in          *node // the method at fault, if one is
	pc          int
	named       string // the class through which it meets the error, if any
	err         *loader.Error
	reached     bool
	doubt       doubt
	via         route
	declaration fmt.Stringer // the member whose declaration is at fault, if that is so
	excuse      string       // overrules the usual judgement
}

func (j *judge) reportClass(k *class) {
	n := &k.resolved
	if k.loaded != nil {
		n = &k.initialized // linking comes no sooner
	}
	j.reportSuspect(suspect{class: k, err: k.err, reached: n.reached, doubt: n.doubt, via: n.via})
}

func (j *judge) reportInstruction(k *class, f fault) {
	s := suspect{class: k, in: f.in, pc: f.pc, named: f.named, err: f.err, doubt: f.in.doubt | f.doubt}
	s.reached = f.in.reached && (k.err == nil || k.role == own)
	if k.role != own {
		s.via = f.in.via
	}
	j.reportSuspect(s)
}

// reportSignatures reports the classes that only the declarations of k's members name.
// Linking leaves those alone, but reflection loads them all when it lists the members.
func (j *judge) reportSignatures(k *class) {
	seen := map[cf.Type]bool{}
	need := func(t cf.Type, member fmt.Stringer) {
		if !t.IsReference() || seen[t] {
			return
		}
		seen[t] = true
		if _, err := k.loaded.Need(j.ctx, t.ClassName()); err != nil {
			j.reportSuspect(suspect{
				class: k, err: asLoaderError(err), reached: true, doubt: k.reflected.doubt, via: k.reflected.via,
				declaration: member,
			})
		}
	}
	for _, m := range k.loaded.Methods() {
		for t := range cf.ParamTypes(m.Descriptor()) {
			need(t, m)
		}
		need(cf.ReturnType(m.Descriptor()), m)
		thrown, _ := m.Member().Exceptions() // the format check has refused a malformed list
		for _, name := range thrown {
			need(cf.TypeOfClass(name), m)
		}
	}
	for _, f := range k.loaded.Fields() {
		need(cf.Type(f.Descriptor()), f)
	}
}

func (j *judge) reportDispatch(f dispatchFault) {
	created := f.receiver.created
	s := suspect{class: created.class, err: f.err, reached: true, doubt: f.call.local | created.doubt&uncertain, via: f.call.via}
	if l := f.receiver.lambda; l != nil {
		s.in, s.pc = l.in, l.pc
		lambdaError := *f.err
		lambdaError.Message = strings.Replace(f.err.Message, "Receiver class "+l.face.String(), "Receiver class "+binary(s.class.name)+"$$Lambda", 1)
		s.err = &lambdaError
	}
	j.reportSuspect(s)
}

// reportUnimplemented reports the abstract methods that one of the application's classes leaves, and no call was seen to reach.
func (j *judge) reportUnimplemented(k *class) {
	check := func(super *loader.Class) {
		for _, m := range super.Methods() {
			if m.IsStatic() || m.Flags().Has(cf.AccPrivate) || !super.IsInterface() && !m.Flags().Has(cf.AccAbstract) || isObjectMethod(m.Name()) && j.system.JDK() == nil {
				continue
			}
			if _, err := (callee{super, m, super.IsInterface()}).selectIn(k.loaded); err != nil {
				s := suspect{class: k, err: asLoaderError(err), reached: true}
				// The JDK and a container call into the application from code that it does not lead to.
				if super.Loader() == k.home.loader {
					s.excuse = "the application does not reach a call of this method"
				}
				if !j.hasReportOn(k, m) {
					j.reportSuspect(s)
				}
			}
		}
	}
	for super := k.loaded.Super(); super != nil; super = super.Super() {
		check(super)
	}
	for _, face := range k.loaded.AllInterfaces() {
		check(face)
	}
}

func (j *judge) hasReportOn(k *class, m *loader.Method) bool {
	_, found := j.reported[faultKey{class: k, member: m.Name() + m.Descriptor()}]
	return found
}

func (j *judge) reportSuspect(s suspect) {
	t := j.targetOf(s)
	f := Finding{
		Error: s.err.Kind, Class: binary(s.class.name), Target: binary(t.name), Message: cf.DecodeString(s.err.Message),
		From: s.class.home.Artifact, To: t.artifact(), Excuse: cmp.Or(s.excuse, j.excuse(s, t)),
	}
	if f.Member = cf.DecodeString(s.err.Member + s.err.Descriptor); f.Member != "" && s.err.Descriptor[0] != '(' {
		f.Member = cf.DecodeString(s.err.Member + ":" + s.err.Descriptor)
	}
	// One finding stands for a method's repeats of a fault, and the first that is an error takes precedence.
	key := faultKey{s.class, s.in, f.Error, f.Target, f.Member}
	if s.in == nil && f.Member != "" {
		key = faultKey{class: s.class, member: s.err.Member + s.err.Descriptor}
	}
	earlier, repeated := j.reported[key]
	if repeated && (f.Excuse != "" || j.report.Findings[earlier].Severity == Error) {
		return
	}
	if s.in != nil {
		f.At = new(s.in.frame(s.pc))
	}
	if s.reached {
		f.Chain = slices.DeleteFunc(chain(s.via), func(frame Frame) bool { return frame == Frame{Class: f.Class} })
	}
	f.Cause, f.Hint = j.explain(s, t)
	if s.declaration != nil && f.Hint == "" {
		f.Hint = "reflection on the class loads what the declaration of " + cf.DecodeString(s.declaration.String()) + " names"
	}
	if repeated {
		f.Severity = Error
		j.report.Findings[earlier] = f
		return
	}
	j.reported[key] = len(j.report.Findings)
	j.add(f)
}

// excuse says why a fault is only a warning, or returns "" for an error.
func (j *judge) excuse(s suspect, t *target) string {
	missing := s.err.Kind == loader.NoClassDefFoundError && !t.found
	imported, importedAsOptional := s.class.home.imports(packageOf(t.name))
	switch {
	case !s.reached:
		return "the application does not reach it"
	case s.doubt&unmet != 0:
		return "it is under a @ConditionalOnClass that does not hold"
	case s.doubt.catches(s.err.Kind):
		return "a handler catches this error"
	case s.err.Kind == loader.AbstractMethodError && s.class.isClojure():
		return "Clojure lets a type leave out methods of its interfaces"
	case s.declaration != nil && s.class.role == own && !s.class.isAnnotated():
		return "it fails only if the members of the class are listed by reflection"
	case missing && (s.class.role == own || s.doubt&conditional != 0) && importedAsOptional:
		return "the manifest of " + s.class.home.String() + " imports the package as optional"
	case s.class.role == own && missing && j.probed[familyOf(t.name)] && s.doubt&conditional != 0 && t.packageHome == nil:
		return "the application tests for this library by name"
	case s.class.role == own || s.doubt&uncertain == 0:
		return ""
	case t.ofJDK && s.doubt&(switched|guessed) != 0:
		return "the library may well choose other code on this JDK"
	case t.ofJDK:
		return ""
	case missing && familyOf(t.name) == familyOf(s.class.name) && s.doubt&switched == 0 && (imported || s.doubt&guessed == 0):
		return "" // another jar of the same project, which nothing marks as optional
	case missing && t.packageHome == nil:
		return "it looks like an optional dependency: the library uses it only under some condition"
	case s.err.Kind == loader.SecurityException:
		return "it depends on which class of the package is loaded first"
	}
	return ""
}
