package resolver

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/bundletest"
	"github.com/gojvm/gojvm/loader/osgi/internal/bundle"
)

func parseAll(t testing.TB, manifests []bundletest.Headers) []*bundle.Bundle {
	system, err := bundle.System(17, "javax.sql", "")
	require.NoError(t, err)
	bundles := []*bundle.Bundle{system}
	for _, h := range manifests {
		b, err := bundle.Parse(h.Get, "")
		require.NoError(t, err)
		bundles = append(bundles, b)
	}
	return bundles
}

// wire resolves bundles given one a line, as "name:version | Header: clause | …".
func wire(t *testing.T, lines string) *Wiring {
	short := strings.NewReplacer("export ", "Export-Package: ", "import ", "Import-Package: ", "require ", "Require-Bundle: ",
		"host ", "Fragment-Host: ", "dynamic ", "DynamicImport-Package: ", "optional", "resolution:=optional")
	var manifests []bundletest.Headers
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		fields := strings.Split(short.Replace(strings.TrimSpace(line)), " | ")
		manifests = append(manifests, bundletest.New(fields[0], fields[1:]...))
	}
	w, err := Resolve(parseAll(t, manifests))
	require.NoError(t, err)
	return w
}

func (w *Wiring) shortName(id int) string {
	return strings.TrimSuffix(strings.TrimSuffix(w.graph.nodes[id].String(), ".0.0"), ":0")
}

// outline lists each wire as "from>to" and each unresolved bundle as "!name".
func (w *Wiring) outline() string {
	var words []string
	for id := range w.graph.nodes {
		if !w.Resolved(id) {
			words = append(words, "!"+w.shortName(id))
		}
		for _, wire := range w.Wires(id) {
			words = append(words, w.shortName(id)+">"+w.shortName(wire.Provider))
		}
	}
	return strings.Join(words, " ")
}

func (w *Wiring) explanation(failures []Failure) (text string) {
	for _, f := range failures {
		text += fmt.Sprintf("[%s] %s.", f.Requirement, f.Reason)
		for _, r := range f.Refusals {
			text += fmt.Sprintf(" %s: %s.", w.shortName(r.Bundle), r.Reason)
		}
	}
	return text
}

const twoBases = `
	b1 | export base;version=1
	b2 | export base;version=2
	api | export api;uses:=base | import base;version="[1,2)"
`

