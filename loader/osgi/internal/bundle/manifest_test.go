package bundle

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/test/bundletest"
)

func TestParseRefuses(t *testing.T) {
	for line, want := range map[string]string{
		"Import-Package: p,q,p":                      "Import-Package: p is imported twice",
		"Import-Package: p;version=[1,2)":            "write it in quotes",
		"Export-Package: java.util":                  "only the system bundle",
		"Export-Package: p;version=1.0-SNAPSHOT":     "Export-Package: p: invalid version",
		"Export-Package: p;bundle-version=1":         "may not set",
		"Bundle-Version: x":                          "Bundle-Version: invalid version",
		"Bundle-SymbolicName: other":                 "only one name",
		"Fragment-Host: a,b":                         "only one host",
		`Require-Capability: n;filter:="(a"`:         "invalid filter",
		"Require-Capability: osgi.wiring.package":    "reserved",
		"Provide-Capability: n;size:Long=big":        "not a Long",
		"Provide-Capability: n;size:Integer=1":       "unknown attribute type",
		"Bundle-RequiredExecutionEnvironment: J(SE)": "invalid filter",
	} {
		_, err := Parse(bundletest.New("b", line).Get, "")
		assert.ErrorContains(t, err, want, line)
	}
	_, err := Parse(bundletest.New("").Get, "")
	assert.ErrorContains(t, err, "Bundle-SymbolicName: the header is missing")
}

func TestLegacyBundleImportsItsExports(t *testing.T) {
	b, err := Parse(bundletest.Headers{"Export-Package": "p;specification-version=1.2"}.Get, "old.jar")
	require.NoError(t, err)
	assert.Equal(t, "old.jar:0.0.0", b.String())
	require.Len(t, b.Requirements, 1)
	assert.Equal(t, `Import-Package: p;version="1.2.0"`, b.Requirements[0].String())
}

func FuzzParse(f *testing.F) {
	f.Add(`p;q;version="1.2";a=b;mandatory:=a`, `p;version="[1,2)";bundle-version=1;a=c`)
	f.Add(`n;n=x;v:List<Version>="1,2"`, `n;filter:="(&(n=x)(v>=2))"`)
	f.Fuzz(func(t *testing.T, offered, wanted string) {
		for _, names := range [][2]string{{"Export-Package", "Import-Package"}, {"Provide-Capability", "Require-Capability"}} {
			b, err := Parse(bundletest.New("b", names[0]+": "+offered, names[1]+": "+wanted).Get, "")
			if err != nil {
				continue
			}
			for _, r := range b.Requirements {
				for _, c := range b.Capabilities {
					require.Equal(t, r.Matches(c, b), r.Mismatch(c, b) == "", r.String())
				}
			}
		}
	})
}
