package osgi_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/gojvm/gojvm/classpath"
	"github.com/gojvm/gojvm/loader"
	"github.com/gojvm/gojvm/loader/osgi"
)

// Two versions of a package live side by side, and a third is missed.
func ExampleInstall() {
	bundle := func(name, header string) *classpath.Source {
		manifest := "Bundle-ManifestVersion: 2\nBundle-SymbolicName: " + name + "\n" + header + "\n"
		return classpath.FromFS(fstest.MapFS{"META-INF/MANIFEST.MF": {Data: []byte(manifest)}, "json/schema.txt": {}}, name)
	}
	system, err := loader.NewSystem(loader.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer system.Close()
	framework, err := osgi.Install(system, []*classpath.Source{
		bundle("billing", `Import-Package: json;version="[1,2)"`),
		bundle("shop", `Import-Package: json`),
		bundle("search", `Import-Package: json;version=3`),
		bundle("json1", `Export-Package: json;version=1.4`),
		bundle("json2", `Export-Package: json;version=2.1`),
	}, osgi.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer framework.Close()

	for _, b := range framework.Bundles()[1:4] {
		if err := b.Err(); err != nil {
			fmt.Println(err)
		} else if r, _ := b.Loader().Resource(context.Background(), "json/schema.txt"); r != nil {
			fmt.Println(b.Name(), "reads it from", osgi.BundleOf(r.Loader).Name())
		}
	}
	// Output:
	// billing reads it from json1
	// shop reads it from json2
	// bundle search:0.0.0 (search) is not resolved
	//   Import-Package: json;version="3": no candidate fits
	//     json2:0.0.0: version 2.1.0 is outside [3.0.0,∞)
	//     json1:0.0.0: version 1.4.0 is outside [3.0.0,∞)
}
