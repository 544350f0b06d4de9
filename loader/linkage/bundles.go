package linkage

import (
	"cmp"
	"errors"
	"strings"

	"github.com/gojvm/gojvm/internal/modules"
	"github.com/gojvm/gojvm/loader/osgi"
)

// reportBundles reports the bundles that a framework would not install or resolve.
func (c *checker) reportBundles(framework *osgi.Framework) {
	if framework == nil {
		return
	}
	for _, b := range framework.Bundles() {
		unresolved, ok := errors.AsType[*osgi.ResolveError](b.Err())
		if !ok {
			continue
		}
		root := unresolved.Root()
		first := root.Failures[0]
		// A target without the version range lets a baseline outlast a change of it.
		target, _, _ := strings.Cut(unresolved.Failures[0].Requirement, ";")
		c.add(Finding{
			Error: BundleException, Class: b.Name(), Target: target, Message: unresolved.Error(),
			From:  Artifact{Location: b.Location(), Loader: b.String()},
			Cause: "bundle " + root.Bundle.String() + " does not resolve: " + strings.TrimPrefix(first.Requirement+": "+first.Reason, ": "),
		}, ruleUnresolved)
	}
}

// StartFailure returns the report of a deployment for which loader.NewSystem failed because
// its modules do not resolve, as java would before it runs anything. For any other error it returns nil.
func StartFailure(err error) *Report {
	failure, ok := errors.AsType[*modules.Error](err)
	if !ok {
		return nil
	}
	return &Report{Findings: []Finding{ruleNamed(ruleUnresolved).judge(Finding{
		Error: failure.Kind, Class: failure.Module, Target: failure.Target, Message: failure.Message,
		From: Artifact{Location: cmp.Or(failure.Location, "the module path")}, Cause: "the modules do not resolve, so the JVM does not start",
	})}}
}
