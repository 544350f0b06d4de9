package linkage

import (
	"fmt"
	"slices"

	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/internal/graph"
	"github.com/gojvm/gojvm/loader/linkage/internal/jarsig"
	"github.com/gojvm/gojvm/loader/osgi"
)

// reportSignatures finds the classes that java would refuse for their signatures. OSGi frameworks check none by default.
func (c *checker) reportSignatures() {
	jars := map[*graph.Artifact]*jarsig.Jar{}
	for _, a := range c.Artifacts {
		j := jarsig.Open(a.Source, a.Files)
		classes := slices.DeleteFunc(slices.Clone(a.Classes), func(k *graph.Class) bool { return !k.Visible })
		switch {
		case j == nil || len(classes) == 0 || osgi.BundleOf(a.Loader) != nil:
		case j.Stale != nil:
			c.add(c.refusal(c.mostUsed(classes), j.Stale, a.String()+" has the signature files of another jar, or of an earlier state",
				"when merging or changing jars, leave out META-INF/*.SF, *.RSA, *.DSA and *.EC"))
		default:
			jars[a] = j
			for _, k := range classes {
				if fault := j.Check(k.Entry); fault != nil {
					c.add(c.refusal(k, fault, a.String()+" was changed after it was signed", "sign it again, or remove its signature files"))
				}
			}
		}
	}
	if len(jars) > 0 {
		c.reportMixedSigners(jars)
	}
}

// mostUsed returns the main class, or else a class that the application loads, or else the first.
func (c *checker) mostUsed(classes []*graph.Class) *graph.Class {
	if i := slices.IndexFunc(classes, func(k *graph.Class) bool { return binary(k.Name) == k.Home.Manifest.Get("Main-Class") && c.isUsed(k) }); i >= 0 {
		return classes[i]
	}
	return classes[max(slices.IndexFunc(classes, c.isUsed), 0)]
}

func (c *checker) refusal(k *graph.Class, fault *jarsig.Fault, cause, hint string) (Finding, string) {
	f := Finding{
		Error: loader.SecurityException, Class: binary(k.Name), Target: binary(k.Name), Message: fault.Message, From: describe(k.Home),
		Chain: c.chain(c.State(&k.Resolved).Via), Cause: cause, Hint: hint,
	}
	switch {
	case !c.isUsed(k):
		return f, ruleUnreached
	case fault.Weak && c.System.Release() > 8:
		return f, ruleWeakSignature
	}
	return f, ruleSignature
}

// reportMixedSigners finds the packages whose classes, within one loader, do not all have the same signers.
func (c *checker) reportMixedSigners(jars map[*graph.Artifact]*jarsig.Jar) {
	type key struct {
		loader *loader.Loader
		pkg    string
	}
	var order []key
	packages := map[key][]*graph.Class{}
	for _, k := range c.Classes {
		at := key{k.Home.Loader, graph.PackageOf(k.Name)}
		if packages[at] == nil {
			order = append(order, at)
		}
		packages[at] = append(packages[at], k)
	}
	for _, at := range order {
		first := c.mostUsed(packages[at])
		signers, weak := jars[first.Home].Signers(first.Entry)
		others := slices.DeleteFunc(packages[at], func(k *graph.Class) bool {
			id, _ := jars[k.Home].Signers(k.Entry)
			return id == signers
		})
		if len(others) == 0 {
			continue
		}
		k := c.mostUsed(others)
		_, otherWeak := jars[k.Home].Signers(k.Entry)
		a, b := tellApart(first.Home, k.Home)
		f, rule := c.refusal(k, &jarsig.Fault{
			Message: fmt.Sprintf(`class "%s"'s signer information does not match signer information of other classes in the same package`, binary(k.Name)),
			Weak:    weak || otherWeak,
		}, fmt.Sprintf("%s and %s share a package, but not their signers", a, b), "whichever of the two is loaded second fails")
		if f.Target, f.To = binary(first.Name), new(describe(first.Home)); rule == ruleUnreached && c.isUsed(first) {
			rule = ruleOneSide
		}
		c.add(f, rule)
	}
}