func TestResolve(t *testing.T) {
	tests := []struct{ name, bundles, want, whyLast string }{
		{"highest version, then lowest id", "a | export p;version=1 \n b | export p;version=2 \n c | export p;version=2 \n u | import p", "u>b", ""},
		{"the system bundle beats any version", "a | export javax.sql;version=9 \n u | import javax.sql", "u>system.bundle", ""},
		{"each candidate is refused for its own reason", `
			a | export p;version=3;k=v
			b | export p;version=2;k=v | import gone
			c | export p;version=2;k=w
			d | export p;version=2;k=v;m=1;mandatory:=m
			e | export p;version=2
			u | import p;version="[1,3)";k=v`, "!b !u",
			`[Import-Package: p;version="[1,3)";k="v"] no candidate fits. a: version 3.0.0 is outside [1.0.0,3.0.0). b: it is not resolved. ` +
				"c: its attribute k is w, not v. d: its attribute m is mandatory, and the requirement does not name it. e: it lacks the attribute k=v."},
		{"optional", "u | import p;optional | require x;optional", "", ""},
		{"cycle", "a | export p | import q \n b | export q | import p", "a>b b>a", ""},
		{"the root cause comes first", "a | export p | import q \n b | export q | import p,gone", "!a !b",
			"[Import-Package: gone] no bundle exports gone.[Import-Package: p] no candidate fits. a: it is not resolved."},
		{"substitution", "u | import t \n a | export t;version=1 | import t \n b | export t;version=2 | import t", "u>b a>b", ""},
		{"an export that is needed is kept", `a | export t;version=1 | import t` + "\n b | export t;version=2 \n" + `u | import t;version="[1,2)"`, "u>a", ""},
		{"withdrawn export", "a | export t;k=v | import t;version=2 \n b | export t;version=2 \n u | import t;k=v", "a>b !u",
			"a: it withdrew its export, to import the package from b:0.0.0."},
		{"uses steers a choice", twoBases + "u | import base,api", "api>b1 u>b1 u>api", ""},
		{"uses is transitive", twoBases + "top | export top;uses:=api | import api \n u | import top,base;version=2", "api>b1 top>api !u",
			"uses conflict: u:0.0.0 would see base from b2:0.0.0, but top from top:0.0.0 uses api from api:0.0.0, which uses base from b1:0.0.0."},
		{"uses names the other candidates", twoBases + "u | import api,base;version=2", "api>b1 !u", "b1: version 1.0.0 is outside [2.0.0,∞)."},
		{"uses drops an optional import", twoBases + "u | import api;optional,base;version=2", "api>b1 u>b2", ""},
		{"uses meets an own export", twoBases + "u | import api | export base", "api>b1 !u", "would see base from u:0.0.0"},
		{"uses meets a required bundle", twoBases + "u | require api,b2", "api>b1 !u", "[Require-Bundle: b2]"},
		{"uses of a capability", twoBases + "c | Provide-Capability: n;uses:=api | import api \n u | import base | Require-Capability: n", "api>b1 c>api u>b1 u>c", ""},
		{"uses in a cycle", twoBases + "v | export v | import u \n u | export u | import v,api,base;version=2", "api>b1 !v !u", "uses conflict"},
		{"a split package agrees with its part", twoBases + "u | require b1,b2 | import api", "api>b1 u>api u>b1 u>b2", ""},
		{"a fragment that fails stays off", "h \n f | host h \n g | host h | import gone", "f>h !g", "no bundle exports gone"},
		{"a fragment joins every host", "h:1 \n h:2 \n f | host h | export p \n u | import p;bundle-version=2", "f>h:2 f>h:1 u>h:2", ""},
		{"one version of a fragment", "h \n f:2 | host h \n f:1 | host h", "f:2>h !f:1", "f:2.0.0 is attached to h:0.0.0 instead"},
		{"host and fragment share an import", twoBases + `h | import base` + "\n" + `f | host h | import base;version="[1,2)"`, "api>b1 h>b1 h>b1 f>h", ""},
		{"a fragment's uses conflict", twoBases + "h | import api \n f | host h | import base;version=2", "api>b1 h>api !f", "uses conflict"},
		{"no attachment", "h;fragment-attachment:=never \n f | host h", "!f", "no bundle that takes fragments is named h"},
		{"execution environments", `
			a | Bundle-RequiredExecutionEnvironment: CDC-1.0/Foundation-1.0, J2SE-1.5
			b | Require-Capability: osgi.ee;filter:="(&(osgi.ee=JavaSE)(version=17))", n;effective:=active
			c | Require-Capability: osgi.ee;filter:="(&(osgi.ee=JavaSE)(version=21))"`, "a>system.bundle b>system.bundle !c",
			"system.bundle: the filter does not match osgi.ee=JavaSE;version=[1.0.0 … 17.0.0]."},
		{"singleton", "s;singleton:=true:2 \n s;singleton:=true:1", "!s:1", "it is a singleton, and s:2.0.0 is resolved instead"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			w := wire(t, tt.bundles)
			assert.Equal(t, tt.want, w.outline())
			assert.Contains(t, w.explanation(w.Explain(len(w.graph.nodes)-1)), tt.whyLast)
		})
	}
}

func TestDynamicImportHonoursUses(t *testing.T) {
	w := wire(t, twoBases+"u | import api | dynamic * \n v | import base | dynamic api")
	provider, ok, _ := w.ImportDynamically(4, "base", false)
	require.True(t, ok)
	assert.Equal(t, "b1", w.shortName(provider))
	assert.False(t, w.Route(4, "base").Imported)
	w.ImportDynamically(4, "base", true)
	assert.Equal(t, Route{Imported: true, Provider: provider}, w.Route(4, "base"))

	_, ok, failures := w.ImportDynamically(5, "api", true)
	assert.False(t, ok)
	assert.Contains(t, w.explanation(failures), "uses conflict")
}

func (w *Wiring) unresolved() (names []string) {
	for id := range w.graph.nodes {
		if !w.Resolved(id) {
			names = append(names, w.shortName(id))
		}
	}
	return names
}

func TestLargeProductResolves(t *testing.T) {
	w, err := Resolve(parseAll(t, bundletest.Product(1, 500, 10, 10)))
	require.NoError(t, err)
	assert.Empty(t, w.unresolved())
}

func TestHardUsesCostOnlyTheirOwnBundle(t *testing.T) {
	hard := bundletest.Pigeonhole("", 15)
	w, err := resolve(parseAll(t, slices.Concat(hard, bundletest.Product(1, 60, 5, 5))), 40_000_000)
	require.NoError(t, err)
	assert.Equal(t, []string{"client"}, w.unresolved())
	why := w.explanation(w.Explain(len(hard)))
	assert.Contains(t, why, "the resolver reached its limit")
	assert.Contains(t, why, "uses conflict")
}

func TestASpentBudgetRefusesAll(t *testing.T) {
	_, err := resolve(parseAll(t, bundletest.Product(1, 300, 1, 10)), 1_000_000)
	assert.ErrorIs(t, err, errTooHard)
}

func TestTooManyCandidates(t *testing.T) {
	var manifests []bundletest.Headers
	for i := range 1500 {
		manifests = append(manifests, bundletest.New(fmt.Sprint("b", i), "Export-Package: p", "Import-Package: p"))
	}
	_, err := Resolve(parseAll(t, manifests))
	assert.ErrorContains(t, err, "too many to resolve")
}
