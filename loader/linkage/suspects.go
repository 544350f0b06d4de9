package linkage

import (
	"fmt"
	"strings"

	cf "github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/internal/graph"
)

// A suspect is a fault with its circumstances.
type suspect struct {
	class   *graph.Class
	in      *graph.Node // the method at fault, if one is
	pc      int
	named   string // the class through which it meets the error, if any
	err     *loader.Error
	reached bool
	doubt   graph.Doubt
	via     graph.Route

	declaration fmt.Stringer // the member whose declaration is at fault, if that is so
	local       graph.Doubt  // of getting from the start of the method to the instruction
	uncalled    bool         // it is an abstract method for which no call was seen
	ownCall     bool         // the application makes the call that fails in this class

	// Set by checker.suspect.
	target  *target
	culprit *graph.Class // the class that needs the target: this one, a supertype, or one that is being linked
	missing bool         // the target is not found
	claim   claim        // about the target's package, if it is missing
	use     *use         // of the target's library, if it is missing
}

// A use sums up the references of one jar to one library that is missing.
type use struct {
	prefix   string                // that the missing packages share
	below    bool                  // they are not all that one package
	reached  map[*graph.Class]bool // the classes that refer to it from code that is reached, and that nothing guards
	packages map[string]bool       // of those, unless both a guess and a flag are in the way
	straight bool                  // one of them does so outside any branch of its own
}

type useKey struct {
	user    *graph.Artifact
	library string // its coordinates, or else its libraryOf
}

// A probeKey says that a jar names, as for Class.forName, a class of a missing library.
type probeKey struct {
	by      *graph.Artifact // nil for the application
	library string
}

// libraryOf guesses at the root package of the library that has a missing class: the
// shortest that is more than a vendor's domain, and in or below which no jar has anything.
func (c *checker) libraryOf(name string) string {
	if c.occupied == nil {
		c.occupied = map[string]bool{"javax": true, "jakarta": true}
		for pkg := range c.Packages {
			for ; pkg != ""; pkg = graph.PackageOf(pkg) {
				c.occupied[pkg] = true
			}
		}
	}
	root, family := graph.PackageOf(name), graph.FamilyOf(name)
	for len(root) > len(family) && !c.occupied[graph.PackageOf(root)] {
		root = graph.PackageOf(root)
	}
	return root
}

func (c *checker) findSuspects() {
	c.uses, c.probed = map[useKey]*use{}, map[probeKey]bool{}
	c.probedByAny, c.adapters = map[string]bool{}, map[*graph.Class]bool{}
	for _, k := range c.Classes {
		for _, name := range k.Probes {
			library := c.libraryOf(name)
			if c.probed[probeKey{k.Home, library}], c.probedByAny[library] = true, true; k.Role == graph.Own {
				c.probed[probeKey{nil, library}] = true
			}
		}
	}
	for _, k := range c.Classes {
		if k.Err != nil {
			c.suspectClass(k)
		}
		for _, f := range k.Faults {
			c.suspectInstruction(k, f)
		}
		if c.State(&k.Reflected).Reached && k.Err == nil {
			c.suspectDeclarations(k)
		}
	}
	called := map[faultKey]bool{}
	for _, f := range c.Undispatched {
		c.suspectDispatch(f)
		called[faultKey{class: f.Created.Class, member: f.Err.Member + f.Err.Descriptor}] = f.Lambda == nil
	}
	for _, k := range c.Classes {
		if k.Role == graph.Own && isConcrete(k) && len(k.Loaded.Assumptions()) == 0 {
			c.suspectUnimplemented(k, called)
		}
	}
}

func isConcrete(k *graph.Class) bool { return k.Loaded != nil && k.Loaded.CheckInstantiable() == nil }

func (c *checker) suspect(s suspect) {
	s.target = c.targetOf(&s)
	if s.culprit = c.Locate(s.class.Home.Loader, s.err.Class); s.culprit == nil {
		s.culprit = s.class
	}
	if s.missing = s.err.Kind == loader.NoClassDefFoundError && !s.target.found; s.missing {
		pkg := graph.PackageOf(s.target.name)
		key := useKey{s.culprit.Home, c.libraryOf(s.target.name)}
		if s.claim = c.needs.claim(s.culprit.Home, pkg); s.claim.isInPOM() {
			key.library = s.claim.dependency.String()
		}
		if s.target.packageHome == nil {
			if c.uses[key] == nil {
				c.uses[key] = &use{prefix: pkg, reached: map[*graph.Class]bool{}, packages: map[string]bool{}}
			}
			s.use = c.uses[key]
			s.use.add(&s, pkg)
			c.adapters[s.class] = c.adapters[s.class] || c.isProbed(&s)
		}
	}
	c.suspects = append(c.suspects, &s)
}

