package loader_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	cf "github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/internal/test/testjdk"
)

var hierarchies = flag.Int("hierarchies", 150, "how many random hierarchies to compare with HotSpot")

func TestRandomHierarchiesLinkAsOnHotSpot(t *testing.T) {
	testjdk.Long(t)
	for _, jdk := range runnableJDKs() {
		t.Run(fmt.Sprint(jdk.Release), func(t *testing.T) {
			var scenarios []scenario
			for seed := range *hierarchies {
				scenarios = append(scenarios, randomHierarchy(uint64(seed)))
			}
			// Which of several equal candidates these messages name hangs on the layout of HotSpot's tables.
			answers := strings.Join(compareWithHotSpot(t, jdk, scenarios, "VerifyError|AbstractMethodError|IncompatibleClassChangeError"), "\n")
			for _, outcome := range []string{"AbstractMethodError", "IllegalAccessError", "IncompatibleClassChangeError", "NoSuchMethodError", "/C2", "/I1"} {
				assert.Contains(t, answers, outcome, "the generator never brings it about")
			}
		})
	}
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

func subset(r *rand.Rand, from []string) []string {
	return slices.DeleteFunc(slices.Clone(from), func(string) bool { return r.IntN(3) > 0 })
}

// randomHierarchy makes interfaces and a chain of classes, over two packages and two
// loaders, that declare the method m and the field f in all ways, and probes that use them in all ways.
func randomHierarchy(seed uint64) scenario {
	r := rand.New(rand.NewPCG(seed, 0))
	s := scenario{name: fmt.Sprint("seed ", seed)}
	var faces, classes []string
	inInterface := false
	for i := range 3 {
		c := class(face, fmt.Sprint(pick(r, "a", "b"), "/I", i), object, subset(r, faces)...)
		if flags := pick(r, 0, 0, public, public, public, public|cf.AccAbstract, public|cf.AccAbstract, public|cf.AccStatic, cf.AccPrivate); flags != 0 {
			c.method(flags, "m", getter)
			inInterface = inInterface || flags&^cf.AccAbstract == public
		}
		if r.IntN(6) == 0 {
			c.field(public|cf.AccStatic|cf.AccFinal, "f", "La/I0;")
		}
		s.parent, faces = append(s.parent, c), append(faces, c.name)
	}
	super, firstOfChild := object, r.IntN(5)
	for i := range 4 {
		c := class(public, fmt.Sprint(pick(r, "a", "b"), "/C", i), super, subset(r, faces)...)
		access := func() cf.Flags { return pick(r, public, public, cf.AccProtected, 0, 0, cf.AccPrivate) }
		if flags := access(); r.IntN(5) < 2 {
			if extra := pick(r, 0, 0, 0, 0, 0, 0, cf.AccAbstract, cf.AccAbstract, cf.AccStatic, cf.AccFinal); flags != cf.AccPrivate || extra != cf.AccAbstract {
				flags |= extra
			}
			// Beside a method of an interface, HotSpot departs from the specification for a private or static
			// one, and can crash on a package-private one. No compiler emits either.
			if !inInterface || flags.Has(public|cf.AccProtected) && !flags.Has(cf.AccStatic) {
				c.method(flags, "m", getter)
			}
		}
		if r.IntN(3) == 0 {
			c.field(access()|pick(r, 0, cf.AccStatic)|pick(r, 0, 0, cf.AccFinal), "f", "La/I0;")
		}
		if i < firstOfChild {
			s.parent = append(s.parent, c)
		} else {
			s.child = append(s.child, c)
		}
		super, classes = c.name, append(classes, c.name)
	}
	for i := range 12 {
		s.child = append(s.child, randomProbe(r, fmt.Sprint(pick(r, "a", "b"), "/Probe", i), faces, classes))
	}
	return s
}

func randomProbe(r *rand.Rand, name string, faces, classes []string) spec {
	depth := r.IntN(len(classes))
	receiver, owner, iface := classes[depth], classes[r.IntN(depth+1)], pick(r, faces...)
	super := pick(r, object, receiver)
	target := func(c *cf.CodeBuilder) *cf.CodeBuilder {
		if super == receiver && r.IntN(3) > 0 {
			return c.Op(cf.OpAload0)
		}
		return create(c, receiver)
	}
	switch r.IntN(12) {
	case 0, 1, 2:
		return probe(name, super, func(c *cf.CodeBuilder) { target(c).Invoke(cf.OpInvokevirtual, owner, "m", getter) })
	case 3, 4, 5:
		return probe(name, super, func(c *cf.CodeBuilder) { target(c).Invoke(cf.OpInvokeinterface, iface, "m", getter) }, subset(r, faces)...)
	case 6:
		return probe(name, receiver, func(c *cf.CodeBuilder) { c.Op(cf.OpAload0).Invoke(cf.OpInvokespecial, owner, "m", getter) })
	case 7:
		return probe(name, super, func(c *cf.CodeBuilder) { c.Op(cf.OpAload0).InvokeOnInterface(cf.OpInvokespecial, iface, "m", getter) }, iface)
	case 8:
		invoke := pick(r, (*cf.CodeBuilder).Invoke, (*cf.CodeBuilder).InvokeOnInterface)
		return probe(name, super, func(c *cf.CodeBuilder) { invoke(c, cf.OpInvokestatic, pick(r, owner, iface), "m", getter) })
	case 9:
		return probe(name, super, func(c *cf.CodeBuilder) { target(c).Field(cf.OpGetfield, owner, "f", "La/I0;") })
	case 10:
		return probe(name, super, func(c *cf.CodeBuilder) { c.Field(cf.OpGetstatic, owner, "f", "La/I0;") })
	}
	return probe(name, super, func(c *cf.CodeBuilder) {
		c.Op(cf.OpAconstNull, cf.OpDup).Field(cf.OpPutstatic, owner, "f", "La/I0;")
	})
}

func TestErrorsAreWordedAsOnHotSpot(t *testing.T) {
	for _, jdk := range runnableJDKs() {
		t.Run(fmt.Sprint(jdk.Release), func(t *testing.T) {
			scenarios := slices.Concat(hierarchyFaults(), accessFaults(), constraintFaults())
			for i, answer := range compareWithHotSpot(t, jdk, scenarios, "VerifyError") {
				assert.Equal(t, strings.HasPrefix(scenarios[i].name, "fine"), !strings.Contains(answer, "Error"), "%s: %s", scenarios[i].name, answer)
			}
		})
	}
}

func nothing(c *cf.CodeBuilder) { c.Op(cf.OpAconstNull) }

func using(code func(*cf.CodeBuilder)) spec { return probe("a/Probe", object, code) }

func inChild(name string, classes ...spec) scenario { return scenario{name: name, child: classes} }

func hierarchyFaults() []scenario {
	extending := func() spec { return probe("a/Probe", "b/S", nothing) }
	implementing := func() spec { return probe("a/Probe", object, nothing, "b/S") }
	callingInterface := func() spec {
		return using(func(c *cf.CodeBuilder) { create(c, "b/S").Invoke(cf.OpInvokeinterface, "b/I", "m", getter) })
	}
	sealed := func(b *cf.Builder) { b.SetPermittedSubclasses("b/Other") }
	permitting := func(b *cf.Builder) { b.SetPermittedSubclasses("a/Probe") }
	return []scenario{
		inChild("missing superclass", extending()),
		inChild("missing both", probe("a/Probe", "b/S", nothing, "b/I")),
		inChild("circular", extending(), class(public, "b/S", "a/Probe")),
		inChild("circular interfaces", implementing(), class(face, "b/S", object, "b/T"), class(face, "b/T", object, "b/S")),
		inChild("interface as superclass", extending(), class(face, "b/S", object)),
		inChild("class as interface", implementing(), plain("b/S")),
		inChild("final", extending(), class(public|cf.AccFinal, "b/S", object)),
		inChild("sealed class", extending(), plain("b/S").with(sealed)),
		inChild("sealed interface", implementing(), class(face, "b/S", object).with(sealed)),
		inChild("fine if permitted", extending(), plain("b/S").with(permitting)),
		{"permitted from another module", []spec{plain("b/S").with(permitting)}, []spec{extending()}},
		inChild("sealed against another package", extending().with(func(b *cf.Builder) { b.Flags = 0 }), plain("b/S").with(permitting)),
		inChild("fine with the name of a static final method", extending().method(public, "m", getter), plain("b/S").method(public|cf.AccStatic|cf.AccFinal, "m", getter)),
		inChild("overrides a final method", extending().method(public, "m", getter), plain("b/S").method(public|cf.AccFinal, "m", getter)),
		inChild("no implementation", class(face, "b/I", object).method(public|cf.AccAbstract, "m", getter), class(public, "b/S", object, "b/I"), callingInterface()),
		inChild("no implementation, beside defaults", class(face, "b/I", object).method(public|cf.AccAbstract, "m", getter).method(public, "n", getter),
			class(public, "b/S", object, "b/I"), callingInterface()),
		inChild("not implemented", class(face, "b/I", object).method(public, "m", getter), plain("b/S"), callingInterface()),
		inChild("conflicting defaults", class(face, "b/I", object).method(public, "m", getter), class(face, "b/J", object).method(public, "m", getter),
			class(public, "b/S", object, "b/I", "b/J"), using(func(c *cf.CodeBuilder) { create(c, "b/S").Invoke(cf.OpInvokevirtual, "b/S", "m", getter) })),
		inChild("hidden superclass", extending(), class(cf.AccAbstract, "b/S", object)),
		{"hidden interface", []spec{class(face&^public, "b/S", object)}, []spec{implementing()}},
		inChild("unexported superclass", probe("a/Probe", "sun/security/util/Debug", nothing)),
		inChild("unexported interface", probe("a/Probe", object, nothing, "sun/nio/ch/Interruptible")),
		inChild("wrong name", extending(), spec{plain("b/T").Builder, "b/S"}),
		inChild("abstract", using(func(c *cf.CodeBuilder) { create(c, "b/S") }), class(public|cf.AccAbstract, "b/S", object)),
		inChild("inherited constructor", plain("b/S").with(func(b *cf.Builder) {
			b.AddMethod(public, "<init>", "(I)V").NewCode(1, 2).Op(cf.OpAload0).Invoke(cf.OpInvokespecial, object, "<init>", "()V").Op(cf.OpReturn)
		}), class(public, "b/T", "b/S"), using(func(c *cf.CodeBuilder) {
			c.Class(cf.OpNew, "b/T").Op(cf.OpDup, cf.OpIconst0).Invoke(cf.OpInvokespecial, "b/T", "<init>", "(I)V")
		})),
	}
}

func accessFaults() []scenario {
	arrayOf := func(name string) spec {
		return using(func(c *cf.CodeBuilder) { c.Op(cf.OpIconst0).Class(cf.OpAnewarray, name).Op(cf.OpPop, cf.OpAconstNull) })
	}
	secret := func(name string, members ...string) spec {
		return plain(name).method(cf.AccPrivate|cf.AccStatic, "m", getter).with(func(b *cf.Builder) { b.SetNestMembers(members...) })
	}
	claiming := func(host, owner string) spec {
		return using(func(c *cf.CodeBuilder) { c.Invoke(cf.OpInvokestatic, owner, "m", getter) }).with(func(b *cf.Builder) { b.SetNestHost(host) })
	}
	return []scenario{
		inChild("missing element", arrayOf("[Lb/S;")),
		inChild("package-private element", arrayOf("[Lb/S;"), class(0, "b/S", object)),
		{"same package, other loader", []spec{class(0, "a/S", object)}, []spec{arrayOf("a/S")}},
		inChild("unexported", arrayOf("jdk/internal/misc/Unsafe")),
		inChild("fine in a nest", claiming("a/S", "a/S"), secret("a/S", "a/Probe")),
		inChild("not listed in the nest", claiming("a/S", "a/S"), secret("a/S", "a/Other")),
		inChild("nest in another package", claiming("b/S", "b/S"), secret("b/S", "a/Probe")),
		inChild("missing nest host", claiming("a/Gone", "a/S"), secret("a/S", "a/Probe")),
		inChild("own final field", using(func(c *cf.CodeBuilder) {
			c.Op(cf.OpAload0, cf.OpIconst0).Field(cf.OpPutfield, "a/Probe", "f", "I").Op(cf.OpAconstNull)
		}).field(cf.AccFinal, "f", "I")),
		inChild("virtual call on an interface", class(face, "b/S", object), using(func(c *cf.CodeBuilder) {
			c.Op(cf.OpAconstNull).Invoke(cf.OpInvokevirtual, "b/S", "m", getter)
		})),
		inChild("interface call on a class", plain("b/S"), using(func(c *cf.CodeBuilder) {
			c.Op(cf.OpAconstNull).Invoke(cf.OpInvokeinterface, "b/S", "m", getter)
		})),
		inChild("clone through an interface", class(face, "b/S", object), using(func(c *cf.CodeBuilder) {
			c.Op(cf.OpAconstNull).Invoke(cf.OpInvokeinterface, "b/S", "clone", getter)
		})),
	}
}

func constraintFaults() []scenario {
	const takesToken = "(Lb/Token;)Ljava/lang/Object;"
	service := func() spec {
		return plain("b/S").method(public, "m", takesToken).method(public|cf.AccStatic, "s", takesToken).field(public|cf.AccStatic, "f", "[Lb/Token;")
	}
	// The parent loads its Token as the superclass of Early.
	parent := func() []spec {
		return []spec{plain("b/Token"), class(public, "b/Early", "b/Token"), service(), class(face, "b/I", object).method(public|cf.AccAbstract, "m", takesToken)}
	}
	after := func(first []string, then func(*cf.CodeBuilder), others ...spec) []spec {
		return append(others, plain("b/Token"), using(func(c *cf.CodeBuilder) {
			for _, name := range first {
				create(c, name).Op(cf.OpPop)
			}
			then(c)
		}))
	}
	both := []string{"b/Early", "b/Token"}
	callStatic := func(c *cf.CodeBuilder) { c.Op(cf.OpAconstNull).Invoke(cf.OpInvokestatic, "b/S", "s", takesToken) }
	createSub := func(c *cf.CodeBuilder) { create(c, "a/Sub") }
	return []scenario{
		{"method", parent(), after(both, callStatic)},
		{"field", parent(), after(both, func(c *cf.CodeBuilder) { c.Field(cf.OpGetstatic, "b/S", "f", "[Lb/Token;") })},
		{"override", parent(), after(both, createSub, class(public, "a/Sub", "b/S").method(public, "m", takesToken))},
		{"implementation", parent(), after(both, createSub, class(public, "a/Sub", object, "b/I").method(public, "m", takesToken))},
		{"late in the child", parent(), after(both[:1], func(c *cf.CodeBuilder) { callStatic(c); create(c, "b/Token") })},
		{"late in the parent", parent(), after(both[1:], func(c *cf.CodeBuilder) { callStatic(c); create(c, "b/Early") })},
		{"fine while one side has not loaded it", parent(), after(both[1:], callStatic)},
	}
}
