package linkage

import (
	"path"
	"slices"
	"strings"

	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/internal/graph"
)

// A Rule decides whether a fault is an error or a warning. Each finding names the one that did.
type Rule struct {
	Name     string
	Severity Severity
	Reason   string
}

// Rules returns the rules in the order in which they are tried.
func Rules() []Rule {
	all := make([]Rule, len(rules))
	for i, r := range rules {
		all[i] = r.Rule
	}
	return all
}

type rule struct {
	Rule
	rank int // among findings of one severity, the lowest is shown first
	// applies is nil for the rules of faults that are not in code, which name their rule themselves.
	applies func(c *checker, s *suspect) bool
}

// The rules that are named outside the table.
const (
	ruleUnreached     = "unreached"
	ruleOwnCode       = "own-code"
	ruleOtherReader   = "other-reader"
	ruleProvider      = "broken-provider"
	ruleSignature     = "signature"
	ruleWeakSignature = "weak-signature"
	ruleOneSide       = "one-side"
	ruleUnresolved    = "unresolved"
	ruleHiddenCopy    = "hidden-copy"
)

var rules = []rule{
	{Rule{ruleUnreached, Warning, "the application does not reach it"}, 9, func(_ *checker, s *suspect) bool {
		return !s.reached
	}},
	{Rule{"unmet-condition", Warning, "it is under a @ConditionalOnClass that does not hold, or follows a Class.forName that fails"}, 8, func(_ *checker, s *suspect) bool {
		return s.doubt&graph.Unmet != 0
	}},
	{Rule{"caught", Warning, "a handler catches this error"}, 7, func(_ *checker, s *suspect) bool {
		return s.doubt.Catches(s.err.Kind)
	}},
	{Rule{"uncalled-method", Warning, "the application does not reach a call of this method"}, 2, func(_ *checker, s *suspect) bool {
		return s.uncalled
	}},
	{Rule{"partial-type", Warning, "Clojure lets a type leave out methods of its interfaces"}, 7, func(_ *checker, s *suspect) bool {
		return s.err.Kind == loader.AbstractMethodError && s.class.Loaded != nil && strings.HasPrefix(path.Ext(s.class.Loaded.File().SourceFile()), ".clj")
	}},
	{Rule{"reflection-only", Warning, "it fails only if the members of the class are listed by reflection"}, 2, func(_ *checker, s *suspect) bool {
		return s.declaration != nil && s.class.Role == graph.Own && !s.class.IsAnnotated()
	}},
	{Rule{ruleOneSide, Warning, "the application reaches only one of the jars that clash in this package"}, 2, func(c *checker, s *suspect) bool {
		return strings.HasPrefix(s.err.Message, "sealing violation") && !c.reachesRival(s.culprit)
	}},
	{Rule{"other-namespace", Error, "it is switched on by an annotation, and was built for the other of javax and jakarta"}, 1, func(c *checker, s *suspect) bool {
		return s.isImportedByAnnotation() && s.missing && len(c.Copies[otherNamespace(s.target.name)]) > 0
	}},
	{Rule{"declared-optional", Warning, "the jar declares that dependency optional"}, 6, func(_ *checker, s *suspect) bool {
		// For the application, "provided" in a pom.xml is a promise that the deployment has to keep.
		isOwn := s.class.Role == graph.Own
		return s.claim.optional() && (isOwn && s.claim.dependency == nil || !isOwn && s.use != nil && s.doubt&graph.Conditional != 0)
	}},
	{Rule{"tested-for", Warning, "the code tests for the missing library or class by name"}, 5, func(c *checker, s *suspect) bool {
		if s.missing && s.use == nil && s.doubt&graph.Switched != 0 { // a jar has the package, as another version or API would
			return c.isProbed(s)
		}
		return s.class.Role == graph.Own && s.use != nil && s.doubt&graph.Conditional != 0 && c.probed[probeKey{nil, c.libraryOf(s.target.name)}]
	}},
	{Rule{ruleOwnCode, Error, "it is in the application's own code"}, 0, func(_ *checker, s *suspect) bool {
		return s.class.Role == graph.Own || s.ownCall
	}},
	{Rule{"plain-path", Error, "the application gets there by plain calls, with no branch in a library"}, 0, func(_ *checker, s *suspect) bool {
		return s.doubt&graph.Uncertain == 0
	}},
	{Rule{"later-jdk", Error, "the JDK has this method with another return type, so the library was compiled on a later one by mistake"}, 1, func(c *checker, s *suspect) bool {
		return s.target.ofJDK && s.err.Kind == loader.NoSuchMethodError && c.differsOnlyInResult(s)
	}},
	{Rule{"fall-back", Warning, "it runs only after a reflective look-up has failed"}, 4, func(_ *checker, s *suspect) bool {
		return s.doubt&graph.Fallback != 0 && !s.claim.isInPOM()
	}},
	{Rule{"other-jdk", Warning, "the library may well choose other code on this JDK"}, 3, func(_ *checker, s *suspect) bool {
		return s.target.ofJDK && s.doubt&(graph.Switched|graph.Guessed) != 0
	}},
	{Rule{"barely-used", Warning, "the missing dependency is required, but just one class uses it, in code that reflection may reach, and a branch or a test guards it"}, 0, func(c *checker, s *suspect) bool {
		return s.use != nil && s.claim.required && len(s.use.reached) == 1 && s.doubt&graph.Guessed != 0 &&
			(!s.use.straight || c.probedByAny[c.libraryOf(s.target.name)])
	}},
	{Rule{"required", Error, "a pom.xml or module-info.class requires the dependency that is missing"}, 1, func(c *checker, s *suspect) bool {
		// A test for the library outweighs another jar's word, and an entry that may inherit its scope.
		firm := s.claim.by == s.culprit.Home && (s.claim.dependency == nil || s.claim.dependency.Version != "")
		return s.use != nil && s.claim.required && s.claim.where != importHeader && (firm || !c.isProbed(s))
	}},
	{Rule{"required-import", Error, "the manifest imports the missing package without resolution:=optional, and the jar never tests for it"}, 1, func(c *checker, s *suspect) bool {
		// Tools generate such imports for all that the classes mention, so the code has to bear it out.
		return s.use != nil && s.claim.required && s.claim.where == importHeader && !c.isProbed(s) && !c.adapters[s.class] &&
			(s.doubt&graph.Switched == 0 || len(s.use.reached) > 2 || s.in == nil && s.class.IsProvider)
	}},
	{Rule{"conditional-configuration", Warning, "it is in a configuration with a condition that only a run can decide"}, 1, func(_ *checker, s *suspect) bool {
		return s.use != nil && s.class.IsConditional()
	}},
	{Rule{"imported", Error, "annotations lead from the application to this class, with no condition"}, 1, func(_ *checker, s *suspect) bool {
		return s.isImportedByAnnotation() && s.doubt&graph.Undecided == 0
	}},
	{Rule{"same-project", Error, "another jar of the library's own project is missing, and nothing marks it optional"}, 2, func(c *checker, s *suspect) bool {
		return s.use != nil && graph.FamilyOf(s.target.name) == graph.FamilyOf(s.culprit.Name) && s.doubt&(graph.Switched|graph.Guessed) == 0 && !c.isProbed(s)
	}},
	{Rule{"used-throughout", Error, "reachable code in three packages of the jar uses the missing library, no jar tests for it, and no pom.xml speaks against it"}, 2, func(c *checker, s *suspect) bool {
		return s.use != nil && len(s.use.packages) >= 3 && !c.probedByAny[c.libraryOf(s.target.name)] && !c.needs.areMet(s.culprit.Home)
	}},
	{Rule{"looks-optional", Warning, "it looks like an optional dependency: the library uses it only under some condition"}, 0, func(_ *checker, s *suspect) bool {
		return s.use != nil && !s.target.ofJDK
	}},
	{Rule{"mismatch", Error, "the application can reach it, and the two sides do not fit"}, 2, func(*checker, *suspect) bool {
		return true
	}},

	{Rule: Rule{ruleOtherReader, Warning, "the file may be read by other code than ServiceLoader"}, rank: 2},
	{Rule: Rule{ruleProvider, Error, "code asks for a service that has a provider that cannot be used"}, rank: 1},
	{Rule: Rule{ruleWeakSignature, Warning, "the digests are SHA-1, so a recent JDK may take the jar to be unsigned"}, rank: 1},
	{Rule: Rule{ruleSignature, Error, "java refuses a class whose signature does not fit it, or its package"}},
	{Rule: Rule{ruleUnresolved, Error, "a module or bundle does not resolve, so none of it runs"}},
	{Rule: Rule{ruleHiddenCopy, Warning, "a hidden copy is no fault in itself"}, rank: 3},
}

