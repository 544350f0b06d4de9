// Package bundletest makes up deployments of OSGi bundles for tests and benchmarks.
package bundletest

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/classfile"
	"github.com/gojvm/gojvm/internal/test/testjdk"
)

// Headers are the main section of a bundle's manifest.
type Headers map[string]string

// New returns the headers of the bundle "name" or "name:version", with more given as "Name: value".
// A header given several times collects its clauses.
func New(identity string, headers ...string) Headers {
	name, version := identity, ""
	if i := strings.LastIndex(identity, ":"); i >= 0 && !strings.HasPrefix(identity[i:], ":=") {
		name, version = identity[:i], identity[i+1:]
	}
	h := Headers{"Bundle-ManifestVersion": "2", "Bundle-SymbolicName": name, "Bundle-Version": version}
	for _, line := range headers {
		key, clause, _ := strings.Cut(line, ": ")
		h[key] = strings.TrimPrefix(h[key]+","+clause, ",")
	}
	return h
}

// Get returns a header's value.
func (h Headers) Get(name string) string { return h[name] }

// Product returns count bundles shaped like a large product. Each library exports five packages and imports
// about twenty from earlier libraries, and each export uses six others. One library in twinEvery comes in two
// versions, and one such dependency in pinEvery demands the old one, which uses then force on many others.
// All the bundles can be resolved together.
func Product(seed uint64, count, twinEvery, pinEvery int) []Headers {
	const packages = 5
	rng := rand.New(rand.NewPCG(seed, 0))
	var bundles []Headers
	for library := 0; len(bundles) < count; library++ {
		var imported, headers []string
		for _, other := range rng.Perm(library)[:min(library, 8)] {
			versions := "[1,3)"
			if other%twinEvery == 0 && rng.IntN(pinEvery) == 0 {
				versions = "[1,2)"
			}
			for _, n := range rng.Perm(packages)[:1+rng.IntN(4)] {
				name := fmt.Sprintf("lib%d.p%d", other, n)
				imported = append(imported, name)
				headers = append(headers, fmt.Sprintf("Import-Package: %s;version=%q", name, versions))
			}
		}
		for version := 1; version == 1 || version == 2 && library%twinEvery == 0; version++ {
			all := append([]string{`Require-Capability: osgi.ee;filter:="(&(osgi.ee=JavaSE)(version=1.8))"`}, headers...)
			for n := range packages {
				uses := []string{fmt.Sprintf("lib%d.p%d", library, (n+1)%packages)}
				for _, i := range rng.Perm(len(imported))[:min(len(imported), 5)] {
					uses = append(uses, imported[i])
				}
				all = append(all, fmt.Sprintf("Export-Package: lib%d.p%d;version=%d;uses:=%q", library, n, version, strings.Join(uses, ",")))
			}
			bundles = append(bundles, New(fmt.Sprintf("lib%d:%d", library, version), all...))
		}
	}
	bundles = bundles[:count]
	rng.Shuffle(count, func(i, j int) { bundles[i], bundles[j] = bundles[j], bundles[i] })
	return bundles
}

// Pigeonhole returns bundles whose last, the client, cannot be resolved, for a reason that takes any
// search exponential time to prove: it needs holes+1 packages, and each exporter of one ties it to
// its own copy of one of only holes other packages. All names start with prefix.
func Pigeonhole(prefix string, holes int) []Headers {
	var bundles []Headers
	var imports []string
	for pigeon := range holes + 1 {
		imports = append(imports, fmt.Sprintf("Import-Package: %spigeon%d", prefix, pigeon))
		for hole := range holes {
			bundles = append(bundles, New(fmt.Sprintf("%spigeon%d.in%d", prefix, pigeon, hole),
				fmt.Sprintf("Export-Package: %[1]spigeon%[2]d;uses:=%[1]shole%[3]d, %[1]shole%[3]d", prefix, pigeon, hole)))
		}
	}
	for hole := range holes {
		imports = append(imports, fmt.Sprintf("Import-Package: %shole%d", prefix, hole))
	}
	return append(bundles, New(prefix+"client", imports...))
}

// Jar returns a bundle's archive, with those files and a class for each name such as "a/B".
func (h Headers) Jar(tb testing.TB, files testjdk.Files, classes ...string) string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(h)) {
		if h[name] != "" {
			lines = append(lines, name+": "+h[name])
		}
	}
	return testjdk.Zip(tb, testjdk.Files{testjdk.ManifestName: testjdk.Manifest(lines...)}, files, Classes(tb, "", classes...))
}

// Classes returns empty public classes, as files below prefix.
func Classes(tb testing.TB, prefix string, names ...string) testjdk.Files {
	files := testjdk.Files{}
	for _, name := range names {
		data, err := classfile.NewBuilder(52, classfile.AccPublic, name, "java/lang/Object").Bytes()
		require.NoError(tb, err)
		files[prefix+name+".class"] = string(data)
	}
	return files
}

// Dir writes bundles with no content to a temporary directory, named so that they install in order.
func Dir(tb testing.TB, bundles []Headers) string {
	files := testjdk.Files{}
	for i, h := range bundles {
		files[fmt.Sprintf("%04d.jar", i)] = h.Jar(tb, nil)
	}
	return testjdk.Dir(tb, files)
}
