package linkage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	cf "github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/internal/graph"
	"github.com/gojvm/gojvm/loader/osgi"
)

// explain sets the likely cause of a fault, worded the same for all that share it, and a hint about this one.
func (c *checker) explain(s *suspect, f *Finding) {
	culprit, t := s.culprit, s.target
	if culprit != s.class {
		f.Hint = fmt.Sprintf("%s, in %s, fails to load or link", binary(culprit.Name), culprit.Home)
	}
	switch {
	case s.err.Contested != "":
		f.Cause = c.explainConstraint(s, t)
	case s.err.Kind == loader.UnsupportedClassVersionError:
		f.Cause = fmt.Sprintf("%s is compiled for another Java release than %d", culprit.Home, c.System.Release())
		if strings.Contains(s.err.Message, "--enable-preview") {
			f.Cause = fmt.Sprintf("%s uses preview features, and needs --enable-preview", culprit.Home)
		}
	case s.err.Kind == loader.ClassFormatError || s.err.Kind == loader.NoClassDefFoundError && s.err.Target == "":
		f.Cause = fmt.Sprintf("%s has a damaged or misplaced class file", culprit.Home)
	case s.err.Kind == loader.SecurityException:
		pkg := graph.PackageOf(culprit.Name)
		if f.Cause = fmt.Sprintf("%s may not add to package %s", culprit.Home, binary(pkg)); c.Packages[pkg] != culprit.Home {
			f.Cause = fmt.Sprintf("%s and %s share package %s, which one of them seals", c.Packages[pkg], culprit.Home, binary(pkg))
		}
	case !t.found:
		c.explainMissing(s, f)
	case s.err.Kind == loader.IllegalAccessError && strings.Contains(s.err.Message, " does not "):
		c.explainModules(s, f)
	case t.class == nil:
		f.Cause = c.otherJDK(culprit)
	default:
		c.explainMismatch(s, f)
	}
}

func (c *checker) otherJDK(culprit *graph.Class) string {
	return fmt.Sprintf("%s was built for another JDK than %d", culprit.Home, c.System.Release())
}

// explainModules words an access that a module refuses, with the option that would allow it.
func (c *checker) explainModules(s *suspect, f *Finding) {
	pkg := graph.PackageOf(s.target.name)
	user := cmp.Or(s.culprit.Home.Loader.ModuleOf(graph.PackageOf(s.culprit.Name)).Name(), "ALL-UNNAMED")
	holder, whose := strings.TrimPrefix(s.target.jdkSource, "jrt:/"), "the JDK"
	if k := s.target.class; k != nil {
		holder, whose = cmp.Or(k.Home.Loader.ModuleOf(pkg).Name(), "ALL-UNNAMED"), k.Home.String()
	}
	if strings.Contains(s.err.Message, " does not read ") {
		f.Cause, f.Hint = fmt.Sprintf("module %s does not require %s", user, holder), fmt.Sprintf("it needs --add-reads %s=%s", user, holder)
		return
	}
	f.Cause, f.Hint = fmt.Sprintf("%s uses internals of %s", s.culprit.Home, whose), fmt.Sprintf("it needs --add-exports %s/%s=%s", holder, binary(pkg), user)
}

func (c *checker) explainMismatch(s *suspect, f *Finding) {
	culprit, target := s.culprit, s.target.class
	if s.err.Kind == loader.NoSuchMethodError || s.err.Kind == loader.NoSuchFieldError {
		if f.Cause = c.explainHiddenMember(s.err, target); f.Cause != "" {
			return
		}
		f.Hint = cmp.Or(f.Hint, namesakes(s.err, target.Loaded))
	}
	if s.err.Member != "" && s.err.Member != "<init>" && c.explainInherited(culprit.Home, target, f) {
		return
	}
	if culprit.Home == target.Home {
		f.Cause = fmt.Sprintf("the classes of %s do not fit together: some may be stale, rewritten or hidden by other copies", culprit.Home)
		return
	}
	for _, other := range c.hiddenBy(target) {
		if !c.sameBytes(target, other) {
			winner, loser := tellApart(target.Home, other.Home)
			f.Cause = fmt.Sprintf("%s does not fit the classes of %s, which hides those of %s", culprit.Home, winner, loser)
			return
		}
	}
	c.explainSkew(culprit.Home, target.Home, graph.PackageOf(target.Name), f)
}

