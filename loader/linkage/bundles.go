package linkage

import (
	"errors"
	"strings"

	"github.com/gojvm/gojvm/loader/osgi"
)

// reportBundles reports the bundles that a framework would not install or resolve.
func (c *checker) reportBundles() {
	if c.opts.Bundles == nil {
		return
	}
	for _, b := range c.opts.Bundles.Bundles() {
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
		})
	}
}
