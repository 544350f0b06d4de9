package linkage

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	cf "github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/osgi"
	"github.com/gojvm/gojvm/verifier"
)

// A target is the class that a fault is about, as the loader of the faulty class sees it.
type target struct {
	name        string
	found       bool
	class       *class    // nil if it is missing or the JDK's
	jdkSource   string    // if it is found in the JDK
	ofJDK       bool      // it is the JDK's, or is missing and would be
	packageHome *artifact // some holder of its package
}

type targetKey struct {
	from *loader.Loader
	name string
}

func (t *target) artifact() *Artifact {
	switch {
	case t.class != nil:
		return &t.class.home.Artifact
	case t.jdkSource != "":
		return &Artifact{Location: t.jdkSource}
	}
	return nil
}

func (j *judge) targetOf(s suspect) *target {
	name := cmp.Or(s.err.Target, s.err.Class, s.named, s.class.name)
	if rejection, ok := errors.AsType[*verifier.Error](s.err); ok && j.copies[cf.InternalName(rejection.Found)] != nil {
		name = cf.InternalName(rejection.Found)
	}
	l := s.class.home.loader
	if through := j.locate(l, s.err.Class); through != nil {
		l = through.home.loader
	}
	key := targetKey{l, name}
	if j.targets[key] == nil {
		t := &target{name: name, class: j.locate(l, name), packageHome: j.packages[packageOf(name)]}
		if t.found = t.class != nil; !t.found {
			if r := l.Locate(j.ctx, name); r != nil && r.Source != nil {
				t.found, t.jdkSource = true, r.Source.Location()
			}
			t.ofJDK = t.found || t.packageHome == nil && (j.inJDKPackage(name) || droppedFromJDK(name) != "")
		}
		j.targets[key] = t
	}
	return j.targets[key]
}