func (c *checker) explainMissing(s *suspect, f *Finding) {
	t, user := s.target, s.culprit.Home
	l, pkg := user.Loader, binary(graph.PackageOf(t.name))
	if bundle := osgi.BundleOf(l); bundle != nil {
		if causes := bundle.Diagnose(cf.DecodeString(t.name) + ".class"); len(causes) > 0 {
			f.Cause = "in bundle " + bundle.String() + ": " + causes[0]
			return
		}
	}
	switch copies := c.Copies[t.name]; {
	case len(copies) > 0 && copies[0].Err != nil && copies[0].Err.Kind == loader.ClassNotFoundException:
		f.Cause = copies[0].Entry.Location() + " cannot be read"
	case len(copies) > 0 && c.inJDKPackage(t.name):
		f.Cause = fmt.Sprintf("the class is in %s, but package %s belongs to the JDK", copies[0].Home, pkg)
	case len(copies) > 0:
		f.Cause = fmt.Sprintf("the class is in %s, of loader %s, which loader %s does not see", copies[0].Home, copies[0].Home.Loader, l)
	case s.claim.isInPOM() && (t.packageHome == nil || t.packageHome == user):
		d := s.claim.dependency
		f.Missing, f.Wanted = d.Group+":"+d.Artifact, d.Version
		f.Cause = fmt.Sprintf("%s is missing: the pom.xml of %s requires it", strings.Trim(d.String(), ":"), s.claim.by)
	case t.packageHome == user:
		f.Cause = fmt.Sprintf("%s lacks a class of its own package %s", user, pkg)
	case t.packageHome != nil:
		c.explainSkew(user, t.packageHome, graph.PackageOf(t.name), f)
	case droppedFromJDK(t.name) != "":
		f.Cause = fmt.Sprintf("JDK %d no longer has package %s: add %s", c.System.Release(), pkg, droppedFromJDK(t.name))
	case t.ofJDK:
		f.Cause = c.otherJDK(s.culprit)
	case len(c.Copies[otherNamespace(t.name)]) > 0:
		api := strings.Join(strings.SplitN(t.name, "/", 3)[:2], "/")
		f.Cause = fmt.Sprintf("%s is built for %s, and %s has %s", user, binary(api), c.Copies[otherNamespace(t.name)][0].Home, binary(otherNamespace(api)))
	case !s.claim.optional() && c.explainNewPackage(user, graph.PackageOf(t.name), f):
	default:
		if s.use != nil && s.use.prefix != "" && s.use.below {
			pkg = binary(s.use.prefix) + ".*"
		}
		if f.Cause = fmt.Sprintf("no jar has package %s, which %s uses", cmp.Or(pkg, "<unnamed>"), user); s.claim.required {
			f.Cause += "; its " + s.claim.where + " requires it"
		}
	}
}

// explainHiddenMember looks for a missing member in the copies that the target and its superclasses hide.
func (c *checker) explainHiddenMember(err *loader.Error, target *graph.Class) string {
	for k := target; k != nil && k.Loaded != nil; k = c.ClassOf(k.Loaded.Super()) {
		for _, other := range c.hiddenBy(k) {
			data, _ := other.Entry.Read() // what cannot be read has no members
			file, bad := cf.Parse(data)
			winner, loser := tellApart(k.Home, other.Home)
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

func (c *checker) explainConstraint(s *suspect, t *target) string {
	loaders := []*loader.Loader{s.class.Home.Loader}
	if t.class != nil {
		loaders = append(loaders, t.class.Home.Loader)
	}
	var places []string
	for _, l := range loaders {
		if k := c.Locate(l, s.err.Contested); k != nil {
			places = append(places, fmt.Sprintf("%s (loader %s)", k.Home.Source.Location(), k.Home.Loader))
		}
	}
	slices.Sort(places)
	return fmt.Sprintf("two loaders that share code each have their own package %s: %s", binary(graph.PackageOf(s.err.Contested)), strings.Join(slices.Compact(places), " and "))
}