func (u *use) add(s *suspect, pkg string) {
	u.below = u.below || pkg != u.prefix
	for u.prefix != "" && !strings.HasPrefix(pkg+"/", u.prefix+"/") {
		u.prefix = graph.PackageOf(u.prefix)
	}
	if s.reached && s.doubt&(graph.Unmet|graph.Fallback) == 0 && !s.doubt.Catches(s.err.Kind) {
		const remote = graph.Switched | graph.Guessed
		if u.reached[s.class] = true; s.doubt&remote != remote {
			u.packages[graph.PackageOf(s.class.Name)] = true
		}
		u.straight = u.straight || s.local&graph.Conditional == 0
	}
}

func (c *checker) suspectClass(k *graph.Class) {
	st := c.State(&k.Resolved)
	if k.Loaded != nil {
		st = c.State(&k.Initialized) // linking comes no sooner
	}
	c.suspect(suspect{class: k, err: k.Err, reached: st.Reached, doubt: st.Doubt, via: st.Via})
}

func (c *checker) suspectInstruction(k *graph.Class, f graph.Fault) {
	// The fault of another class is reported there. Only the application is also told where it meets it.
	if f.Through != nil && (k.Role != graph.Own || f.Through.Role == graph.Own) {
		return
	}
	st := c.State(f.In)
	s := suspect{class: k, in: f.In, pc: f.PC, named: f.Named, err: f.Err, doubt: st.Doubt | f.Doubt(), local: f.Doubt()}
	s.reached = st.Reached && (k.Err == nil || k.Role == graph.Own)
	if k.Role != graph.Own {
		s.via = st.Via
	}
	c.suspect(s)
}

// suspectDeclarations finds the classes that only the declarations of k's members name.
// Linking leaves those alone, but reflection loads them all when it lists the members.
func (c *checker) suspectDeclarations(k *graph.Class) {
	seen, st := map[cf.Type]bool{}, c.State(&k.Reflected)
	need := func(t cf.Type, member fmt.Stringer) {
		if !t.IsReference() || seen[t] {
			return
		}
		seen[t] = true
		if _, err := k.Loaded.Need(c.ctx, t.ClassName()); err != nil {
			c.suspect(suspect{class: k, err: graph.AsLoaderError(err), reached: true, doubt: st.Doubt, via: st.Via, declaration: member})
		}
	}
	for _, m := range k.Loaded.Methods() {
		for t := range cf.ParamTypes(m.Descriptor()) {
			need(t, m)
		}
		need(cf.ReturnType(m.Descriptor()), m)
		thrown, _ := m.Member().Exceptions() // the format check has refused a malformed list
		for _, name := range thrown {
			need(cf.TypeOfClass(name), m)
		}
	}
	for _, f := range k.Loaded.Fields() {
		need(cf.Type(f.Descriptor()), f)
	}
}

func (c *checker) suspectDispatch(f graph.DispatchFault) {
	made := c.State(f.Created).Doubt & (graph.Uncertain | graph.Fallback)
	s := suspect{class: f.Created.Class, err: f.Err, reached: true, doubt: f.Call.Local | made, via: c.State(&f.Call.Node).Via}
	if f.Call.OwnVia.From != nil && f.Call.OwnLocal&graph.Unmet == 0 && !f.Call.OwnLocal.Catches(f.Err.Kind) {
		s.ownCall, s.via = true, f.Call.OwnVia
	}
	if l := f.Lambda; l != nil {
		s.in, s.pc = l.In, l.PC
		lambdaError := *f.Err
		lambdaError.Message = strings.Replace(f.Err.Message, "Receiver class "+l.Face.String(), "Receiver class "+binary(s.class.Name)+"$$Lambda", 1)
		s.err = &lambdaError
	}
	c.suspect(s)
}

// suspectUnimplemented finds the abstract methods that one of the application's classes leaves, and no call was seen to reach.
// What it inherits from a concrete class of the application is reported there.
func (c *checker) suspectUnimplemented(k *graph.Class, called map[faultKey]bool) {
	check := func(super *loader.Class) {
		for _, m := range super.Methods() {
			if m.IsStatic() || m.Flags().Has(cf.AccPrivate) || !super.IsInterface() && !m.Flags().Has(cf.AccAbstract) || graph.IsObjectMethod(m.Name()) && c.System.JDK() == nil {
				continue
			}
			key := faultKey{class: k, member: m.Name() + m.Descriptor()}
			if _, err := c.Select(graph.Callee{Owner: super, Method: m, OnInterface: super.IsInterface()}, k.Loaded); err != nil && !called[key] {
				// The JDK and a container call into the application from code that it does not lead to.
				called[key] = true
				c.suspect(suspect{class: k, err: graph.AsLoaderError(err), reached: true, uncalled: super.Loader() == k.Home.Loader})
			}
		}
	}
	faces, super := k.Loaded.AllInterfaces(), k.Loaded.Super()
	for ; super != nil; super = super.Super() {
		if above := c.ClassOf(super); above != nil && above.Role == graph.Own && isConcrete(above) {
			faces = faces[len(super.AllInterfaces()):] // the inherited ones come first
			break
		}
		check(super)
	}
	for _, face := range faces {
		check(face)
	}
}