func (j *judge) inJDKPackage(name string) bool {
	if image := j.system.Image(); image != nil && packageOf(name) != "" {
		if _, found := image.ModuleOf(packageOf(name)); found {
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

// explain returns the likely cause of a fault, worded the same for all that share it, and a hint about this one.
func (j *judge) explain(s suspect, t *target) (cause, hint string) {
	// The error may be that of a class on the way: a supertype, or one that is being linked.
	culprit := cmp.Or(j.locate(s.class.home.loader, s.err.Class), s.class)
	if culprit != s.class {
		hint = fmt.Sprintf("%s, in %s, fails to load or link", binary(culprit.name), culprit.home)
	}
	switch {
	case s.err.Contested != "":
		return j.explainConstraint(s, t), hint
	case s.err.Kind == loader.UnsupportedClassVersionError:
		return fmt.Sprintf("%s is compiled for another Java release than %d", culprit.home, j.system.Release()), hint
	case s.err.Kind == loader.ClassFormatError || s.err.Kind == loader.NoClassDefFoundError && s.err.Target == "":
		return fmt.Sprintf("%s has a damaged or misplaced class file", culprit.home), hint
	case s.err.Kind == loader.SecurityException:
		return fmt.Sprintf("%s may not add to package %s", culprit.home, binary(packageOf(culprit.name))), hint
	case !t.found:
		return j.explainMissing(culprit, t), hint
	case t.class == nil && s.err.Kind == loader.IllegalAccessError && strings.Contains(s.err.Message, "does not export"):
		return fmt.Sprintf("%s uses internals of the JDK", culprit.home), fmt.Sprintf("it needs --add-exports %s/%s=ALL-UNNAMED",
			strings.TrimPrefix(t.jdkSource, "jrt:/"), binary(packageOf(t.name)))
	case t.class == nil:
		return j.otherJDK(culprit), hint
	}
	if s.err.Kind == loader.NoSuchMethodError || s.err.Kind == loader.NoSuchFieldError {
		if cause := j.explainHiddenMember(s.err, t.class); cause != "" {
			return cause, hint
		}
		hint = cmp.Or(hint, namesakes(s.err, t.class.loaded))
	}
	return j.explainMismatch(culprit, t.class), hint
}

func (j *judge) otherJDK(culprit *class) string {
	return fmt.Sprintf("%s was built for another JDK than %d", culprit.home, j.system.Release())
}

func (j *judge) explainMismatch(culprit, target *class) string {
	if culprit.home == target.home {
		return fmt.Sprintf("the classes of %s do not fit together: some may be stale, rewritten or hidden by other copies", culprit.home)
	}
	for _, other := range j.hiddenBy(target) {
		if !j.sameBytes(target, other) {
			winner, loser := tellApart(target.home, other.home)
			return fmt.Sprintf("%s does not fit the classes of %s, which hides those of %s", culprit.home, winner, loser)
		}
	}
	return builtAgainst(culprit.home, target.home)
}

func builtAgainst(user, used *artifact) string {
	a, b := tellApart(user, used)
	return fmt.Sprintf("%s was built against another version of %s", a, b)
}

func (j *judge) explainMissing(culprit *class, t *target) string {
	l, pkg := culprit.home.loader, binary(packageOf(t.name))
	if bundle := osgi.BundleOf(l); bundle != nil {
		if causes := bundle.Diagnose(cf.DecodeString(t.name) + ".class"); len(causes) > 0 {
			return "in bundle " + bundle.String() + ": " + causes[0]
		}
	}
	switch copies := j.copies[t.name]; {
	case len(copies) > 0 && j.inJDKPackage(t.name):
		return fmt.Sprintf("the class is in %s, but package %s belongs to the JDK", copies[0].home, pkg)
	case len(copies) > 0:
		return fmt.Sprintf("the class is in %s, of loader %s, which loader %s does not see", copies[0].home, copies[0].home.loader, l)
	case t.packageHome == culprit.home:
		return fmt.Sprintf("%s lacks a class of its own package %s", culprit.home, pkg)
	case t.packageHome != nil:
		return builtAgainst(culprit.home, t.packageHome)
	case droppedFromJDK(t.name) != "":
		return fmt.Sprintf("JDK %d no longer has package %s: add %s", j.system.Release(), pkg, droppedFromJDK(t.name))
	case t.ofJDK:
		return j.otherJDK(culprit)
	}
	return fmt.Sprintf("no jar has package %s, which %s uses", cmp.Or(pkg, "<unnamed>"), culprit.home)
}

// explainHiddenMember looks for a missing member in the copies that the target and its superclasses hide.
func (j *judge) explainHiddenMember(err *loader.Error, target *class) string {
	for k := target; k != nil && k.loaded != nil; k = j.byClass[k.loaded.Super()] {
		for _, other := range j.hiddenBy(k) {
			data, _ := other.entry.Read() // what cannot be read has no members
			file, bad := cf.Parse(data)
			winner, loser := tellApart(k.home, other.home)
			switch {
			case bad != nil:
			case file.Method(err.Member, err.Descriptor) != nil:
				return fmt.Sprintf("the method is in %s, which %s hides", loser, winner)
			case file.Field(err.Member, err.Descriptor) != nil:
				return fmt.Sprintf("the field is in %s, which %s hides", loser, winner)
			}
		}
	}
	return ""
}

// namesakes lists what a class has under the name of a missing member.
func namesakes(err *loader.Error, c *loader.Class) string {
	const most = 3
	var found []string
	for ; c != nil && len(found) == 0; c = c.Super() {
		for _, m := range c.Methods() {
			if m.Name() == err.Member && err.Kind == loader.NoSuchMethodError {
				found = append(found, m.String())
			}
		}
		for _, f := range c.Fields() {
			if f.Name() == err.Member && err.Kind == loader.NoSuchFieldError {
				found = append(found, cf.Type(f.Descriptor()).String()+" "+f.String())
			}
		}
		if err.Member == "<init>" {
			break
		}
	}
	if len(found) == 0 {
		return ""
	}
	return "there is " + cf.DecodeString(strings.Join(found[:min(most, len(found))], ", and "))
}

func (j *judge) explainConstraint(s suspect, t *target) string {
	loaders := []*loader.Loader{s.class.home.loader}
	if t.class != nil {
		loaders = append(loaders, t.class.home.loader)
	}
	var places []string
	for _, l := range loaders {
		if k := j.locate(l, s.err.Contested); k != nil {
			places = append(places, fmt.Sprintf("%s (loader %s)", k.home.Location, k.home.loader))
		}
	}
	slices.Sort(places)
	return fmt.Sprintf("two loaders that share code each have their own package %s: %s", binary(packageOf(s.err.Contested)), strings.Join(slices.Compact(places), " and "))
}
