package linkage

import (
	"fmt"
	"strings"

	cf "github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/internal/graph"
)

// reportServices finds the providers that ServiceLoader would refuse.
func (c *checker) reportServices() {
	for _, x := range c.Services() {
		for _, l := range x.Listings {
			c.reportProvider(x, l)
		}
	}
}

func (c *checker) reportProvider(x *graph.Index, l graph.Listing) {
	face, err := l.Home.Loader.Load(c.ctx, x.Service)
	if err != nil {
		return // nothing can ask for it, or the file is some other tool's
	}
	f := Finding{Error: ServiceConfigurationError, Class: binary(x.Service), Target: binary(l.Name), From: describe(l.Home)}
	provider, err := l.Home.Loader.Load(c.ctx, l.Name)
	switch {
	case strings.ContainsAny(l.Name, " \t"):
		f.Message = l.File.Location() + ": Illegal configuration-file syntax"
	case strings.HasPrefix(l.Name, "\uFEFF"):
		f.Message, f.Hint = l.File.Location()+":1: Illegal provider-class name: "+f.Target, "save the file without a byte order mark"
	case err != nil && graph.AsLoaderError(err).Kind != loader.ClassNotFoundException:
		return // a fault of that class
	case err != nil:
		f.Message = "Provider " + f.Target + " not found"
	case provider.Module().IsNamed() && hasFactory(provider):
		return
	case !provider.IsSubtypeOf(face) && len(provider.Assumptions()) == 0:
		f.Message = f.Target + " not a subtype"
	case !hasPublicConstructor(provider):
		f.Message = f.Target + " Unable to get public no-arg constructor"
	default:
		return
	}
	f.Message = f.Class + ": " + f.Message
	f.Cause = fmt.Sprintf("%s in %s lists a provider that cannot be used", l.File.Name(), l.Home)
	switch st := c.State(&x.Node); {
	case l.Home.Role == graph.Own && l.Home.Family == "":
		c.add(f, ruleOwnCode)
	case !st.Reached:
		c.add(f, ruleUnreached)
	case provider != nil && (st.Doubt&(graph.Switched|graph.Guessed) != 0 || !usesServiceLoader(st.Via.From.Class)):
		c.add(f, ruleOtherReader)
	default:
		f.Chain = c.chain(st.Via)
		c.add(f, ruleProvider)
	}
}

func usesServiceLoader(k *graph.Class) bool {
	pool := k.Loaded.File().Pool
	for i := range pool.Len() {
		if pool.ClassName(i) == "java/util/ServiceLoader" {
			return true
		}
	}
	return false
}

func hasPublicConstructor(provider *loader.Class) bool {
	m := provider.DeclaredMethod("<init>", "()V")
	return m != nil && m.Flags().Has(cf.AccPublic)
}

func hasFactory(provider *loader.Class) bool {
	for _, m := range provider.Methods() {
		if m.Name() == "provider" && m.IsStatic() && strings.HasPrefix(m.Descriptor(), "()") {
			return true
		}
	}
	return false
}