func ruleNamed(name string) *rule {
	if i := slices.IndexFunc(rules, func(r rule) bool { return r.Name == name }); i >= 0 {
		return &rules[i]
	}
	return &rule{}
}

func (r *rule) judge(f Finding) Finding {
	if f.Rule, f.Severity = r.Name, r.Severity; r.Severity == Warning {
		f.Excuse = r.Reason
	}
	return f
}

// isInPOM reports whether a pom.xml requires the package.
func (c claim) isInPOM() bool { return c.required && c.dependency != nil }

// isImportedByAnnotation reports whether the fault is one that looking at the class meets, and annotations alone lead there.
func (s *suspect) isImportedByAnnotation() bool {
	return s.declaration != nil && s.doubt&(graph.Inferred|graph.Switched) == 0 && s.class.Role == graph.Library
}

// isProbed reports whether the jar names a class of the missing library in a string, as a test for it does.
func (c *checker) isProbed(s *suspect) bool {
	return c.probed[probeKey{s.culprit.Home, c.libraryOf(s.target.name)}]
}

func otherNamespace(name string) string {
	if rest, ok := strings.CutPrefix(name, "javax/"); ok {
		return "jakarta/" + rest
	} else if rest, ok := strings.CutPrefix(name, "jakarta/"); ok {
		return "javax/" + rest
	}
	return ""
}

