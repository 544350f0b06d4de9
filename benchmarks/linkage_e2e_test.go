//go:build e2e

package benchmarks

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gojvm/gojvm/internal/layout"
	"github.com/gojvm/gojvm/internal/testjdk"
	"github.com/gojvm/gojvm/loader/linkage"
)

// BenchmarkCheckSpringBoot compares checking an application with the other way to find out: starting it.
func BenchmarkCheckSpringBoot(b *testing.B) {
	jar := testjdk.BootApp(b, testjdk.Boot3, "jar")
	b.Run("gojvm", func(b *testing.B) {
		for b.Loop() {
			l, err := layout.Open(layout.Options{Jar: jar})
			require.NoError(b, err)
			_, err = linkage.Check(b.Context(), l.System, linkage.Options{Own: l.Own})
			require.NoError(b, err)
			require.NoError(b, l.Close())
		}
	})
	b.Run("java", func(b *testing.B) {
		for b.Loop() {
			testjdk.Default(b).Run(b, "java", "-jar", jar, "--shop.exit=true")
		}
	})
}
