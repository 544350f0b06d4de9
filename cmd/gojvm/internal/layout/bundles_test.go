package layout_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/cmd/gojvm/internal/layout"
	"github.com/gojvm/gojvm/internal/test/bundletest"
	"github.com/gojvm/gojvm/internal/test/testjdk"
)

func bundleFolder(t *testing.T) string {
	return testjdk.Dir(t, testjdk.Files{
		"app.jar":    bundletest.New("app:1", "Import-Package: p").Jar(t, nil, "app/Main"),
		"broken.jar": "half written",
		"lib.jar":    bundletest.New("lib:1", "Export-Package: p;q;version=2").Jar(t, nil, "p/A", "q/A"),
		"orphan.jar": bundletest.New("orphan", "Fragment-Host: absent").Jar(t, nil),
		"part.jar":   bundletest.New("part", "Fragment-Host: lib").Jar(t, nil),
		"stuck.jar":  bundletest.New("stuck", "Import-Package: gone").Jar(t, nil),
	})
}

func TestWhichAmongBundles(t *testing.T) {
	l := openLayout(t, layout.Options{Bundles: bundleFolder(t), From: "app:1", BootDelegation: "javax.*"})
	for class, want := range map[string]string{"app.Main": "app:1.0.0", "p.A": "lib:1.0.0", "javax.sql.RowSet": "platform"} {
		found := l.Which(t.Context(), class).Found
		require.NotNil(t, found, class)
		assert.Equal(t, want, found.Loader.Name())
	}
	assert.Contains(t, strings.Join(l.Which(t.Context(), "q.A").Hints, "\n"), "add it to Import-Package")
	assert.Contains(t, strings.Join(l.Warnings, "\n"), "broken.jar: it cannot be installed")
}

func TestTreeOfBundles(t *testing.T) {
	tree, err := openLayout(t, layout.Options{Bundles: bundleFolder(t)}).Tree()
	require.NoError(t, err)
	var text strings.Builder
	tree.WriteText(&text)
	for _, want := range []string{
		"→ lib:1.0.0: Import-Package p 2.0.0", "lib:1.0.0 (bundle 3; fragment part:0.0.0)", "no bundle exports gone", "fragment orphan:0.0.0",
	} {
		assert.Contains(t, text.String(), want)
	}
}

func TestBundlesThatCannotBeStartedFrom(t *testing.T) {
	dir := bundleFolder(t)
	for from, want := range map[string]string{
		"": "needs --from", "lib:2": "did you mean lib:1.0.0", "part": "use --from lib:1.0.0", "orphan": "not resolved", "stuck": "no bundle exports gone",
	} {
		_, err := layout.Open(layout.Options{Bundles: dir, From: from, Running: true})
		assert.ErrorContains(t, err, want)
	}
}