func (c *checker) differsOnlyInResult(s *suspect) bool {
	parameters := s.err.Descriptor[:strings.IndexByte(s.err.Descriptor, ')')+1]
	owner, _ := s.class.Home.Loader.Load(c.ctx, s.target.name) // the error is about one of its members
	for ; owner != nil; owner = owner.Super() {
		if slices.ContainsFunc(owner.Methods(), func(m *loader.Method) bool {
			return m.Name() == s.err.Member && strings.HasPrefix(m.Descriptor(), parameters)
		}) {
			return true
		}
	}
	return false
}

// reachesRival reports whether the application reaches a class of k's package in another jar of its loader.
func (c *checker) reachesRival(k *graph.Class) bool {
	pkg := graph.PackageOf(k.Name)
	if c.reachedIn == nil {
		c.reachedIn = map[string][]*graph.Artifact{}
		for _, other := range c.Classes {
			if pkg := graph.PackageOf(other.Name); c.isUsed(other) && !slices.Contains(c.reachedIn[pkg], other.Home) {
				c.reachedIn[pkg] = append(c.reachedIn[pkg], other.Home)
			}
		}
	}
	return slices.ContainsFunc(c.reachedIn[pkg], func(a *graph.Artifact) bool { return a != k.Home && a.Loader == k.Home.Loader })
}

// isUsed reports whether the application would load a class.
func (c *checker) isUsed(k *graph.Class) bool {
	st := c.State(&k.Resolved)
	return st.Reached && st.Doubt&graph.Unmet == 0
}
